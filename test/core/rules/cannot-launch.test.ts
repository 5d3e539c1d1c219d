import { DAY, HOUR, MINUTE } from '../../../core/util/time';
import { brief, findingsOf } from '../../support/judge';
import {
  account,
  activity,
  computeEnvironment,
  every,
  fleet,
  group,
  image,
  instances,
  keyPair,
  launchData,
  launchNeeds,
  mixedPolicy,
  NOW,
  nodegroup,
  reference,
  roleArn,
  securityGroup,
  spotFleet,
  template,
  uuid,
} from '../../support/records';
import { ago, alarms, judgeBy, OLD } from './builders';

const { finding, severity } = judgeBy('cannot-launch');
const NO_KEY = "The key pair 'ops' does not exist. Launching EC2 instance failed.";
const FOR_AN_HOUR = every(20 * MINUTE, 4);
const failing = (times = FOR_AN_HOUR, options = { message: NO_KEY }, name = 'web') =>
  times.map((at) => activity(name, at, options));
const web = (options = {}) => [template('web'), group('web', { uses: ['web', 1], sizes: [1, 9, 3], ...options })];
const suspended = (SuspensionReason: string) => ({ SuspendedProcesses: [{ ProcessName: 'Launch', SuspensionReason }] });
const BY_USER = suspended('User suspended at 2026-11-30T12:00:00Z');

