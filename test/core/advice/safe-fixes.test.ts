import { ResponseLaunchTemplateData$ } from '@aws-sdk/client-ec2';
import { omit, uniq } from 'es-toolkit';
import { split } from 'shlex';
import { RULES } from '../../../core/rules';
import { DAY, HOUR, MINUTE } from '../../../core/util/time';
import { commandsIn, findingsOf } from '../../support/judge';
import {
  AGENTS,
  account,
  activity,
  image as availableImage,
  base64,
  computeEnvironment,
  event,
  every,
  group,
  instances,
  launchData,
  mixedPolicy,
  nodegroup,
  reference,
  template,
  templateId,
  versionEvent,
} from '../../support/records';
import { fullValue, requestErrors } from '../../support/requests';
import { ago, image, OLD } from '../rules/builders';

const EDITED = ago(10 * DAY);
const IMDSV1 = { MetadataOptions: { HttpTokens: 'optional' } };
const PUBLIC = { NetworkInterfaces: [{ DeviceIndex: 0, AssociatePublicIpAddress: true }] };
const UNENCRYPTED = { BlockDeviceMappings: [{ DeviceName: '/dev/xvda', Ebs: { Encrypted: false, VolumeSize: 80 } }] };
const SECRET = { UserData: base64('#!/bin/sh\nexport DB_PASSWORD=r8Lw3Zq6TnY2vHx5\n') };

const web = (first, ...later) =>
  template('web', [{ at: OLD, data: first }, ...later.map((data) => ({ at: EDITED, data }))]);
const following = (alias, options = {}) => group('api', { uses: ['web', alias], ...options });
const defaultSet = (at) =>
  event('ModifyLaunchTemplate', at, {
    request: { ModifyLaunchTemplateRequest: { LaunchTemplateId: templateId('web') } },
  });

/** The different `aws` commands of all findings, less what they all share. */
async function printed(parts, config = {}) {
  const findings = await findingsOf(account(parts), config);
  const commands = uniq(commandsIn(findings)).filter((command) => command.startsWith('aws '));
  const shortened = commands.map((command) =>
    split(command)
      .slice(2, -2)
      .join(' ')
      .replaceAll(templateId('web'), 'web')
      .replace(/ --launch-template-id web| --auto-scaling-group-name(?= )/, ''),
  );
  return { commands: shortened, text: findings.map(({ fix }) => fix).join('\n') };
}

const newData = (command) => JSON.parse(command.slice(command.indexOf('{')));
const REFRESH = 'start-instance-refresh api --preferences {"SkipMatching":true}';

