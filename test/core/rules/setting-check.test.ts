import { split } from 'shlex';
import { parseSettings } from '../../../adapters/config/file';
import { evaluate } from '../../../core/evaluate';
import { DAY, iso } from '../../../core/util/time';
import { inventoryOf } from '../../support/judge';
import {
  AGENTS,
  account,
  group,
  launchData,
  mixedPolicy,
  nodegroup,
  reference,
  roleArn,
  template,
  uuid,
  versionEvent,
} from '../../support/records';
import { alarms, copyName, judgeBy, keptByEks, OLD } from './builders';

const { finding } = judgeBy('imdsv1-allowed');
const writes = (...tokens) =>
  tokens.map((HttpTokens, index) => ({
    at: OLD + index * DAY,
    by: `writer-${index + 1}`,
    data: launchData({ ImageId: `ami-${index}`, MetadataOptions: { HttpTokens } }),
  }));

describe('a version is in use', () => {
  const web = template('web', writes('optional', 'optional', 'optional'), { defaultVersion: 2 });
  const policy = mixedPolicy(reference('web', 1), { LaunchTemplateSpecification: reference('web', 3) });

  test.each([
    ['as the default of a template that no group names', [], [2]],
    ['by number', group('api', { uses: ['web', 1] }), [1]],
    ['as $Latest', group('api', { uses: ['web', '$Latest'] }), [3]],
    ['as $Default', group('api', { uses: ['web', '$Default'] }), [2]],
    ['with no version', group('api', { uses: ['web'] }), [2]],
    ['in a mixed policy or an override', group('api', { MixedInstancesPolicy: policy }), [1, 3]],
    ['by a node group', nodegroup('prod/api', { uses: ['web', 3] }), [3]],
  ])('%s', async (_, users, versions) => {
    expect((await finding([web, users])).evidence.versions).toEqual(versions);
  });
});

test('a default that the groups have left behind is not in use, nor is a newer version', async () => {
  const web = template('web', writes('optional', 'required', 'optional'));
  expect(await alarms(web, group('api', { uses: ['web', 2] }))).toEqual([]);
});

test('says which version brought the setting in, when and by whom', async () => {
  const web = template('web', writes('optional', 'required', 'optional', 'optional'));
  expect(await finding([web, group('api', { uses: ['web', 4] })])).toMatchObject({
    title:
      'Version 4, used by api, allows IMDSv1; the setting came with version 3, written 2026-09-04 12:00 UTC by role/writer-3.',
    evidence: { introducedIn: 3, introducedAt: iso(OLD + 2 * DAY), introducedBy: roleArn('writer-3') },
    cause: { principal: roleArn('writer-3') },
  });
});

test('says so when a deleted version may have brought it in', async () => {
  const [first, fifth, sixth] = writes('required', 'optional', 'optional');
  const { title } = await finding(template('web', [first, { ...fifth, number: 5 }, sixth], { defaultVersion: 6 }));
  expect(title).toContain('goes back at least to version 5');
});

test("EKS's copy is judged only when the node group has no template of the user's", async () => {
  const kept = keptByEks('prod/api', writes('required', 'optional'));
  expect(await alarms(kept, template('web'), nodegroup('prod/api', { uses: ['web', 1] }))).toEqual([]);
  expect(await finding([kept, nodegroup('prod/api')])).toMatchObject({
    severity: 'medium',
    resource: { name: copyName('prod/api') },
    evidence: { versions: [2], nodegroup: 'prod/api' },
    fix: expect.stringContaining('must not be edited'),
  });
});

describe('a setting that the latest version has ended', () => {
  const web = (...tokens) => template('web', writes(...tokens));

  test('is low when only the default lags, and the fix moves the default', async () => {
    const { severity, evidence, steps } = await finding(web('optional', 'optional', 'required'));
    expect([severity, evidence.endedIn]).toEqual(['low', 3]);
    expect(steps[0].commands).toEqual([
      expect.stringMatching(/^aws ec2 modify-launch-template .* --default-version 3 /),
    ]);
  });

  test('stays medium for a group, which is sent to that version', async () => {
    expect(await finding([web('optional', 'required'), group('api', { uses: ['web'] })])).toMatchObject({
      severity: 'medium',
      fix: expect.stringMatching(/^Version 2 no longer allows IMDSv1.*hop limit.*the default, for api/),
    });
  });

  test.each([
    [['optional', 'required', 'optional'], 'medium', undefined],
    [[undefined, 'required'], 'info', 2],
    [[undefined, 'optional'], 'info', undefined],
  ])('with the tokens %j it is %s', async (tokens, expected, endedIn) => {
    const { severity, evidence } = await finding(web(...tokens));
    expect([severity, evidence.endedIn]).toEqual([expected, endedIn]);
  });
});