describe('seen in activities', () => {
  test.each([
    ['for 15 minutes', failing(every(15 * MINUTE, 2)), 'critical'],
    ['for less', failing(every(7 * MINUTE, 3)), undefined],
    ['until a day ago', failing(every(HOUR, 2, ago(DAY))), 'critical'],
    ['until longer ago', failing(every(HOUR, 2, ago(DAY + MINUTE))), undefined],
    [
      'as cancelled',
      failing(FOR_AN_HOUR, { message: 'Client.InternalError: Client error on launch', status: 'Cancelled' }),
      'critical',
    ],
    ['with a success before', [activity('web', ago(DAY)), failing()], 'critical'],
    ['with a success since', [failing(every(HOUR, 3, ago(HOUR))), activity('web', ago(MINUTE))], undefined],
    [
      'with a launch underway since',
      [
        failing(),
        activity('web', ago(0), { status: 'PreInService', Description: 'Launching a new EC2 instance: i-1' }),
      ],
      'critical',
    ],
    ['to terminate', failing(FOR_AN_HOUR, { message: 'No.', Description: 'Terminating EC2 instance: i-1' }), undefined],
    ['in a group that is gone', failing(FOR_AN_HOUR, { message: NO_KEY }, 'gone'), undefined],
  ])('failures %s', async (_, activities, expected) => {
    expect(await severity([web(), activities])).toBe(expected);
  });

  test.each([
    ['wants none', { sizes: [0, 9, 0] }, undefined],
    ['has all that it wants', { Instances: instances(3) }, undefined],
    ['has that by weight', { Instances: instances(1).map((one) => ({ ...one, WeightedCapacity: '4' })) }, undefined],
    ['has one too few in service', { Instances: [...instances(2), ...instances(1, undefined, 'Pending')] }, 'critical'],
    ['is being deleted', { Status: 'Delete in progress' }, undefined],
  ])('in a group that %s', async (_, options, expected) => {
    expect(await severity([web(options), failing()])).toBe(expected);
  });

  test.each([
    ["The image id '[ami-01]' does not exist", 'critical', /ImageId/],
    ['Not authorized for images: [ami-01]', 'critical', /ImageId/],
    [NO_KEY, 'critical', /KeyName/],
    ["The key pair 'kms-subnet' does not exist", 'critical', /KeyName/],
    ["The security group 'sg-01' does not exist in VPC 'vpc-1'", 'critical', /security group that exists/],
    [
      'Value (x) for parameter iamInstanceProfile.name is invalid. Invalid IAM Instance Profile name',
      'critical',
      /instance profile and its role/,
    ],
    ['Client.InvalidKMSKey.InvalidState: The KMS key provided is in an incorrect state', 'critical', /key policy/],
    ["The snapshot 'snap-01' does not exist", 'critical', /BlockDeviceMappings/],
    ["The subnet ID 'subnet-01' does not exist", 'critical', /subnets that exist/],
    ['Something new', 'critical', /Something new.*Correct what/],
    [
      'We currently do not have sufficient m7i.large capacity in the Availability Zone you requested',
      'medium',
      /more instance types/,
    ],
    [
      'Could not launch Spot Instances. UnfulfillableCapacity - Unable to fulfill capacity',
      'medium',
      /more instance types/,
    ],
    ['You have requested more vCPU capacity than your current vCPU limit of 32 allows', 'medium', /Service Quotas/],
    ['Max spot instance count exceeded', 'medium', /Service Quotas/],
    ['Your quota allows for 0 more running instance(s). You requested at least 1', 'medium', /Service Quotas/],
    [
      'The requested reservation does not have sufficient compatible and available capacity',
      'medium',
      /Enlarge the reservation/,
    ],
    ['Your Spot request price of 0.01 is lower than the minimum required', 'medium', /Remove the maximum price/],
    ["Volume of size 8GB is smaller than snapshot 'snap-01', expect size >= 20GB", 'critical', /`VolumeSize`/],
    ["Instance failed to complete user's Lifecycle Action: it was abandoned", 'critical', /lifecycle hook/],
    ['You are not authorized to perform this operation', 'critical', /service control policy/],
    ["There are not enough free addresses in subnet 'subnet-01'", 'medium', /Free addresses/],
  ])('"%s" is %s, with a repair of its own', async (message, level, repair) => {
    expect(await finding([web(), failing(FOR_AN_HOUR, { message })])).toMatchObject({
      severity: level,
      evidence: { errorMessage: message, failedLaunches: 4 },
      fix: expect.stringMatching(repair),
    });
  });

  test('a suspension by AWS outlasts the failures, and one by a user is none', async () => {
    const old = failing(every(HOUR, 24, ago(3 * DAY)));
    const found = await finding([web(suspended('Administrative suspension at 2026-11-28')), old]);
    expect(found).toMatchObject({ severity: 'critical', evidence: { seenIn: 'suspension', problem: 'key-pair' } });
    expect(found.steps.find(({ step }) => step === 'clean-up').commands).toEqual([
      'aws autoscaling resume-processes --auto-scaling-group-name web --scaling-processes Launch --region us-east-2',
    ]);
    expect(await severity([web(BY_USER), old])).toBeUndefined();
  });

  test('blames the writer of a version only when the failures began with it', async () => {
    const edited = (at) => [template('web', [{ at, by: 'ci' }]), group('web', { uses: ['web', 1] }), failing()];
    expect((await finding(edited(ago(2 * HOUR)))).cause).toMatchObject({ principal: roleArn('ci'), inferred: true });
    expect((await finding(edited(OLD))).cause).toEqual({ tool: 'unknown' });
  });

  test('is silent where a dangling reference explains it, if that rule runs', async () => {
    const lost = (message) => [group('web', { uses: ['gone', 1] }), failing(FOR_AN_HOUR, { message })];
    const gone = lost('The specified launch template, with template ID lt-1, does not exist.');
    expect(await alarms(gone)).toEqual(['critical dangling-reference web']);
    expect(await severity(gone, { disabledRules: ['dangling-reference'] })).toBe('critical');
    expect(await severity(lost(NO_KEY))).toBe('critical');
  });
});