describe('a version that a group lacks', () => {
  const WORSE = [
    ['allows IMDSv1', launchData(IMDSV1)],
    ['leaves IMDSv1 to the defaults', omit(launchData(), ['MetadataOptions'])],
    ['asks for a public address', launchData(PUBLIC)],
    ['asks for an unencrypted volume', launchData(UNENCRYPTED)],
    ['has a credential', launchData(SECRET)],
    ['has lost 6 settings', { ImageId: launchData().ImageId }],
    ['has no image', omit(launchData(), ['ImageId'])],
    ['names ami-2, which ltaudit did not find', image(2), availableImage()],
  ];
  const stale = async (...parts) => (await findingsOf(account(parts))).find(({ rule }) => rule === 'stale-version');

  test('is made the default and rolled to, when nothing speaks against it', async () => {
    expect((await printed([web(launchData(), image(2)), following('$Default')])).commands).toEqual([
      'modify-launch-template --default-version 2',
      REFRESH,
    ]);
  });

  test.each(WORSE.map(([why, data, more = []]) => [why, data, more]))(
    'is neither, if it %s',
    async (why, data, more) => {
      for (const user of [following('$Default'), following('$Latest', { Instances: instances(2, ['web', 1]) })]) {
        const finding = await stale(web(launchData(), data), user, more);
        expect(commandsIn([finding])).toEqual([expect.stringMatching(/^ltaudit scan/)]);
        expect(finding.fix).toContain(`Version 2 ${why}`);
      }
    },
  );

  test.each([
    ['the default was set after it was written', [following('$Default'), defaultSet(ago(DAY))]],
    ['an instance still runs it', following('$Default', { Instances: instances(1, ['web', 2]), at: ago(HOUR) })],
    [
      'a refresh to it was rolled back',
      following('$Default', { refreshes: [{ at: ago(9 * DAY), uses: ['web', 2], status: 'RollbackSuccessful' }] }),
    ],
  ])('is not made the default again when %s', async (_, parts) => {
    for (const later of [[image(2)], [image(2), image(2)]]) {
      const { commands } = await printed([web(launchData(), ...later), parts]);
      expect(commands.filter((command) => command.includes('--default-version'))).toEqual([]);
    }
  });

  test('a default that was set before the version was written is no rollback', async () => {
    const { commands } = await printed([web(launchData(), image(2)), following('$Default'), defaultSet(EDITED - DAY)]);
    expect(commands).toContain('modify-launch-template --default-version 2');
  });

  test.each([
    ['its launches fail', {}, every(10 * MINUTE, 4).map((at) => activity('api', at, { message: 'No.' }))],
    ['its last refresh failed', { refreshes: [{ at: ago(9 * DAY), status: 'Failed' }] }, []],
  ])('is not rolled to while %s', async (_, options, more) => {
    const user = following('$Latest', { Instances: instances(2, ['web', 1]), sizes: [1, 9, 3], ...options });
    expect((await stale(web(launchData(), image(2)), user, more)).fix).toMatch(/^Do not replace the instances yet/);
  });

  test('is rolled to although a Batch compute environment of the same name cannot launch', async () => {
    const user = following('$Latest', { Instances: instances(2, ['web', 1]) });
    const { commands } = await printed([
      web(launchData(), image(2)),
      user,
      computeEnvironment('api', { status: 'INVALID' }),
    ]);
    expect(commands).toEqual([REFRESH]);
  });

  describe('replaces only the instances that differ', () => {
    const Instances = [...instances(1, ['web', 1]), ...instances(99, ['web', 2])];
    const listing = (id) =>
      `describe-auto-scaling-groups --auto-scaling-group-names api --query AutoScalingGroups[].Instances[?LaunchTemplate.LaunchTemplateId=='${id}'&&contains(['1'],LaunchTemplate.Version)&&!ProtectedFromScaleIn&&LifecycleState!='Standby'].InstanceId[]`;
    const LIST = listing('web');

    test.each([
      ['the others run the current version', [image(2)], REFRESH],
      ['the others run an equal version with another number', [image(2), image(2)], LIST],
      ['the image comes from Parameter Store', [launchData({ ImageId: 'resolve:ssm:/image' })], LIST],
    ])('where %s', async (_, later, command) => {
      const { commands } = await printed([web(launchData(), ...later), following('$Latest', { Instances })]);
      expect(commands).toEqual([command]);
    });

    test('where those of another template have the same version number', async () => {
      const { commands } = await printed([
        web(launchData({ ImageId: 'resolve:ssm:/image' })),
        template('old', [{ at: OLD }]),
        following(1, { Instances: [...instances(1, ['old', 1]), ...instances(99, ['web', 1])] }),
      ]);
      expect(commands).toEqual([listing(templateId('old'))]);
    });
  });
});

