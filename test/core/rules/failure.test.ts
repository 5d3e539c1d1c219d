import { DAY, HOUR, MINUTE } from '../../../core/util/time';
import {
  AGENTS,
  activity,
  computeEnvironment,
  every,
  group,
  instances,
  launchData,
  nodegroup,
  roleArn,
  template,
  templateId,
  uuid,
  versionEvent,
  versionUpdate,
} from '../../support/records';
import { groupUpdate } from '../../support/troubles';
import { ago, changes, judgeBy, keptByEks, OLD } from './builders';

const EDITED = ago(HOUR);
const ODD = 'That cannot be served. Launching EC2 instance failed.';
const edit = (changes = { CpuOptions: { CoreCount: 3 } }, first = {}, options = {}) => [
  template(
    'web',
    [
      { at: OLD, data: launchData(first) },
      { at: EDITED, by: 'ci', data: launchData(changes) },
    ],
    options,
  ),
  versionEvent('web', 2, EDITED, { by: 'ci', agent: options.agent ?? AGENTS.terraform }),
];
const short = (uses = ['web', 2], extra = {}) =>
  group('web', { uses, sizes: [0, 9, 6], Instances: instances(2, ['web', 1]), ...extra });
const failures = (message = ODD, count = 8, name = 'web') =>
  every(5 * MINUTE, count).map((at) => activity(name, at, { message }));
const { finding } = judgeBy('cannot-launch');
const suspectIn = async (...parts) => (await finding(parts)).evidence.suspectVersion;

test('a failure after an edit names the version, the fields, the writer and the way back', async () => {
  const { evidence, cause, title, steps } = await finding([edit(), short(), failures()]);
  expect(evidence).toMatchObject({
    templateId: templateId('web'),
    suspectVersion: 2,
    previousVersion: 1,
    fields: ['CpuOptions.CoreCount'],
  });
  expect(cause).toEqual({ tool: 'terraform', principal: roleArn('ci') });
  expect(title).toContain(
    'version 2 of web, written 2026-12-01 11:00 UTC by Terraform, as role/ci, which changed CpuOptions',
  );
  expect(steps[0]).toEqual({
    step: 'stop',
    text: expect.stringMatching(/^Go back to version 1 of web.*aws_launch_template/),
    commands: [expect.stringContaining(`LaunchTemplateId=${templateId('web')},Version=1`)],
  });
});

test('the way back names the risk that it brings back', async () => {
  const found = await finding([edit(undefined, { MetadataOptions: { HttpTokens: 'optional' } }), short(), failures()]);
  expect(found.steps[0].text).toContain('version 1 allows IMDSv1');
});

test('under a controller the way back is no command, which it would undo', async () => {
  const { steps } = await finding([edit(undefined, {}, { agent: AGENTS.crossplane }), short(), failures()]);
  expect(steps[0]).toEqual({ step: 'stop', text: expect.stringContaining('spec.forProvider') });
});

test.each([
  ['a group on $Latest', [edit(), short(['web', '$Latest']), failures()], 2],
  ['a group with nothing left running', [edit(), short(['web', 2], { Instances: [] }), failures()], 2],
  ['a group that is pinned to the old version', [edit(), short(['web', 1]), failures()], undefined],
  ['failures that began before the edit', [edit(), short(), failures(ODD, 20)], undefined],
  ['a no-op', [edit({}), short(), failures()], undefined],
  [
    'a group that was created after the edit',
    [edit(), short(['web', 2], { at: EDITED + 1, Instances: [] }), failures()],
    undefined,
  ],
  [
    'a version that an instance has run for 30 minutes',
    [edit(), short(['web', 2], { Instances: instances(1, ['web', 2]) }), failures()],
    undefined,
  ],
  [
    'a group that was moved only after the failures began',
    [
      edit(),
      short(),
      failures(),
      groupUpdate('web', ago(9 * MINUTE), { launchTemplate: { launchTemplateName: 'web', version: '2' } }),
    ],
    undefined,
  ],
  ['a key pair that both versions name', [edit(), short(), failures("The key pair 'ops' does not exist.")], undefined],
  [
    'a key pair that the edit named',
    [edit({ KeyName: 'ops' }), short(), failures("The key pair 'ops' does not exist.")],
    2,
  ],
  ['a lack of capacity', [edit(), short(), failures('We currently do not have sufficient capacity.')], undefined],
  [
    'a lack of the instance type that the edit chose',
    [edit({ InstanceType: 'p5.48xlarge' }), short(), failures('We currently do not have sufficient capacity.')],
    2,
  ],
])('the suspect for %s', async (_, parts, expected) => {
  expect(await suspectIn(parts)).toBe(expected);
});

