import { DAY, HOUR, MINUTE } from '../../../core/util/time';
import {
  AGENTS,
  event,
  every,
  fleetEvent,
  group,
  NOW,
  nodegroup,
  nodegroupEvent,
  REGION,
  roleArn,
  template,
  templateId,
  update,
  versionEvent,
  versionUpdate,
} from '../../support/records';
import { ago, alarms, changes, judgeBy, LOOP_EDGES } from './builders';

const { finding, severity } = judgeBy('failing-loop');
const OFTEN = every(10 * MINUTE, 5, ago(10 * MINUTE));
const INVALID = ['ValidationError', 'Something is wrong.'];
const onGroup = (action, at, options = {}) =>
  event(action, at, { request: { autoScalingGroupName: 'web' }, ...options });
const failing = (action, options = {}) => OFTEN.map((at) => onGroup(action, at, { error: INVALID, ...options }));

/** Each takes `[time, failed]` pairs. */
const SOURCE_NAMES = {
  calls: (tries) =>
    tries.map(([at, failed]) => onGroup('UpdateAutoScalingGroup', at, failed ? { error: INVALID } : {})),
  updates: (tries) => {
    const failure = { status: 'Failed', error: 'PodEvictionFailure' };
    const updates = tries.map(([at, failed]) => update(at, { Version: '1.32' }, failed ? failure : {}));
    return nodegroup('prod/web', { updates });
  },
  refreshes: (tries) =>
    group('web', { refreshes: tries.map(([at, failed]) => ({ at, status: failed ? 'Failed' : 'Successful' })) }),
};

describe.each(Object.entries(SOURCE_NAMES))('failed %s', (_, tried) => {
  const failures = (times) => times.map((at) => [at, true]);

  test.each(LOOP_EDGES)('%s', async (_, times, loops) => {
    expect(await severity(tried(failures(times)))).toBe(loops && 'high');
  });

  test.each([
    ['before', ago(DAY), 'high'],
    ['among', ago(35 * MINUTE), undefined],
    ['after', NOW, undefined],
  ])('with a success %s them', async (_, at, expected) => {
    expect(await severity(tried([...failures(OFTEN), [at, false]]))).toBe(expected);
  });
});

test.each([
  ['dry runs', { error: ['Client.DryRunOperation', 'Request would have succeeded.'] }],
  ['denied dry runs', { request: { autoScalingGroupName: 'web', DryRun: true } }],
  ['throttles', { error: ['ThrottlingException', 'Rate exceeded'] }],
  ['throttles sent as bad requests', { error: ['InvalidRequestException', 'Request limit exceeded.'] }],
])('%s do not count', async (_, options) => {
  expect(await alarms(failing('UpdateAutoScalingGroup', options))).toEqual([]);
});

test.each(['DescribeInstanceRefreshes', 'CompleteLifecycleAction'])('%s is no write to a group', async (action) => {
  expect(await alarms(failing(action, { request: { autoScalingGroupName: 'web' } }))).toEqual([]);
});

test.each([
  ['groups', (index) => ({ request: { autoScalingGroupName: `web-${index}` } })],
  ['errors', (index) => ({ error: [`Error${index}`, ''] })],
])('failures with different %s are not the same write', async (_, vary) => {
  const calls = OFTEN.map((at, index) => onGroup('UpdateAutoScalingGroup', at, { error: INVALID, ...vary(index) }));
  expect(await alarms(calls)).toEqual([]);
});

test('a success of another action, or on another group, ends nothing', async () => {
  const elsewhere = event('UpdateAutoScalingGroup', NOW, { request: { autoScalingGroupName: 'api' } });
  const parts = [failing('UpdateAutoScalingGroup'), onGroup('StartInstanceRefresh', NOW), elsewhere];
  expect(await alarms(parts)).toEqual(['high failing-loop web']);
});