describe('the findings on one template', () => {
  const RISKY = launchData({ ...IMDSV1, ...PUBLIC, ...UNENCRYPTED });

  test('share one new version that corrects them all', async () => {
    const { commands } = await printed(web(RISKY));
    expect(commands).toEqual([
      expect.stringMatching(/^create-launch-template-version --source-version 1 /),
      'modify-launch-template --default-version 2',
    ]);
    expect(newData(commands[0])).toEqual({
      MetadataOptions: { HttpTokens: 'required' },
      NetworkInterfaces: [{ DeviceIndex: 0, AssociatePublicIpAddress: false }],
      BlockDeviceMappings: [{ DeviceName: '/dev/xvda', Ebs: { Encrypted: true, VolumeSize: 80 } }],
    });
  });

  test.each([[{ mute: [{ rule: 'public-ip', reason: 'A bastion' }] }], [{ disabledRules: ['public-ip'] }]])(
    'leave alone what %j accepts',
    async (config) => {
      const [create] = (await printed(web(RISKY), config)).commands;
      expect(Object.keys(newData(create))).toEqual(['MetadataOptions', 'BlockDeviceMappings']);
    },
  );

  test.each([
    ['$Default', following('$Default'), ['modify-launch-template --default-version 2']],
    ['$Latest', following('$Latest'), []],
    ['a number', following(1), ['update-auto-scaling-group api --launch-template LaunchTemplateId=web,Version=2']],
    ['a mixed policy', group('api', { MixedInstancesPolicy: mixedPolicy(reference('web', 1)) }), []],
    [
      'a node group',
      nodegroup('prod/api', { uses: ['web', 1] }),
      ['update-nodegroup-version --cluster-name prod --nodegroup-name api --launch-template id=web,version=2'],
    ],
  ])('bring it into use through %s', async (_, user, moves) => {
    const { commands, text } = await printed([web(RISKY), user]);
    expect(commands.slice(1)).toEqual(moves);
    expect(text).toMatch(/should create version 2.*api/);
  });

  test('do not switch to a latest version that has lost its other settings', async () => {
    const { commands, text } = await printed(web(launchData(UNENCRYPTED), { ImageId: 'ami-2' }));
    expect(text).toContain('Do not switch to the latest version. Version 2 has lost 6 settings');
    expect(commands).toEqual([
      expect.stringContaining('--source-version 1'),
      'modify-launch-template --default-version 3',
    ]);
  });

  test('do not switch to a latest version that corrects only one of them', async () => {
    const { commands } = await printed(web(RISKY, launchData({ ...PUBLIC, ...UNENCRYPTED })));
    expect(commands).toEqual([
      expect.stringContaining('--source-version 1'),
      'modify-launch-template --default-version 3',
    ]);
  });

  test('share it with an edit that dropped settings, and do not go back to a risky version', async () => {
    const writes = [
      { at: OLD, data: launchData(IMDSV1) },
      { at: ago(HOUR), data: { ImageId: 'ami-2' } },
    ];
    const { commands } = await printed(template('web', writes, { defaultVersion: 2 }));
    expect(commands).toEqual([
      expect.stringContaining('--source-version 1'),
      'modify-launch-template --default-version 3',
    ]);
    expect(newData(commands[0])).toEqual({ ImageId: 'ami-2', MetadataOptions: { HttpTokens: 'required' } });
  });

  test('correct one version at a time', async () => {
    const users = [following(1), group('jobs', { uses: ['web', 2] })];
    const { commands, text } = await printed([web(launchData(IMDSV1), launchData({ ...IMDSV1, ...PUBLIC })), users]);
    expect(commands).toEqual([expect.stringContaining('--source-version 2'), expect.stringContaining('group jobs ')]);
    expect(text).not.toContain('Move api');
  });

  test.each(
    [
      ['it would copy a credential', web(launchData({ ...IMDSV1, ...SECRET })), 'inherits the credential'],
      [
        'a group on $Latest would be taken back to an old version',
        [web(launchData(IMDSV1), launchData(PUBLIC)), following(1), group('jobs', { uses: ['web', '$Latest'] })],
        'First pin jobs',
        { disabledRules: ['public-ip'] },
      ],
      [
        'a tool wrote the version in use, and would write over it',
        [
          web(launchData(IMDSV1), launchData({ ...IMDSV1, KeyName: 'a' })),
          following(2),
          versionEvent('web', 2, EDITED, { agent: AGENTS.terraform }),
        ],
        'http_tokens',
      ],
    ].map((row) => [...row, {}].slice(0, 4)),
  )('print no new version where %s', async (_, parts, words, config) => {
    const { commands, text } = await printed(parts, config);
    expect(commands).toEqual([]);
    expect(text).toContain(words);
  });
});

describe("a command's request", () => {
  const full = fullValue(ResponseLaunchTemplateData$);
  const [card] = full.NetworkInterfaces;
  const [device] = full.BlockDeviceMappings;

  // `findingsOf` checks each command against its schema.
  test.each([
    ['MetadataOptions', { ...full.MetadataOptions, HttpTokens: 'optional' }],
    ['NetworkInterfaces', [omit(card, ['Description'])]],
    ['BlockDeviceMappings', [{ ...omit(device, ['NoDevice']), Ebs: { ...device.Ebs, Encrypted: false } }]],
  ])('takes every member of %s that EC2 can answer with', async (name, member) => {
    const [create] = (await printed(web(launchData({ [name]: member })))).commands;
    expect(Object.keys([newData(create)[name]].flat()[0]).length).toBeGreaterThan(2);
  });

  test.each([
    [
      'aws ec2 create-launch-template-version --launch-template-data \'{"MetadataOptions":{"State":"a"}}\'',
      'State is not in',
    ],
    [
      'aws autoscaling start-instance-refresh --preferences \'{"SkipMatching":true}\'',
      'AutoScalingGroupName is required',
    ],
    ['aws autoscaling cancel-instance-refresh --auto-scaling-group-name a --id b', '--id is not in'],
    ['aws eks cancel-nodegroup-update', 'no such operation'],
  ])('is refused for %s', (command, why) => {
    expect(requestErrors(command)).toEqual([expect.stringContaining(why)]);
  });

  test('is valid in the commands that confirm a finding', () => {
    const commands = RULES.flatMap(({ confirm }) => confirm.map((command) => command.split(' | ')[0]));
    expect(commands.flatMap(requestErrors)).toEqual([]);
  });
});