describe('seen in a node group', () => {
  const ownGroup = `eks-web-${uuid('prod/web')}`;
  const sick = (code, options = {}) => nodegroup('prod/web', { health: [code], status: 'DEGRADED', ...options });
  const full = group(ownGroup, { sizes: [1, 9, 2], Instances: instances(2) });

  test.each([
    ['AmiIdNotFound', 'critical'],
    ['AsgInstanceLaunchFailures', 'critical'],
    ['IamNodeRoleNotFound', 'critical'],
    ['Ec2SubnetNotFound', 'critical'],
    ['NodeCreationFailure', 'critical'],
    ['InstanceLimitExceeded', 'medium'],
    ['InsufficientFreeAddresses', 'medium'],
    ['AccessDenied', undefined],
    ['Ec2SecurityGroupDeletionFailure', undefined],
    ['SourceEc2LaunchTemplateNotFound', undefined],
  ])('whose health reports %s', async (code, expected) => {
    expect(await severity(sick(code))).toBe(expected);
  });

  test.each([
    ['wants none', sick('AsgInstanceLaunchFailures', { scalingConfig: { desiredSize: 0 } }), undefined],
    ['has all that it wants', [sick('AsgInstanceLaunchFailures'), full], undefined],
    ['has instances that never joined', [sick('NodeCreationFailure'), full], 'critical'],
    ['is being deleted', sick('AmiIdNotFound', { status: 'DELETING' }), undefined],
  ])('that %s', async (_, parts, expected) => {
    expect(await severity(parts)).toBe(expected);
  });

  test('whose nodes join and stay unready is pointed at its network add-on', async () => {
    const unready = sick('NodeCreationFailure');
    unready.Nodegroups[0].nodegroup.health.issues[0].message = 'Unhealthy nodes in the kubernetes cluster';
    expect((await finding(unready)).fix).toMatch(/VPC CNI/);
  });

  test("the launches of EKS's group are the node group's, and Batch's are nobody's", async () => {
    const launching = (name) => [group(name, { sizes: [1, 9, 2] }), failing(FOR_AN_HOUR, { message: NO_KEY }, name)];
    expect(await alarms(nodegroup('prod/web'), launching(ownGroup))).toEqual(['critical cannot-launch prod/web']);
    expect(await alarms(launching('AWSBatch-jobs-asg-01'))).toEqual([]);
  });
});

describe('foreseen', () => {
  const using = (changes) => [launchNeeds(), template('web', [{ at: OLD, data: launchData(changes) }])];
  const uses = ['web', 1];
  const GONE = { ImageId: 'ami-0gone' };

  test.each([
    ['has all that it needs', [using({ KeyName: 'ops' }), keyPair('ops')], undefined],
    ['lacks its image', using(GONE), 'high'],
    ['has a disabled image', [using(GONE), image('ami-0gone', 'disabled')], 'high'],
    ['takes its image from a parameter', using({ ImageId: 'resolve:ssm:/images/web' }), undefined],
    ['names no image', using({ ImageId: undefined }), 'high'],
    ['lacks its key pair', using({ KeyName: 'ops' }), 'high'],
    ['lacks a security group, which may be shared', using({ SecurityGroupIds: ['sg-09'] }), 'low'],
    [
      "lacks an interface's security group",
      using({ NetworkInterfaces: [{ DeviceIndex: 0, Groups: ['sg-09'] }] }),
      'low',
    ],
    ['lacks a security group by name', using({ SecurityGroups: ['old'] }), 'high'],
    [
      'has a security group by name',
      [using({ SecurityGroups: ['old'] }), securityGroup('sg-03', { name: 'old' })],
      undefined,
    ],
  ])('a group that %s', async (_, parts, expected) => {
    expect(await severity([parts, group('web', { uses })])).toBe(expected);
  });

  test.each([
    ['a node group', nodegroup('prod/web', { uses }), 'high', undefined],
    ['an EC2 fleet', fleet('fleet-1', { uses }), 'high', undefined],
    ['a Spot fleet', spotFleet('sfr-1', { uses }), 'high', undefined],
    ['a fleet that launched once', fleet('fleet-1', { uses, type: 'request' }), undefined, undefined],
    ['a group that wants none now', group('web', { uses, sizes: [0, 5, 0] }), 'high', 'high'],
    ['a group with a maximum of 0', group('web', { uses, sizes: [0, 0, 0] }), undefined, undefined],
    ['a group that a user has suspended', group('web', { uses, ...BY_USER }), undefined, undefined],
  ])('%s, with its image gone and with none', async (_, user, whenGone, withNone) => {
    expect(await severity([using(GONE), user])).toBe(whenGone);
    expect(await severity([using({ ImageId: undefined }), user])).toBe(withNone);
  });

  const good = { InstanceType: 'm7i.large', ImageId: launchData().ImageId };
  test.each([
    ['each give an image in place of one that is gone', GONE, [good], undefined],
    ['each give an image where there is none', { ImageId: undefined }, [good], undefined],
    ['do not all give one', { ImageId: undefined }, [good, { InstanceType: 'm6i.large' }], 'high'],
    ['give one that is gone', {}, [good, { InstanceType: 'm6i.large', ...GONE }], 'high'],
  ])('overrides that %s', async (_, changes, overrides, expected) => {
    const mixed = group('web', { MixedInstancesPolicy: mixedPolicy(reference(...uses), ...overrides) });
    expect(await severity([using(changes), mixed])).toBe(expected);
  });

  test.each([
    ['no CapturedAt', { CapturedAt: undefined }],
    ['no images', { Images: undefined }],
  ])('nothing is gone from input with %s', async (_, change) => {
    expect(brief(await findingsOf({ ...account(using(GONE), group('web', { uses })), ...change }))).toEqual([]);
  });

  test('names the version and all that it lacks', async () => {
    expect((await finding([using({ ...GONE, KeyName: 'ops' }), group('web', { uses })])).title).toBe(
      'It would launch version 1 of web, but image ami-0gone and key pair ops are not available to this account.',
    );
  });
});

