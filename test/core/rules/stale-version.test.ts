import { DAY, HOUR, MINUTE } from '../../../core/util/time';
import { brief, commandsIn, findingsOf } from '../../support/judge';
import {
  AGENTS,
  computeEnvironment,
  event,
  group,
  instances,
  launchData,
  mixedPolicy,
  reference,
  template,
  templateId,
  versionEvent,
} from '../../support/records';
import { ago, alarms, changes, image, judgeBy, OLD } from './builders';

const { finding, severity } = judgeBy('stale-version');
const TAGGED = launchData({ TagSpecifications: [{ ResourceType: 'instance', Tags: [{ Key: 'a', Value: 'b' }] }] });
const IMDSV1 = launchData({ MetadataOptions: { HttpTokens: 'optional' } });
const [LONG_AGO, LATELY] = [ago(10 * DAY), ago(DAY)];

/** Each edit is `[time, data]`. */
const edited = (edits, first = launchData()) =>
  template('web', [{ at: OLD, data: first }, ...edits.map(([at, data]) => ({ at, data }))]);
const running = (version, options = {}) =>
  group('web', { uses: ['web', version], Instances: instances(3, ['web', 1]), ...options });

describe.each([
  ['follows the default', (options?) => group('web', { uses: ['web', '$Default'], ...options })],
  ['names no version', (options?) => group('web', { uses: ['web'], ...options })],
  ['has instances of version 1', (options?) => running('$Latest', options)],
])('a group that %s', (_, lagging) => {
  test.each([
    ['a change over 7 days old', edited([[ago(7 * DAY + MINUTE), image(2)]]), 'low'],
    ['a change 7 days old', edited([[ago(7 * DAY), image(2)]]), undefined],
    [
      'an old change and a new one',
      edited([
        [LONG_AGO, image(2)],
        [LATELY, image(3)],
      ]),
      'low',
    ],
    [
      'an old no-op and a new change',
      edited([
        [LONG_AGO, launchData()],
        [LATELY, image(3)],
      ]),
      undefined,
    ],
    [
      'old tags and a new change',
      edited([
        [LONG_AGO, TAGGED],
        [LATELY, image(3)],
      ]),
      undefined,
    ],
    [
      'a change that was undone',
      edited([
        [LONG_AGO, image(2)],
        [LONG_AGO + HOUR, launchData()],
      ]),
      undefined,
    ],
    [
      'a change undone by a new one',
      edited([
        [LONG_AGO, image(2)],
        [LATELY, launchData({ KeyName: 'a' })],
      ]),
      undefined,
    ],
    ['tags alone', edited([[LONG_AGO, TAGGED]]), undefined],
    ['the end of a risky setting', edited([[LONG_AGO, launchData()]], IMDSV1), 'medium'],
    ['the start of a risky setting', edited([[LONG_AGO, IMDSV1]]), 'low'],
  ])('and lacks %s', async (_, versions, expected) => {
    expect(await severity([versions, lagging()])).toBe(expected);
  });

  test.each([[{ at: ago(HOUR), status: 'InProgress' }], [{ status: 'Pending' }]])(
    'is left alone during %j',
    async (refresh) => {
      expect(await severity([edited([[LONG_AGO, image(2)]]), lagging({ refreshes: [refresh] })])).toBeUndefined();
    },
  );
});

const changed = edited([[LONG_AGO, image(2)]]);

test.each([
  ['pinned below the latest', running(1), undefined],
  ['behind their pin', running(2), 'low'],
  ['of an unknown version', running(2, { Instances: instances(3) }), undefined],
  ['that are leaving', running(2, { Instances: instances(3, ['web', 1], 'Terminating:Wait') }), undefined],
  [
    'that an override still launches',
    group('web', {
      MixedInstancesPolicy: mixedPolicy(reference('web', 2), {}, { LaunchTemplateSpecification: reference('web', 1) }),
      Instances: instances(3, ['web', 1]),
    }),
    undefined,
  ],
])('instances %s', async (_, user, expected) => {
  expect(await severity([changed, user])).toBe(expected);
});

