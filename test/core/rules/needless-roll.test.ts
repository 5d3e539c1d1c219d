import { parseSettings } from '../../../adapters/config/file';
import { evaluate } from '../../../core/evaluate';
import { DAY, HOUR, MINUTE } from '../../../core/util/time';
import { inventoryOf } from '../../support/judge';
import {
  AGENTS,
  account,
  event,
  every,
  group,
  launchData,
  mixedPolicy,
  nodegroup,
  nodegroupEvent,
  reference,
  roleArn,
  template,
  update,
  versionUpdate,
} from '../../support/records';
import { ago, alarms, copyName, image, judgeBy, keptByEks, OLD } from './builders';

const { finding, severity } = judgeBy('needless-roll');
const [EARLIER, ROLLED] = [ago(20 * DAY), ago(HOUR)];
const TAGS = { TagSpecifications: [{ ResourceType: 'instance', Tags: [{ Key: 'team', Value: 'data' }] }] };
const SSM = launchData({ ImageId: 'resolve:ssm:/images/web' });

/** Version 2 is written 8 days ago, after every group's creation. */
const web = (after = launchData(), before = launchData()) =>
  template('web', [
    { at: OLD, data: before },
    { at: ago(8 * DAY), data: after, by: 'writer' },
  ]);
const updated = (...updates) => nodegroup('prod/web', { uses: ['web', 2], updates });
const refreshed = (...refreshes) => group('web', { uses: ['web', 2], refreshes });

/** Each move is `[time, version, status]`. */
const KINDS = {
  'a node group': (...moves) => updated(...moves.map(([at, to, status]) => versionUpdate(at, 'web', to, { status }))),
  'a group': (...moves) => refreshed(...moves.map(([at, to, status]) => ({ at, uses: ['web', to], status }))),
};

describe.each(Object.entries(KINDS))('%s', (_, moved) => {
  test.each([
    ['identical data', web(), 'high'],
    ['equivalent data', web(launchData({ DisableApiStop: false })), 'high'],
    ['other tags', web(launchData(TAGS)), 'low'],
    ['other tags and a spelled-out default', web(launchData({ ...TAGS, DisableApiStop: false })), 'low'],
    ['other tags and another type', web(launchData({ ...TAGS, InstanceType: 'c7i.large' })), undefined],
    ['another image', web(image(2)), undefined],
    ['an image from a parameter', web(SSM, SSM), undefined],
  ])('moved to %s', async (_, versions, expected) => {
    expect(await severity([versions, moved([EARLIER, 1], [ROLLED, 2])])).toBe(expected);
  });

  test.each([
    ['7 days ago', [ago(7 * DAY), 2], 'high'],
    ['longer ago', [ago(7 * DAY + MINUTE), 2], undefined],
    ['by $Latest', [ROLLED, '$Latest'], 'high'],
    ['and is still rolling', [ROLLED, 2, 'InProgress'], 'high'],
    ['and failed', [ROLLED, 2, 'Failed'], undefined],
    ['and was cancelled', [ROLLED, 2, 'Cancelled'], undefined],
    ['to the version that it had', [ROLLED, 1], undefined],
    ['to a version that is gone', [ROLLED, 9], undefined],
  ])('moved %s', async (_, move, expected) => {
    expect(await severity([web(), moved([EARLIER, 1], move)])).toBe(expected);
  });

  test.each([
    [1, 2, undefined],
    [2, 3, undefined],
    [1, 3, 'high'],
  ])('in A B A, moved from version %i to %i', async (from, to, expected) => {
    const writes = [1, 2, 1].map((number, index) => ({ at: OLD + index, data: image(number) }));
    expect(await severity([template('web', writes), moved([EARLIER, from], [ROLLED, to])])).toBe(expected);
  });

  test('with no earlier move, came from the newest version at its creation', async () => {
    const { title, evidence } = await finding([web(), moved([ROLLED, 2])]);
    expect(evidence).toMatchObject({ fromVersion: 1, toVersion: 2, inferred: true });
    expect(title).toContain('from version 1 (inferred) to 2');
    expect((await finding([web(), moved([EARLIER, 1], [ROLLED, 2])])).evidence.inferred).toBe(false);
    expect(await severity([template('web', [{ at: OLD }, { at: OLD + DAY }]), moved([ROLLED, 2])])).toBeUndefined();
  });
});

