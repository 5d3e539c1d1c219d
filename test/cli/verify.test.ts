import { DAY, HOUR, iso, MINUTE, SECOND } from '../../core/util/time';
import { ltaudit } from '../support/cli';
import {
  account,
  activity,
  every,
  group,
  instances,
  NOW,
  nodegroup,
  template,
  versionEvent,
  versionUpdate,
} from '../support/records';
import { parsed } from './run';
import { dated, failedCreate, GAP, short, TROUBLES, withImage } from './troubles';

const verifySaved = (name: string, parts, ...args) =>
  ltaudit(['verify', name, '--from', '-', ...args], { input: JSON.stringify(account(parts)) });
const judged = async (name: string, parts) => parsed(await verifySaved(name, parts, '--format', 'json'));

describe.each(TROUBLES.filter(([rule]) => rule !== 'cannot-launch'))('%s', (rule, name, build) => {
  test.each([
    [0.5, 1, 'goes-on'],
    [2.9, 3, 'too-early'],
    [3, 0, 'stopped'],
    [60, 0, 'stopped'],
  ])('silent for %d of its gaps ends with %i', async (gaps, code, state) => {
    const lastAt = NOW - gaps * GAP;
    expect(await judged(name, build(every(GAP, 80, lastAt)))).toMatchObject({
      code,
      state,
      stoppedAt: iso(lastAt + 3 * GAP),
      troubles: [{ rule, state, lastAt: iso(lastAt), perDay: 72 }],
    });
  });
});

describe('a group that never came to exist', () => {
  const attempts = (lastAt: number, name = 'vault') => every(MINUTE, 40, lastAt).map((at) => failedCreate(name, at));

  test.each([
    [6, 1],
    [7, 3],
    [17, 3],
    [18, 0],
  ])("silent for %i minutes ends with %i, which allows for CloudTrail's delay", async (minutes, code) => {
    expect(await judged('vault', attempts(NOW - minutes * MINUTE))).toMatchObject({ code });
  });

  test('is judged by itself when many names fail alike', async () => {
    const many = ['vault', 'b', 'c', 'd', 'e', 'f'].map((name) => attempts(NOW, name));
    expect(await judged('vault', many)).toMatchObject({ code: 1, troubles: [{ resource: { name: 'vault' } }] });
  });

  test('is not well when only the error has changed', async () => {
    const parts = [attempts(NOW - HOUR), failedCreate('vault', NOW - MINUTE, 'AlreadyExists')];
    expect(await judged('vault', parts)).toMatchObject({ code: 1 });
  });

  test('is well at once when it has been created', async () => {
    expect(await judged('vault', [attempts(NOW - MINUTE), group('vault', { at: NOW })])).toMatchObject({ code: 0 });
  });
});

test.each([
  ['no-ops that a loop left behind long ago', 0, template('web', dated(every(MINUTE, 90, NOW - 8 * DAY)))],
  [
    'the edit that repaired a loop',
    0,
    template('web', [...dated(every(MINUTE, 90, NOW - HOUR)), { at: NOW, data: withImage(1) }]),
  ],
  [
    'an edit after a loop was cleaned up',
    0,
    template('web', [{ at: NOW - 3 * DAY }, { at: NOW - 2 * HOUR, number: 4000 }, { at: NOW, data: withImage(1) }]),
  ],
  [
    'a loop that now writes real changes',
    1,
    template(
      'web',
      dated(every(MINUTE, 90), (index) => withImage(Math.max(index, 80))),
    ),
  ],
  [
    'a loop of bursts, between two of them',
    3,
    template('web', dated(every(10 * MINUTE, 9, NOW - 5 * MINUTE).flatMap((at) => every(SECOND, 4, at)))),
  ],
  [
    'a loop that pruning hides',
    1,
    template('web', [{ at: NOW - 3 * DAY }, { at: NOW - MINUTE, number: 4000 }, { at: NOW }]),
  ],
  ["a healthy template's namesake group", 1, [template('web'), short('web'), activity('web', NOW, { message: 'No.' })]],
  [
    'a launch that worked since',
    0,
    [short('web'), activity('web', NOW - MINUTE, { message: 'No.' }), activity('web', NOW)],
  ],
  ["a neighbour's loop", 0, [template('web'), template('api', dated(every(MINUTE, 90)))]],
])('%s ends with %i', async (_, code, parts) => {
  expect(await judged('web', parts)).toMatchObject({ code });
});

describe('a loop whose versions have just been pruned', () => {
  const prunedAfter = (silence: number, gap = 10 * MINUTE, ...later) => {
    const times = every(gap, 40, NOW - silence);
    const calls = times.map((at, index) => versionEvent('web', index + 2, at));
    const stored = template('web', [{ at: NOW - 300 * DAY }, { at: times.at(-1), number: 41 }, ...later]);
    // CloudTrail does not have the newest call yet.
    return [stored, calls.slice(0, -1)];
  };

  test.each([
    [MINUTE, 1],
    [20 * MINUTE, 3],
    [30 * MINUTE, 0],
  ])('and that is silent for %i ms ends with %i', async (silence, code) => {
    expect(await judged('web', prunedAfter(silence))).toMatchObject({
      code,
      troubles: [{ lastAt: iso(NOW - silence) }],
    });
  });

  test('is not prolonged by the edit that repaired it', async () => {
    const parts = prunedAfter(HOUR, MINUTE, { at: NOW, data: withImage(1) });
    expect(await judged('web', parts)).toMatchObject({ code: 0 });
  });

  test('is not confused with a pipeline that keeps only its newest version', async () => {
    expect(await judged('web', prunedAfter(MINUTE, 4 * HOUR))).toMatchObject({ code: 0, troubles: [] });
  });
});

