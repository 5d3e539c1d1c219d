import { DAY, HOUR, MINUTE } from '../../../core/util/time';
import { AGENTS, every, nodegroup, nodegroupEvent, roleArn, update } from '../../support/records';
import { ago, alarms, judgeBy } from './builders';

const { finding, severity } = judgeBy('nodegroup-stuck');
const upgrade = (age, status, error?) => update(ago(age), { Version: '1.32' }, { status, error });
const updated = (...updates) => nodegroup('prod/web', { updates });

test.each([
  ['in progress for 12 hours', [upgrade(12 * HOUR, 'InProgress')], 'medium'],
  ['in progress for less', [upgrade(12 * HOUR - MINUTE, 'InProgress')], undefined],
  ['in progress for a month', [upgrade(30 * DAY, 'InProgress')], 'medium'],
  ['failed 7 days ago', [upgrade(7 * DAY, 'Failed')], 'medium'],
  ['failed longer ago', [upgrade(7 * DAY + MINUTE, 'Failed')], undefined],
  ['cancelled', [upgrade(DAY, 'Cancelled')], undefined],
  ['failed, then successful', [upgrade(DAY, 'Failed'), upgrade(HOUR, 'Successful')], undefined],
  ['failed, and being tried again', [upgrade(DAY, 'Failed'), upgrade(HOUR, 'InProgress')], undefined],
])('an update that is %s', async (_, updates, expected) => {
  expect(await alarms(updated(...updates))).toEqual(expected ? ['medium nodegroup-stuck prod/web'] : []);
});

test('follows the hours in the config', async () => {
  expect(await severity(updated(upgrade(2 * HOUR, 'InProgress')), { thresholds: { stuckHours: 2 } })).toBe('medium');
});

test('takes over from a loop of failures once that has stopped', async () => {
  const failures = (end) => updated(...every(HOUR, 4, end).map((at) => update(at, {}, { status: 'Failed' })));
  expect(await alarms(failures(ago(HOUR)))).toEqual(['high failing-loop prod/web']);
  expect(await alarms(failures(ago(DAY)))).toEqual(['medium nodegroup-stuck prod/web']);
});

test("gives AWS's error, and who started the update", async () => {
  const call = nodegroupEvent('UpdateNodegroupVersion', 'prod/web', ago(DAY), { by: 'ci', agent: AGENTS.terraform });
  expect(await finding([updated(upgrade(DAY, 'Failed', 'PodEvictionFailure')), call])).toMatchObject({
    title: 'Its newest update, a VersionUpdate at 2026-11-30 12:00 UTC, failed with PodEvictionFailure.',
    evidence: { errorCode: 'PodEvictionFailure', errorMessage: 'PodEvictionFailure happened' },
    cause: { tool: 'terraform', principal: roleArn('ci') },
    fix: expect.stringContaining('kubectl get pdb'),
  });
});

test.each([
  ['Ec2LaunchTemplateVersionMismatch', 'Ec2LaunchTemplateVersionMismatch was reported'],
  ['AsgInstanceLaunchFailures', undefined],
])('health that reports %s', async (code, message) => {
  expect((await finding(nodegroup('prod/web', { health: [code] })))?.evidence.errorMessage).toBe(message);
});

test('defers to failing-loop only when that runs', async () => {
  const looping = updated(...every(HOUR, 4).map((at) => update(at, {}, { status: 'Failed' })));
  expect(await severity(looping, { disabledRules: ['failing-loop'] })).toBe('medium');
});

test.each([
  [
    'Ec2LaunchTemplateInvalidConfiguration',
    'User data was not in the MIME multipart format.',
    /MIME multipart document/,
  ],
  ['NodeCreationFailure', 'Instances failed to join the kubernetes cluster', /kubelet log/],
  ['InsufficientFreeAddresses', '', /Free addresses/],
  ['Unknown', 'Something new', /Correct what/],
])('the fix for %s fits it, and leaves disruption budgets out', async (errorCode, errorMessage, repair) => {
  const { fix } = await finding(updated({ ...upgrade(DAY, 'Failed'), errors: [{ errorCode, errorMessage }] }));
  expect(fix).toMatch(repair);
  expect(fix).not.toMatch(/pdb|disruption/);
});

test.each([
  ['NextYearsCode', ['low nodegroup-stuck prod/web']],
  ['ClusterUnreachable', ['low nodegroup-stuck prod/web']],
  ['IamThrottling', ['high throttle-risk prod/web']],
  ['AmiIdNotFound', ['critical cannot-launch prod/web']],
])('the health code %s is reported once', async (code, expected) => {
  expect(await alarms(nodegroup('prod/web', { health: [code] }))).toEqual(expected);
});