describe("a node group's release", () => {
  const OLD_RELEASE = { Version: '1.31', ReleaseVersion: '1.31.0-20261001' };
  const NEW_IMAGE = { ...OLD_RELEASE, ReleaseVersion: '1.31.0-20261120' };
  const asking = (request) => nodegroupEvent('UpdateNodegroupVersion', 'prod/web', ROLLED, { request });
  const launchTemplate = { name: 'web', version: '2' };

  test.each([
    ['stayed', OLD_RELEASE, [], 'high'],
    ['moved', NEW_IMAGE, [], undefined],
    ['moved to another Kubernetes', { ...OLD_RELEASE, Version: '1.32' }, [], undefined],
    ['moved, though the request was for the template alone', NEW_IMAGE, asking({ launchTemplate }), undefined],
  ])('%s', async (_, params, calls, expected) => {
    const first = versionUpdate(EARLIER, 'web', 1, { params: OLD_RELEASE });
    expect(await severity([web(), updated(first, versionUpdate(ROLLED, 'web', 2, { params })), calls])).toBe(expected);
  });

  test('may have moved, unless an earlier update names it', async () => {
    const roll = versionUpdate(ROLLED, 'web', 2, { params: NEW_IMAGE });
    expect(await severity([web(), updated(roll)])).toBeUndefined();
    expect(await severity([web(), updated(update(EARLIER, NEW_IMAGE), roll)])).toBe('high');
  });
});

describe('a refresh', () => {
  const mixed = (at, main, arm, InstanceType = 'm7g.large') => {
    const override = { InstanceType, LaunchTemplateSpecification: reference('arm', arm) };
    return { at, desired: { MixedInstancesPolicy: mixedPolicy(reference('web', main), override) } };
  };
  const arm = template('arm', [{ at: OLD }, { at: OLD + DAY }, { at: OLD + 2 * DAY, data: image(2) }]);

  test.each([
    ['of the main template', mixed(ROLLED, 2, 1), 'high'],
    ['of an override', mixed(ROLLED, 1, 2), 'high'],
    ['that really changes an override too', mixed(ROLLED, 2, 3), undefined],
    ['that changes an instance type too', mixed(ROLLED, 2, 1, 'c7g.large'), undefined],
    ['that names no configuration', { at: ROLLED }, undefined],
  ])('%s', async (_, refresh, expected) => {
    expect(await severity([web(), arm, refreshed(mixed(EARLIER, 1, 1), refresh)])).toBe(expected);
  });

  test('infers nothing where forgotten refreshes may have moved the group', async () => {
    const writes = [1, 2, 1].map((number, index) => ({ at: OLD + index * 20 * DAY, data: image(number) }));
    const aged = group('web', { at: OLD + DAY, uses: ['web', 3], refreshes: [{ at: ROLLED, uses: ['web', 3] }] });
    expect(await alarms(template('web', writes), aged)).toEqual([]);
  });

  test("of EKS's own group is not judged", async () => {
    const refreshes = [{ at: ROLLED, uses: [copyName('prod/web'), 2] }];
    expect(await alarms(keptByEks('prod/web', [{ at: OLD }, { at: ROLLED }], { refreshes }))).toEqual([]);
  });
});

test.each([
  ['a node group', 'UpdateNodegroupVersion', { name: 'prod', nodegroupName: 'web' }],
  ['a group', 'StartInstanceRefresh', { autoScalingGroupName: 'web' }],
])('for %s, names the field and who called %s', async (kind, action, request) => {
  const parts = [web(launchData({ DisableApiStop: false })), KINDS[kind]([ROLLED, 2])];
  const { cause, fix } = await finding([parts, event(action, ROLLED, { by: 'ci', agent: AGENTS.terraform, request })]);
  expect(cause).toEqual({ tool: 'terraform', principal: roleArn('ci') });
  expect(fix).toMatch(/DisableApiStop.*launch_template\.version/);
  expect((await finding(parts)).cause).toEqual({ tool: 'unknown', principal: roleArn('writer'), inferred: true });
});