test('the previous version is the one that the group ran, and not merely the one below', async () => {
  const versions = template('web', changes([ago(3 * DAY), EDITED]));
  expect((await finding([versions, short(['web', 3]), failures()])).evidence.previousVersion).toBe(1);
});

describe('every kind of failure names the version that was asked for', () => {
  const failedUpdate = (at: number, error = 'NodeCreationFailure') =>
    versionUpdate(at, 'web', 2, { status: 'Failed', error });
  const apps = (updates) => nodegroup('prod/apps', { uses: ['web', 1], updates });
  const refusal = (at: number) =>
    groupUpdate('web', at, { launchTemplate: { launchTemplateName: 'web', version: '2' } }, { error: ['Odd', 'No.'] });
  const rolledBack = { at: ago(50 * MINUTE), status: 'RollbackSuccessful', uses: ['web', 2] };

  test.each([
    ['nodegroup-stuck', apps([failedUpdate(ago(50 * MINUTE))])],
    ['failing-loop', apps(every(15 * MINUTE, 4).map((at) => failedUpdate(at)))],
    ['failing-loop', [group('web', { uses: ['web', 1] }), every(MINUTE, 40).map(refusal)]],
    ['refused-edit', [group('web', { uses: ['web', 1] }), refusal(ago(50 * MINUTE))]],
    ['refresh-stuck', group('web', { uses: ['web', 1], refreshes: [rolledBack] })],
  ])('%s', async (rule, parts) => {
    const { evidence, fix } = await judgeBy(rule).finding([edit(), parts]);
    expect(evidence).toMatchObject({ templateId: templateId('web'), suspectVersion: 2, previousVersion: 1 });
    expect(fix).toMatch(/^Stay on version 1 of web/);
  });

  test('but pods that cannot be evicted are not the fault of the version', async () => {
    const parts = [edit(), apps([failedUpdate(ago(50 * MINUTE), 'PodEvictionFailure')])];
    const { evidence } = await judgeBy('nodegroup-stuck').finding(parts);
    expect([evidence.version, evidence.suspectVersion]).toEqual([2, undefined]);
  });
});

test('a node group whose nodes fail after it was updated names that update', async () => {
  const updates = [versionUpdate(ago(40 * MINUTE), 'web', 2)];
  const parts = [
    edit(),
    nodegroup('prod/web', { uses: ['web', 2], updates, health: ['AsgInstanceLaunchFailures'] }),
    keptByEks('prod/web', [{ at: OLD }]),
    failures(ODD, 8, `eks-web-${uuid('prod/web')}`),
  ];
  expect(await suspectIn(parts)).toBe(2);
});

test('a compute environment is not blamed for the refresh of an Auto Scaling group with the same name', async () => {
  const refreshing = group('web', {
    uses: ['web', 1],
    refreshes: [{ at: ago(MINUTE), uses: ['web', 2], status: 'InProgress' }],
  });
  const invalid = computeEnvironment('web', { uses: ['jobs', 1], status: 'INVALID' });
  const { evidence } = await finding([edit(), template('jobs'), refreshing, invalid]);
  expect(evidence).toMatchObject({ templateId: templateId('jobs'), version: 1 });
  expect(evidence.suspectVersion).toBeUndefined();
});
