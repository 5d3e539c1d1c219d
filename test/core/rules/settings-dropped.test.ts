import { DAY, HOUR, MINUTE } from '../../../core/util/time';
import { AGENTS, group, launchData, nodegroup, template, templateId, versionEvent } from '../../support/records';
import { ago, judgeBy, OLD } from './builders';

const { finding, severity } = judgeBy('settings-dropped');
const FULL = launchData();
const BARE = { ImageId: 'ami-2', InstanceType: 'm7i.large' };
const first = (count) => Object.fromEntries(Object.entries(FULL).slice(0, count));
const edited = (before, after, { at = ago(HOUR), name = 'web', number = 2, defaultVersion = number } = {}) =>
  template(
    name,
    [
      { at: OLD, data: before },
      { at, number, data: after },
    ],
    { defaultVersion },
  );

test.each([
  ['4 of 7', FULL, first(3), 'medium'],
  ['3 of 7', FULL, first(4), undefined],
  ['3 of 6', first(6), first(3), 'medium'],
  ['2 of 3', first(3), first(1), undefined],
  ['4 of 7, as empty values', FULL, { ...first(3), SecurityGroupIds: [], MetadataOptions: {}, UserData: '' }, 'medium'],
  ['4 of 7, and gains others', FULL, { ...first(3), KeyName: 'ops', KernelId: 'aki-1' }, 'medium'],
  [
    'only empty values and defaults',
    { ...BARE, KeyName: '', SecurityGroupIds: [], Monitoring: { Enabled: false } },
    BARE,
    undefined,
  ],
])('a version that loses %s', async (_, before, after, expected) => {
  expect(await severity(edited(before, after))).toBe(expected);
});

test.each([
  ['is 7 days old', edited(FULL, BARE, { at: ago(7 * DAY) }), 'medium'],
  ['is older', edited(FULL, BARE, { at: ago(7 * DAY + MINUTE) }), undefined],
  ['is not in use', edited(FULL, BARE, { defaultVersion: 1 }), undefined],
  [
    'a group follows',
    [edited(FULL, BARE, { defaultVersion: 1 }), group('api', { uses: ['web', '$Latest'] })],
    'medium',
  ],
  ['follows a gap', edited(FULL, BARE, { number: 3 }), undefined],
  ['Rancher keeps', edited(FULL, BARE, { name: 'rancher-managed-lt-prod' }), undefined],
  [
    'serves another group than the one below',
    [edited(FULL, BARE), nodegroup('prod/a', { uses: ['web', 1] }), nodegroup('prod/b', { uses: ['web', 2] })],
    undefined,
  ],
])('such a version that %s', async (_, parts, expected) => {
  expect(await severity(parts)).toBe(expected);
});

test('names the settings, and gives the commands that go back and write it again', async () => {
  const { evidence, cause, steps } = await finding([edited(FULL, BARE), versionEvent('web', 2, ago(HOUR))]);
  expect(evidence.fields).toEqual([
    'BlockDeviceMappings',
    'MetadataOptions',
    'SecurityGroupIds',
    'TagSpecifications',
    'UserData',
  ]);
  expect(cause.tool).toBe('cli');
  const on = `--launch-template-id ${templateId('web')}`;
  expect(steps.flatMap(({ commands = [] }) => commands)).toEqual([
    `aws ec2 modify-launch-template ${on} --default-version 1 --region us-east-2`,
    `aws ec2 create-launch-template-version ${on} --source-version 1 --launch-template-data '${JSON.stringify(BARE)}' --region us-east-2`,
    `aws ec2 modify-launch-template ${on} --default-version 3 --region us-east-2`,
    'ltaudit scan --region us-east-2',
  ]);
});

test('warns that the source version does not pass on its snapshots', async () => {
  const before = launchData({ BlockDeviceMappings: [{ DeviceName: '/dev/sdb', Ebs: { SnapshotId: 'snap-01' } }] });
  expect((await finding(edited(before, BARE))).fix).toMatch(/drops the snapshots.*"SnapshotId":"snap-01"/);
});

test.each([
  ['user data', { ...BARE, UserData: FULL.UserData }, []],
  ['tags', { ...BARE, TagSpecifications: FULL.TagSpecifications }, []],
  ['a tool behind it', BARE, versionEvent('web', 2, ago(HOUR), { agent: AGENTS.terraform })],
])('an edit with %s gets no command to write it again', async (_, after, calls) => {
  const { steps } = await finding([edited(FULL, after), calls]);
  expect(steps.find(({ step }) => step === 'repair').commands).toBeUndefined();
});