describe('the command for a template that no tool manages', () => {
  const disk = (Ebs) => ({ DeviceName: '/dev/sdb', Ebs });
  const OPTIONAL = { MetadataOptions: { HttpTokens: 'optional', HttpPutResponseHopLimit: 1, State: 'applied' } };
  const REQUIRED = { MetadataOptions: { HttpTokens: 'required', HttpPutResponseHopLimit: 1 } };

  async function repair(rule, changes, ...calls) {
    const { steps } = await judgeBy(rule).finding([template('web', [{ at: OLD, data: launchData(changes) }]), calls]);
    const words = split(steps[0].commands?.[0] ?? '');
    const data = words.includes('--source-version') && JSON.parse(words[words.indexOf('--launch-template-data') + 1]);
    return { text: steps[0].text, data };
  }

  test.each([
    ['imdsv1-allowed', OPTIONAL, REQUIRED],
    [
      'public-ip',
      {
        NetworkInterfaces: [{ DeviceIndex: 0, Groups: ['sg-01'], AssociatePublicIpAddress: true }, { DeviceIndex: 1 }],
      },
      {
        NetworkInterfaces: [{ DeviceIndex: 0, Groups: ['sg-01'], AssociatePublicIpAddress: false }, { DeviceIndex: 1 }],
      },
    ],
    [
      'unencrypted-volume',
      { BlockDeviceMappings: [disk({ Encrypted: false, VolumeSize: 9 }), { DeviceName: '/dev/sdc', NoDevice: '' }] },
      { BlockDeviceMappings: [disk({ Encrypted: true, VolumeSize: 9 }), { DeviceName: '/dev/sdc', NoDevice: '' }] },
    ],
  ])('for %s gives the whole member, corrected', async (rule, changes, corrected) => {
    const { text, data } = await repair(rule, changes);
    expect(data).toEqual(corrected);
    expect(text).not.toContain('snapshot');
  });

  test('warns of snapshots, and names them again', async () => {
    const BlockDeviceMappings = [disk({ Encrypted: true, SnapshotId: 'snap-01' })];
    const { text, data } = await repair(
      'imdsv1-allowed',
      { ...OPTIONAL, BlockDeviceMappings },
      versionEvent('web', 1, OLD),
    );
    expect(text).toMatch(/hop limit of 2.*`--source-version` drops the snapshots of block devices \(snap-01\)/);
    expect(data).toEqual({ ...REQUIRED, BlockDeviceMappings });
  });

  test.each([
    ['a description, of which only a hash is kept', { Description: 'uplink' }],
    ['more than a finding can hold', { Groups: Array.from({ length: 40 }, (_, index) => `sg-${uuid(`${index}`)}`) }],
  ])('is left out where it would need %s', async (_, card) => {
    const NetworkInterfaces = [{ DeviceIndex: 0, AssociatePublicIpAddress: true, ...card }];
    expect(await repair('public-ip', { NetworkInterfaces })).toEqual({
      text: expect.stringContaining('`--source-version 1`'),
      data: false,
    });
  });

  test('is not given for a template that a tool would write over', async () => {
    const call = versionEvent('web', 1, OLD, { agent: AGENTS.terraform });
    expect((await repair('imdsv1-allowed', OPTIONAL, call)).data).toBe(false);
  });
});

test("Batch's copy is named as Batch's", async () => {
  const copy = `Batch-lt-${uuid('jobs')}`;
  const parts = [template(copy, writes('optional')), group('AWSBatch-jobs-asg-1', { uses: [copy, 1] })];
  const inventory = await inventoryOf(account(parts));
  inventory.computeEnvironments = [{ name: 'jobs', tags: {}, references: [] }];
  const [{ finding: found }] = evaluate(inventory, parseSettings({})).sightings;
  expect(found.evidence.computeEnvironment).toBe('jobs');
  expect(found.fix).toMatch(/^This is Batch's own copy for compute environment jobs/);
  expect(JSON.stringify(found)).not.toMatch(/EKS|node ?group/);
});