describe('a success ends it', () => {
  const byName = (action) =>
    OFTEN.map((at) => event(action, at, { request: { LaunchTemplateName: 'web' }, error: INVALID }));
  const made = { launchTemplate: { launchTemplateId: templateId('web'), launchTemplateName: 'web' } };
  const rejected = OFTEN.map((at) => nodegroupEvent('UpdateNodegroupVersion', 'prod/web', at, { error: INVALID }));
  const denied = failing('UpdateAutoScalingGroup', { request: null, error: ['AccessDenied', 'Not authorized.'] });

  test.each([
    [
      'by id, after failures by name',
      [template('web'), byName('CreateLaunchTemplateVersion')],
      versionEvent('web', 2, NOW),
    ],
    [
      'on a template that is gone',
      byName('CreateLaunchTemplate'),
      event('CreateLaunchTemplate', NOW, { response: made }),
    ],
    ['after denials that name nothing', denied, onGroup('UpdateAutoScalingGroup', NOW)],
    ['that only the new version shows', byName('CreateLaunchTemplateVersion'), template('web', changes([NOW]))],
    ['that only the new group shows', failing('CreateAutoScalingGroup'), group('web', { at: NOW })],
    ['that only the refresh shows', failing('StartInstanceRefresh'), group('web', { refreshes: [{ at: NOW }] })],
    ['that only the update shows', rejected, nodegroup('prod/web', { updates: [update(NOW, { Version: '1.32' })] })],
  ])('%s', async (_, failures, success) => {
    expect(await severity(failures)).toBe('high');
    expect(await alarms(failures, success)).toEqual([]);
  });

  test("but not another caller's, after denials that name nothing", async () => {
    expect(await alarms(denied, onGroup('UpdateAutoScalingGroup', NOW, { by: 'admin' }))).toEqual([
      `high failing-loop ${REGION}`,
    ]);
  });
});

test.each([
  ['either LaunchTemplate, LaunchConfigurationName, InstanceId or MixedInstancesPolicy parameter.', true],
  ['either launchTemplateId or LaunchTemplateName', false],
])("gives AWS's words, and v1beta3 only for a missing template: %s", async (ending, isMissing) => {
  const error = ['ValidationError', `Valid requests must contain ${ending}`];
  const found = await finding(failing('CreateAutoScalingGroup', { by: 'robot', agent: AGENTS.crossplane, error }));
  expect(found).toMatchObject({
    resource: { type: 'auto-scaling-group', name: 'web' },
    title: 'CreateAutoScalingGroup failed 5 times in 40 minutes (one every 10 minutes) with ValidationError.',
    evidence: { count: 5, errorCode: error[0], errorMessage: error[1] },
    cause: { tool: 'crossplane', principal: roleArn('robot') },
  });
  expect(found.fix.includes('v1beta3')).toBe(isMissing);
});

test('failed updates are one finding, with their error', async () => {
  const updates = OFTEN.map((at) => versionUpdate(at, 'web', 1, { status: 'Failed', error: 'NodeCreationFailure' }));
  const parts = [template('web'), nodegroup('prod/web', { uses: ['web', 1], updates })];
  expect(await alarms(parts)).toEqual(['high failing-loop prod/web']);
  expect(await finding(parts)).toMatchObject({
    evidence: { errorCode: 'NodeCreationFailure', errorMessage: 'NodeCreationFailure happened' },
    cause: { principal: roleArn('deploy'), inferred: true },
  });
});

test.each([
  ['RollbackSuccessful', 'Instances failed their health check.'],
  ['Cancelled', undefined],
])('refreshes that end as %s', async (status, message) => {
  const refreshes = every(HOUR, 4).map((at) => ({ at, status, reason: 'Instances failed their health check.' }));
  expect((await finding(group('web', { refreshes })))?.evidence.errorMessage).toBe(message);
});