describe('a group that is mostly down', () => {
  const down = (inService: number, times: number[], message = 'Odd.') => [
    group('down', { sizes: [0, 9, 6], Instances: instances(inService) }),
    times.map((at) => activity('down', at, { message })),
  ];
  const thrice = every(3 * MINUTE, 3);

  test.each([
    ['after three failures in 6 minutes', down(2, thrice), 'critical'],
    ['after two', down(2, every(6 * MINUTE, 2)), undefined],
    ['after three in 4 minutes', down(2, every(2 * MINUTE, 3)), undefined],
    ['with half in service', down(3, thrice), undefined],
    ['for lack of capacity', down(0, thrice, 'We currently do not have sufficient capacity.'), undefined],
    [
      'while a launch is under way',
      [down(0, thrice), activity('down', NOW - 1000, { status: 'PreInService' })],
      undefined,
    ],
  ])('%s', async (_, parts, expected) => {
    expect(await judgeBy('cannot-launch').severity(parts)).toBe(expected);
  });
});

test.each([[['Ec2SubnetInvalidConfiguration']], [['NextYearsCode']], [[]]])(
  'a node group that could not be created is critical with the health codes %j',
  async (health) => {
    expect(await alarms(nodegroup('prod/new', { status: 'CREATE_FAILED', health }))).toEqual([
      'critical cannot-launch prod/new',
    ]);
  },
);

test.each([
  [{ 'node-role.kubernetes.io/worker': '' }, true],
  [{ 'example.k8s.io/pool': 'a' }, true],
  [{ 'node.kubernetes.io/lifecycle': 'spot', 'topology.kubernetes.io/zone': 'a', 'notkubernetes.io/x': 'y' }, false],
])('nodes that never join with the labels %j', async (labels, isBlamed) => {
  const created = nodegroup('prod/new', { status: 'CREATE_FAILED', health: ['NodeCreationFailure'], labels });
  expect((await judgeBy('cannot-launch').finding([created])).fix.includes('kubelet refuses')).toBe(isBlamed);
});

test.each([
  ['ENABLED', 4, 'critical'],
  ['ENABLED', 0, 'high'],
  ['DISABLED', 4, undefined],
])('an invalid compute environment that is %s and wants %d vCPUs', async (state, desiredvCpus, expected) => {
  const invalid = computeEnvironment('jobs', { status: 'INVALID', state, computeResources: { desiredvCpus } });
  expect(await judgeBy('cannot-launch').severity([invalid])).toBe(expected);
});