describe('a refresh that names no configuration', () => {
  const bare = (version, ...times) => group('web', { uses: ['web', version], refreshes: times.map((at) => ({ at })) });
  const sent = (at, request, action = 'UpdateAutoScalingGroup') =>
    event(action, at, { request: { autoScalingGroupName: 'web', ...request } });
  const to = (version) => ({ launchTemplate: { launchTemplateName: 'web', version: String(version) } });
  const ofType = (version, instanceType) => ({
    mixedInstancesPolicy: {
      launchTemplate: { launchTemplateSpecification: to(version).launchTemplate, overrides: [{ instanceType }] },
    },
  });
  const JUST_BEFORE = ROLLED - MINUTE;
  const before = (request) => sent(EARLIER - MINUTE, request);

  test.each([
    ['nothing tells', [web(), bare(2, ROLLED)], undefined],
    ['CloudTrail names a no-op', [web(), bare(2, ROLLED), sent(JUST_BEFORE, to(2))], 'high'],
    ['CloudTrail names a real change', [web(image(2)), bare(2, ROLLED), sent(JUST_BEFORE, to(2))], undefined],
    ['the group moved only after it', [web(), bare(2, ROLLED), sent(ROLLED + MINUTE, to(2))], undefined],
    ['CloudTrail has yet to show the last move', [web(), bare(3, ROLLED), sent(ago(DAY), to(2))], undefined],
    ['the one before it is not known', [web(), bare(2, EARLIER, ROLLED), sent(JUST_BEFORE, to(2))], undefined],
    ['the one before it is known', [web(), bare(2, EARLIER, ROLLED), before(to(1)), sent(JUST_BEFORE, to(2))], 'high'],
    [
      'the subnets moved too',
      [web(), bare(2, ROLLED), sent(JUST_BEFORE, { ...to(2), vPCZoneIdentifier: 'subnet-2' })],
      undefined,
    ],
    [
      'the same subnets were sent again',
      [
        web(),
        bare(2, EARLIER, ROLLED),
        before({ ...to(1), vPCZoneIdentifier: 'subnet-1' }),
        sent(JUST_BEFORE, { ...to(2), vPCZoneIdentifier: 'subnet-1' }),
      ],
      'high',
    ],
    [
      'the caller sends the subnets with every update',
      [
        web(),
        bare(2, ROLLED),
        before({ ...to(1), vPCZoneIdentifier: 'subnet-1' }),
        sent(JUST_BEFORE, { ...to(2), vPCZoneIdentifier: 'subnet-1' }),
      ],
      'high',
    ],
    [
      'the instance types stayed',
      [web(), bare(2, EARLIER, ROLLED), before(ofType(1, 'a')), sent(JUST_BEFORE, ofType(2, 'a'))],
      'high',
    ],
    [
      'the instance types moved too',
      [web(), bare(2, EARLIER, ROLLED), before(ofType(1, 'a')), sent(JUST_BEFORE, ofType(2, 'b'))],
      undefined,
    ],
    ['the group follows $Latest to a no-op', [web(), bare('$Latest', EARLIER, ROLLED)], 'high'],
    ['the group follows $Latest to a real change', [web(image(2)), bare('$Latest', EARLIER, ROLLED)], undefined],
    [
      'the group took up $Latest only later',
      [web(), bare('$Latest', EARLIER, ROLLED), sent(ROLLED + MINUTE, to('$Latest'))],
      undefined,
    ],
  ])('where %s', async (_, parts, expected) => {
    expect(await severity(parts)).toBe(expected);
  });

  test('comes from the version that the group was created with, where CloudTrail shows that', async () => {
    const versions = template('web', [{ at: OLD, data: image(1) }, { at: OLD + DAY }, { at: ago(DAY) }]);
    const parts = [versions, bare(3, ROLLED), sent(JUST_BEFORE, to(3))];
    expect(await severity(parts)).toBe('high');
    expect(await severity([parts, sent(ago(30 * DAY), to(1), 'CreateAutoScalingGroup')])).toBeUndefined();
  });

  test.each([
    ['only the version', {}, ['needless-roll']],
    ['the subnets too', { subnets: 'b' }, []],
    ['nothing until much later', { firstSeenAt: ROLLED + DAY }, []],
  ])('where earlier scans saw %s move', async (_, change, expected) => {
    const inventory = await inventoryOf(account(web(), bare(2, EARLIER, ROLLED)));
    const on = (version) => [{ name: 'web', version, place: 'direct' }];
    inventory.groups[0].setups = [
      { firstSeenAt: ago(3 * DAY), lastSeenAt: ROLLED - 5 * MINUTE, launches: on('1'), runs: on('1'), subnets: 'a' },
      {
        firstSeenAt: ROLLED + 10 * MINUTE,
        lastSeenAt: ROLLED + DAY,
        launches: on('2'),
        runs: on('2'),
        subnets: 'a',
        ...change,
      },
    ];
    const { sightings } = evaluate(inventory, parseSettings({ disabledRules: ['noop-versions'] }));
    expect(sightings.map(({ finding }) => finding.rule)).toEqual(expected);
  });

  const HOURLY = every(HOUR, 6);
  const written = (data) =>
    template('web', [{ at: OLD }, ...HOURLY.map((at, index) => ({ at: at - MINUTE, data: data(index) }))]);
  test.each([
    ['hourly', [template('web'), bare('$Latest', ...HOURLY)], 'high'],
    ['hourly on a pinned version', [template('web'), bare(1, ...HOURLY)], 'high'],
    [
      'each cancelled by the next',
      [
        template('web'),
        group('web', { uses: ['web', 1], refreshes: HOURLY.map((at) => ({ at, status: 'Cancelled' })) }),
      ],
      'high',
    ],
    ['less often', [template('web'), bare('$Latest', ...every(HOUR + MINUTE, 6))], undefined],
    ['until yesterday', [template('web'), bare('$Latest', ...every(HOUR, 6, ago(DAY)))], undefined],
    ['each after a real change', [written(image), bare('$Latest', ...HOURLY)], undefined],
    ['each after a real change, on a pinned version', [written(image), bare(7, ...HOURLY)], undefined],
    [
      'on an image from a parameter',
      [template('web', [{ at: OLD, data: SSM }]), bare('$Latest', ...HOURLY)],
      undefined,
    ],
    [
      'skipping the instances that match',
      [
        template('web'),
        group('web', {
          uses: ['web', 1],
          refreshes: HOURLY.map((at) => ({ at, preferences: { SkipMatching: true } })),
        }),
      ],
      undefined,
    ],
  ])('in a loop, %s', async (_, parts, expected) => {
    expect(await severity(parts)).toBe(expected);
  });
});