test('says nothing of a namesake once one trouble goes on, since the reading may have ended there', async () => {
  const { stdout } = await verifySaved('web', [template('web', dated(every(MINUTE, 40))), group('web')]);
  expect(stdout).toMatch(/^launch template web/);
  expect(stdout).not.toContain('Auto Scaling group');
});

test("a node group's health counts for as long as EKS reports it", async () => {
  const ill = nodegroup('prod/web', { health: ['AmiIdNotFound'] });
  const { code, stdout } = await verifySaved('prod/web', ill);
  expect({ code, stdout }).toEqual({
    code: 1,
    stdout: expect.stringMatching(/reports AmiIdNotFound.*\n\nIt is still happening\.\n$/s),
  });
});

test.each([
  ['web', { LaunchTemplates: template('web').LaunchTemplates }],
  ['web', { AutoScalingGroups: group('web').AutoScalingGroups }],
  ['prod/web', { nodegroup: nodegroup('prod/web').Nodegroups[0].nodegroup }],
])('%s, saved without its history, is not called well', async (name, saved) => {
  const { code, stdout } = await ltaudit(['verify', name, '--from', '-'], { input: JSON.stringify(saved) });
  expect({ code, stdout }).toEqual({
    code: 3,
    stdout: expect.stringMatching(/saved input.*Not read.*Unknown/s),
  });
});

test('says when it last happened, when to check again, and that the all-clear comes later', async () => {
  const silentFor = async (span: number) =>
    (await verifySaved('web', template('web', dated(every(10 * MINUTE, 7, NOW - span))))).stdout;
  expect(await silentFor(15.5 * MINUTE)).toMatch(
    /^ {2}TOO EARLY {2}version-loop: .*last\s+happened\s+at\s+2026-12-01\s+11:44\s+UTC.*Check\s+again\s+at\s+2026-12-01\s+12:15\s+UTC/ms,
  );
  expect(await silentFor(HOUR)).toMatch(/^It has stopped\. .*is over comes\slater\.\n$/ms);
});

describe('a group with 0 of 6 in service', () => {
  const sized = (inService: number, desired = 6) =>
    group('web', { sizes: [0, 9, desired], Instances: instances(inService) });
  const failures = (silence: number, times = 20) =>
    every(MINUTE, times, NOW - silence).map((at) => activity('web', at, { message: 'No image.' }));

  test.each([0, 10 * MINUTE, 5 * HOUR, 3 * DAY])('is not well %i ms after its last failed launch', async (silence) => {
    const result = await judged('web', [sized(0), failures(silence)]);
    expect(result).toMatchObject({ code: 1, troubles: [{ rule: 'cannot-launch', lastAt: iso(NOW - silence) }] });
    expect(result.stoppedAt).toBeUndefined();
  });

  test.each([
    ['one launch failed', 1, [sized(0), failures(HOUR, 1)]],
    ['a launch has only begun', 1, [sized(0), failures(HOUR), activity('web', NOW, { status: 'InProgress' })]],
    ['no launch is on record', 3, [sized(0)]],
    ['a launch has worked', 0, [sized(1), failures(MINUTE), activity('web', NOW)]],
    ['it has all that it wants', 0, [sized(6), failures(MINUTE)]],
    ['it wants none', 0, [sized(0, 0), failures(MINUTE)]],
  ])('where %s, ends with %i', async (_, code, parts) => {
    expect(await judged('web', parts)).toMatchObject({ code });
  });
});

describe('does not say that it has stopped', () => {
  const stoppedLoop = template('web', dated(every(MINUTE, 90, Date.now() - DAY)));
  const updates = (lastAt: number) => every(GAP, 20, lastAt).map((at) => versionUpdate(at, 'web', 1));
  const hanging = versionUpdate(NOW - 2 * HOUR, 'web', 1, { status: 'InProgress' });
  const refreshes = every(GAP, 20).map((at) => ({ at }));

  test.each([
    ['of versions that were saved at an unknown time', 'web', stoppedLoop, /no CapturedAt/],
    [
      'of a loop whose last update is still running',
      'prod/web',
      account(nodegroup('prod/web', { updates: [...updates(NOW - 2 * HOUR - GAP), hanging] })),
      /has not ended/,
    ],
    [
      'of updates that were saved without their parameters',
      'prod/web',
      account(nodegroup('prod/web', { updates: updates(NOW).map((update) => ({ ...update, params: [] })) })),
      /lacks the parameters/,
    ],
    [
      'of refreshes that were saved without their template',
      'web',
      { ...group('web', { uses: ['lt', 1], refreshes }), CapturedAt: iso(NOW) },
      /keeps being refreshed/,
    ],
  ])('%s', async (_, name, saved, reason) => {
    const result = await ltaudit(['verify', name, '--from', '-', '--format', 'json'], { input: JSON.stringify(saved) });
    expect(parsed(result)).toMatchObject({ code: 3, state: 'unknown', doubts: [expect.stringMatching(reason)] });
  });
});
