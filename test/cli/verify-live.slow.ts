import { HOUR, MINUTE, SECOND } from '../../core/util/time';
import {
  account,
  activity,
  every,
  group,
  nodegroup,
  nodegroupEvent,
  template,
  templateId,
  versionEvent,
  versionUpdate,
} from '../support/records';
import { FAST, parsed, refused, serving } from './run';
import { dated, failedCreate, GAP, short, TROUBLES } from './troubles';

const thisSecond = () => Math.floor(Date.now() / SECOND) * SECOND;
const looping = (gap: number, lastAt = thisSecond()) => template('web', dated(every(gap, 40, lastAt)));
const verify = (aws, ...args) => aws.run(['verify', ...args, ...FAST]);
const callsTo = (aws, name: string) => aws.calls.filter(({ action }) => action === name).length;

test('reads only what is named', async () => {
  const others = [template('other'), group('other'), nodegroup('prod/other')];
  const aws = await serving(account(looping(MINUTE, thisSecond() - HOUR), others));
  expect(await verify(aws, templateId('web'))).toMatchObject({ code: 0, stdout: expect.stringContaining('STOPPED') });
  const calls = aws.calls.filter(({ service }) => service !== 'sts' && service !== 'cloudtrail');
  expect(calls.filter(({ params }) => !JSON.stringify(params).includes(templateId('web')))).toEqual([]);
  expect(aws.calls.filter(({ service }) => service === 'cloudtrail')).toHaveLength(6);
});

test.each(TROUBLES)('sees %s, and asks CloudTrail only if that could change the answer', async (rule, name, build) => {
  const aws = await serving(account(build(every(GAP, 80, thisSecond()))));
  const result = parsed(await verify(aws, name, '--format', 'json'));
  expect(result).toMatchObject({ code: 1, troubles: [{ rule }], gaps: [] });
  expect(callsTo(aws, 'LookupEvents') > 0).toBe(rule === 'needless-roll');
});

test("sees a node group's launches, which EKS's own group makes", async () => {
  const resources = { autoScalingGroups: [{ name: 'eks-web' }] };
  const failures = every(MINUTE, 20, thisSecond()).map((at) => activity('eks-web', at, { message: 'No image.' }));
  const aws = await serving(account(nodegroup('prod/web', { resources }), short('eks-web'), failures));
  expect(await verify(aws, 'prod/web')).toMatchObject({ code: 1, stdout: expect.stringContaining('cannot-launch') });
});

test('sees calls that fail, on what exists and on what does not', async () => {
  const times = every(MINUTE, 40, thisSecond());
  const refusedWrites = times.map((at) => versionEvent('web', 2, at, { error: ['Client.InvalidUserData', 'No.'] }));
  const aws = await serving(
    account(
      template('web'),
      refusedWrites,
      times.map((at) => failedCreate('vault', at)),
    ),
  );
  const stdout = expect.stringMatching(/^Auto Scaling group vault, which does not exist\n {2}ONGOING/);
  expect(await verify(aws, 'vault')).toMatchObject({ code: 1, stdout });
  expect(callsTo(aws, 'LookupEvents')).toBe(1);
  expect(await verify(aws, 'web')).toMatchObject({ code: 1 });
  expect(await verify(aws, 'valut')).toEqual(refused('There is no launch template, .* valut .*CLUSTER/GROUP'));
});

test.each(['cloudtrail', 'autoscaling'])('is not well when %s is denied', async (denied) => {
  const aws = await serving(account(looping(MINUTE, thisSecond() - HOUR)));
  aws.intercept = ({ service }) => (service === denied ? 'denied' : undefined);
  expect(await verify(aws, 'web')).toEqual({
    code: 3,
    stdout: expect.stringContaining('Unknown: '),
    stderr: expect.stringMatching(/^Gap: .* was denied/m),
  });
});

describe('of a long loop', () => {
  function updated(times: number[], version = (_index: number) => 1) {
    const updates = times.map((at, index) => versionUpdate(at, 'web', version(index)));
    const calls = times.map((at) => nodegroupEvent('UpdateNodegroupVersion', 'prod/web', at));
    return serving(account(nodegroup('prod/web', { updates }), calls));
  }

  test.each([
    { length: 120, silence: 0, code: 1, described: 40, lookUps: 0 },
    { length: 120, silence: 60, code: 0, described: 40, lookUps: 4 },
    { length: 120, silence: 8, code: 0, described: 40 + 120, lookUps: 8 },
    { length: 400, silence: 8, code: 3, described: 40, lookUps: 4 },
  ])('of $length updates, silent for $silence minutes, ends with $code', async ({ length, silence, ...expected }) => {
    const aws = await updated(every(2 * MINUTE, length, thisSecond() - silence * MINUTE));
    const { code } = await verify(aws, 'prod/web');
    const [described, lookUps] = ['DescribeUpdate', 'LookupEvents'].map((action) => callsTo(aws, action));
    expect({ code, described, lookUps }).toEqual(expected);
  });

  test('reads every update when the sample shows no loop', async () => {
    const aws = await updated(every(MINUTE, 120, thisSecond()), (index) => Math.min(index, 114));
    expect(await verify(aws, 'prod/web')).toMatchObject({ code: 1 });
  });

  test("reads CloudTrail past others' calls, but no further than its own need", async () => {
    const failing = (name: string, lastAt: number) => every(MINUTE, 100, lastAt).map((at) => failedCreate(name, at));
    const aws = await serving(account(failing('other', thisSecond()), failing('vault', thisSecond() - 2 * HOUR)));
    expect(parsed(await verify(aws, 'vault', '--format', 'json')).troubles).toMatchObject([{ state: 'stopped' }]);
    const pages = aws.calls.filter(({ params }) => JSON.stringify(params).includes('"CreateAutoScalingGroup"'));
    expect(pages).toHaveLength(1 + 3);
  });
});

test('needs no permission for images, and takes a name that only a group can have', async () => {
  const aws = await serving(account(template('web'), group('Web servers', { uses: ['web', 1] })));
  aws.intercept = ({ action }) => (action === 'DescribeImages' ? 'denied' : undefined);
  expect(await verify(aws, 'Web servers')).toMatchObject({ code: 0 });
});

test.each([
  [0, 'nothing more comes', false],
  [1, 'it happens again', true],
])('--wait ends with %i when %s', async (code, _, happensAgain) => {
  const aws = await serving(account());
  let began: number;
  aws.intercept = ({ action }) => {
    if (action !== 'GetCallerIdentity') return;
    began ??= thisSecond();
    const more = happensAgain && thisSecond() > began ? [thisSecond()] : [];
    aws.account = account(template('web', dated([...every(SECOND, 10, began), ...more])));
  };
  const stderr = expect.stringContaining('Watching');
  expect(await verify(aws, templateId('web'), '--wait')).toMatchObject({ code, stderr });
});