describe('one error under many names', () => {
  const onNames = (count, options = () => ({})) =>
    Array.from({ length: count }, (_, index) =>
      failing('UpdateAutoScalingGroup', { request: { autoScalingGroupName: `web-${index}` }, ...options(index) }),
    );

  test.each([
    ['5 names', onNames(5), 1],
    ['4 names', onNames(4), 4],
    ['5 names and two callers', onNames(5, (index) => ({ by: `caller-${index % 2}` })), 5],
    ['5 names and two errors', onNames(5, (index) => ({ error: [`Error${index % 2}`, ''] })), 5],
  ])('%s', async (_, calls, findings) => {
    expect(await alarms(calls)).toHaveLength(findings);
  });

  test('is one finding on the region, which hides no other', async () => {
    expect(await finding([onNames(6), onNames(5, () => ({ by: 'other', error: ['Other', ''] }))])).toMatchObject({
      resource: { type: 'region' },
      evidence: { count: 30, names: { length: 6 }, otherLoops: [{ errorCode: 'Other', principal: roleArn('other') }] },
    });
  });
});

test.each([
  ['Server.InternalError', true],
  ['Server.Unavailable', true],
  ['InternalFailure', true],
  ['ServerException', true],
  ['ServiceUnavailableException', true],
  ['Client.InternalError', false],
  ['Server.InsufficientInstanceCapacity', false],
  ['ResourceContention', false],
])("whether %s is AWS's own fault: %s", async (code, isAws) => {
  const { severity, cause, fix } = await finding(failing('UpdateAutoScalingGroup', { error: [code, ''] }));
  expect([severity, cause.principal, fix.includes('AWS Health')]).toEqual(
    isAws ? ['medium', undefined, true] : ['high', roleArn('deploy'), false],
  );
});

test.each([
  ['StartInstanceRefresh', 'InstanceRefreshInProgressFault', /wait until/],
  ['UpdateAutoScalingGroup', 'ResourceContentionFault', /wait until/],
  ['CreateAutoScalingGroup', 'AlreadyExistsFault', /Import it/],
])('%s that meets %s is not told that its request is wrong', async (action, code, repair) => {
  expect((await finding(failing(action, { error: [code, 'No.'] }))).fix).toMatch(repair);
});

test('refreshes that keep failing get the repair for their reason', async () => {
  const refreshes = OFTEN.map((at) => ({ at, status: 'Failed', reason: 'Instances did not become healthy.' }));
  expect((await finding(group('web', { refreshes }))).fix).toMatch(/console output/);
});

describe('CreateFleet', () => {
  const calls = (options, times = every(MINUTE, 40)) => times.map((at) => fleetEvent(at, options));
  const inAnswer = (...codes: string[]) => ({ errors: codes.map((code) => [code, 'No.']) });

  test.each([
    ['is refused', calls({ error: ['Client.UnauthorizedOperation', 'No.'] }), 'high'],
    ['succeeds with an error and no instance', calls(inAnswer('NextYearsError')), 'high'],
    ['lacks quota', calls(inAnswer('VcpuLimitExceeded')), 'medium'],
    ['lacks addresses', calls(inAnswer('InsufficientFreeAddressesInSubnet')), 'medium'],
    [
      'lacks capacity beside another error',
      calls(inAnswer('NextYearsError', 'InsufficientInstanceCapacity')),
      undefined,
    ],
    ['launches beside an error', calls({ ...inAnswer('NextYearsError'), launches: true }), undefined],
    ['is a dry run', calls({ error: ['Client.DryRunOperation', 'Would have worked.'] }), undefined],
    ['is throttled inside its answer', calls(inAnswer('RequestLimitExceeded')), undefined],
    ["is a service's own", calls({ ...inAnswer('NextYearsError'), by: 'AWSServiceRoleForAutoScaling' }), undefined],
    [
      'has launched since, from another template',
      [calls(inAnswer('NextYearsError')), fleetEvent(NOW - 1000, { uses: 'other' })],
      undefined,
    ],
    [
      'has launched only for another caller',
      [calls(inAnswer('NextYearsError')), fleetEvent(NOW - 1000, { by: 'ci' })],
      'high',
    ],
  ])('that %s', async (_, parts, expected) => {
    expect((await alarms(parts)).map((alarm) => alarm.split(' ')[0])).toEqual(expected ? [expected] : []);
  });

  test('is not to be paused, since no node could start then', async () => {
    expect((await finding(calls(inAnswer('NextYearsError')))).steps.map(({ step }) => step)).not.toContain('stop');
  });
});