test.each([
  ['is identical', launchData(), /empty blocks/, /provider|description/],
  ['reorders a list', launchData({ SecurityGroupIds: ['sg-02', 'sg-01'] }), /Write it one way/, /provider/],
  ['spells out a default', launchData({ DisableApiStop: false }), /DisableApiStop.*provider upgrade/, /description/],
])("Terraform's fix for a version that %s tells why it was written", async (_, data, fitting, other) => {
  const versions = template('web', [{ at: OLD }, { at: ago(DAY), data, by: 'terraform' }]);
  const { fix } = await finding([versions, group('web', { refreshes: [{ at: ROLLED, uses: ['web', 2] }] })]);
  expect(fix).toMatch(fitting);
  expect(fix).not.toMatch(other);
});

test('the fix for a version that differs only in its description says that, and nothing about empty blocks', async () => {
  const versions = template('web', [{ at: OLD }, { at: ago(DAY), by: 'terraform' }]);
  versions.LaunchTemplateVersions[1].VersionDescription = 'build 412';
  const { fix } = await finding([versions, group('web', { refreshes: [{ at: ROLLED, uses: ['web', 2] }] })]);
  expect(fix).toMatch(/^Only the description differs/);
  expect(fix).not.toMatch(/placement|412/);
});

describe('a roll that is still running', () => {
  const versions = template('web', [{ at: OLD }, { at: ago(HOUR) }]);
  const refreshed = (status: string) =>
    finding([versions, group('web', { refreshes: [{ at: ago(MINUTE), uses: ['web', 2], status, instancesLeft: 5 }] })]);

  test('says how much is left, and its first step cancels it', async () => {
    const { title, evidence, steps } = await refreshed('InProgress');
    expect([title, evidence.instancesLeft]).toEqual([expect.stringContaining('is still running'), 5]);
    expect(steps[0].commands).toEqual([
      expect.stringContaining('cancel-instance-refresh --auto-scaling-group-name web'),
    ]);
  });

  test('is not cancelled once it has ended', async () => {
    expect((await refreshed('Successful')).fix).not.toMatch(/cancel/i);
  });

  test('cannot be cancelled on a node group', async () => {
    const updates = [versionUpdate(ago(MINUTE), 'web', 2, { status: 'InProgress' })];
    const { steps } = await finding([versions, nodegroup('prod/web', { uses: ['web', 1], updates })]);
    expect(steps[0]).toEqual({ step: 'stop', text: expect.stringContaining('cannot be cancelled') });
  });
});