test('instances ahead of a pin are stale once the step back is old', async () => {
  const ahead = running(1, { Instances: instances(3, ['web', 2]) });
  const request = { autoScalingGroupName: 'web', launchTemplate: { launchTemplateName: 'web', version: '1' } };
  expect(await severity([changed, ahead])).toBe('low');
  expect(await severity([changed, ahead, event('UpdateAutoScalingGroup', LATELY, { request })])).toBeUndefined();
});

test('counts the stale instances, names the fields, and gives the fix for the writer', async () => {
  const byTerraform = versionEvent('web', 2, LONG_AGO, { agent: AGENTS.terraform });
  const mixed = running('$Latest', { Instances: [...instances(2, ['web', 1]), ...instances(1, ['web', 2])] });
  expect(await finding([changed, mixed, byTerraform])).toMatchObject({
    title: '2 of its 3 instances still run version 1 of web, without the change to ImageId that was made 10 days ago.',
    evidence: { staleInstances: 2, fields: ['ImageId'] },
    fix: expect.stringContaining('latest_version'),
  });
  const { fix } = await finding([changed, group('web', { uses: ['web'] }), byTerraform]);
  expect(fix).toContain('update_default_version');
  expect(fix).toContain(`--launch-template-id ${templateId('web')} --default-version 2 --region us-east-2`);
});

test('instances ahead of a pin are not said to lack a change', async () => {
  const ahead = group('web', { uses: ['web', 1], Instances: instances(3, ['web', 2]) });
  expect((await finding([edited([[LONG_AGO, image(2)]]), ahead])).title).toBe(
    '3 of its 3 instances still run version 2 of web, though it now launches version 1 of web, which differs in ImageId.',
  );
});

test('versions that were saved without their template are enough', async () => {
  const { LaunchTemplateVersions } = edited([[LONG_AGO, image(2)]]);
  const found = await findingsOf({ LaunchTemplateVersions, ...running('$Latest') });
  expect(brief(found)).toEqual(['low stale-version web']);
});

test("where the version's writer is not known, the fix is for the tool that updates the group", async () => {
  const request = { autoScalingGroupName: 'web' };
  const call = event('UpdateAutoScalingGroup', LATELY, { by: 'ci', agent: AGENTS.terraform, request });
  const { cause, fix } = await finding([edited([[LONG_AGO, image(2)]]), running('$Latest'), call]);
  expect(cause.tool).toBe('terraform');
  expect(fix).toContain('instance_refresh');
});

describe("Batch's copy", () => {
  const jobs = (version, copiedAt: number, editedAt = ago(10 * DAY)) => [
    template('jobs', changes([editedAt])),
    template('Batch-lt-1', [{ at: copiedAt }]),
    group('AWSBatch-nightly-asg-1', { uses: ['Batch-lt-1', 1] }),
    computeEnvironment('nightly', { uses: ['jobs', version] }),
  ];

  test.each([
    ['is older than the change', jobs('$Latest', ago(30 * DAY)), ['low stale-version nightly']],
    ['is newer than the change', jobs('$Latest', ago(9 * DAY)), []],
    ['lacks a change of this week', jobs('$Latest', ago(30 * DAY), ago(6 * DAY)), []],
    ['is of a pinned version', jobs(1, ago(30 * DAY)), []],
  ])('that %s', async (_, parts, expected) => {
    expect(await alarms(parts)).toEqual(expected);
  });
});

test.each([
  ['all', 3, []],
  ['some', 1, [expect.stringContaining('"ScaleInProtectedInstances":"Ignore"')]],
])(
  'where a refresh would skip %s of the instances, the fix says so and replaces none of those',
  async (_, guarded, commands) => {
    const Instances = instances(3, ['web', 1]).map((one, index) => ({ ...one, ProtectedFromScaleIn: index < guarded }));
    const parts = [template('web', changes([ago(10 * DAY)])), group('web', { uses: ['web', 2], Instances })];
    const found = await judgeBy('stale-version').finding(parts);
    expect(found.fix).toContain('with scale-in protection');
    expect(commandsIn([found]).filter((line) => line.startsWith('aws'))).toEqual(commands);
  },
);
