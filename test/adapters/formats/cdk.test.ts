/** Edits of an app that the real CDK synthesizes. The expected answers are model-labelled, from CloudFormation's reference. */
import { join } from 'node:path';
import {
  App,
  aws_autoscaling as autoscaling,
  aws_ec2 as ec2,
  aws_eks as eks,
  aws_iam as iam,
  NestedStack,
  Stack,
  Stage,
  aws_sqs as sqs,
  Tags,
} from 'aws-cdk-lib';
import { check } from '../../support/check';
import {
  MAY_BE_REFUSED,
  MAY_ROLL,
  NEEDLESS,
  NEEDLESS_LOW,
  NOOP,
  outcomes,
  REFUSED,
  REMOVED,
  ROLLS,
  STALE,
} from '../../support/edits';
import { folderWith } from '../saved/folder';

const image = (id: string) => ec2.MachineImage.genericLinux({ 'us-east-2': id });
const type = (name: string) => new ec2.InstanceType(name);
const NEW_IMAGE = { template: { machineImage: image('ami-22222222') } };

/** An Auto Scaling group of three, or with `nodegroup` a node group of four, on one launch template. */
function synthesize({ template = {}, group = {}, nodegroup, id = 'Web', place, script, more }) {
  const outdir = join(folderWith(), 'cdk.out');
  const app = new App({
    outdir,
    analyticsReporting: false,
    context: { '@aws-cdk/aws-autoscaling:generateLaunchTemplateInsteadOfLaunchConfig': true },
  });
  const top = new Stack(place === 'stage' ? new Stage(app, 'Prod') : app, 'Nodes', { env: { region: 'us-east-2' } });
  const stack = place === 'nested' ? new NestedStack(top, 'Inner') : top;
  const vpc = ec2.Vpc.fromVpcAttributes(stack, 'Vpc', {
    vpcId: 'vpc-11111111',
    availabilityZones: ['us-east-2a'],
    privateSubnetIds: ['subnet-11111111'],
    privateSubnetRouteTableIds: ['rtb-11111111'],
  });
  const role = new iam.Role(stack, 'Role', { assumedBy: new iam.ServicePrincipal('ec2.amazonaws.com') });
  const securityGroup = new ec2.SecurityGroup(stack, 'Firewall', { vpc });
  const machine = {
    machineImage: image('ami-11111111'),
    instanceType: type('m6i.large'),
    userData: ec2.UserData.custom(script ?? 'echo a'),
    securityGroup,
    requireImdsv2: true,
    ...template,
  };
  if (nodegroup) {
    const { launchTemplateId, latestVersionNumber } = new ec2.LaunchTemplate(stack, 'Template', {
      securityGroup,
      ...template,
    });
    const cluster = eks.Cluster.fromClusterAttributes(stack, 'Cluster', { clusterName: 'prod', vpc });
    new eks.Nodegroup(stack, id, {
      cluster,
      nodeRole: role,
      desiredSize: 4,
      maxSize: 9,
      launchTemplateSpec: { id: launchTemplateId, version: latestVersionNumber },
      ...nodegroup,
    });
  } else if (group) {
    // The group makes its own template unless it is given one.
    const source =
      place === 'own'
        ? { ...machine, role }
        : { launchTemplate: new ec2.LaunchTemplate(stack, 'Template', { ...machine, role }) };
    new autoscaling.AutoScalingGroup(stack, id, {
      vpc,
      minCapacity: 3,
      maxCapacity: 6,
      updatePolicy: autoscaling.UpdatePolicy.rollingUpdate(),
      ...source,
      ...group,
    });
  }
  more?.({ stack, role, securityGroup });
  app.synth();
  return outdir;
}

const queue = ({ stack }) => new sqs.Queue(stack, 'Queue');
const tag = ({ stack }) => Tags.of(stack).add('team', 'blue');
const replacing = { updatePolicy: autoscaling.UpdatePolicy.replacingUpdate() };
const ROWS = [
  ['a new image', {}, NEW_IMAGE, [ROLLS]],
  ['a new image in a nested stack', { place: 'nested' }, NEW_IMAGE, [ROLLS]],
  ['a new image in a stage', { place: 'stage' }, NEW_IMAGE, [ROLLS]],
  [
    "a new instance type in the group's own template",
    { place: 'own' },
    { template: { instanceType: type('m7i.large') } },
    [ROLLS],
  ],
  ['a new image without an update policy', { group: { updatePolicy: undefined } }, NEW_IMAGE, [STALE]],
  ['a new image under a replacing policy', { group: replacing }, NEW_IMAGE, [ROLLS]],
  ['the same with a fixed name', { group: { ...replacing, autoScalingGroupName: 'web' } }, NEW_IMAGE, [REFUSED]],
  ['a default that is written out', {}, { template: { detailedMonitoring: false } }, [NEEDLESS, NOOP]],
  ['a version description', {}, { template: { versionDescription: 'a' } }, [NEEDLESS_LOW, NOOP]],
  ['a tag on the stack', {}, { more: tag }, [NEEDLESS_LOW]],
  ['a password in user data', {}, { script: 'export DB_PASSWORD=r8Lw3Zq6TnY2vHx5' }, [ROLLS, 'user-data-secret high']],
  [
    'a rule in the security group, and a permission',
    {},
    {
      more: ({ securityGroup, role }) => [
        securityGroup.addIngressRule(ec2.Peer.anyIpv4(), ec2.Port.HTTPS),
        role.addManagedPolicy(iam.ManagedPolicy.fromAwsManagedPolicyName('ReadOnlyAccess')),
      ],
    },
    [],
  ],
  [
    'a queue beside an image from Parameter Store',
    { template: { machineImage: ec2.MachineImage.latestAmazonLinux2023() } },
    { more: queue },
    [MAY_ROLL],
  ],
  ['a larger maximum', {}, { group: { maxCapacity: 20 } }, []],
  ['a new construct id', {}, { id: 'Frontend' }, [NEEDLESS]],
  // It also gets a new instance profile, which counts as a real change.
  ['a new construct id for a group with its own template', { place: 'own' }, { id: 'Frontend' }, [ROLLS]],
  ['no more group', {}, { group: null }, [REMOVED]],
  [
    "a node group's new disk",
    { nodegroup: {} },
    {
      template: {
        blockDevices: [{ deviceName: '/dev/xvda', volume: ec2.BlockDeviceVolume.ebs(100, { encrypted: true }) }],
      },
    },
    [ROLLS],
  ],
  ["a node group's labels", { nodegroup: {} }, { nodegroup: { labels: { a: 'b' } } }, []],
  ['Spot for a node group', { nodegroup: {} }, { nodegroup: { capacityType: eks.CapacityType.SPOT } }, [ROLLS]],
  [
    'instance types under a fixed name',
    { nodegroup: { nodegroupName: 'web', instanceTypes: [type('m6i.large')] } },
    { nodegroup: { nodegroupName: 'web', instanceTypes: [type('m7i.large')] } },
    [REFUSED],
  ],
  ["a tag on a node group's stack", { nodegroup: {} }, { more: tag }, [MAY_BE_REFUSED, NEEDLESS_LOW]],
];

test.each(ROWS)('%s', async (_, before, edit, expected) => {
  const report = await check({}, [synthesize({ ...before, ...edit }), '--base', synthesize(before)]);
  expect([outcomes(report), report.gaps]).toEqual([expected.toSorted(), []]);
});
