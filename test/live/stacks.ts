/** Creates the run's CloudFormation stacks, and holds the templates of those that only support the checks. */
import { errorMessage } from '../../core/util/errors';
import type { Session } from './session';

/** In the order in which they can be deleted. */
export const STACKS = ['nodes', 'muter', 'audit', 'base'] as const;

/** CloudFormation rejected the template or could not create a resource. */
export class StackFailure extends Error {}

export async function findStack({ aws }: Session, StackName: string) {
  const answer = await aws.cloudformation.describeStacks({ StackName }).catch((error) => {
    if (!/does not exist/.test(errorMessage(error))) throw error;
  });
  return answer?.Stacks?.find(({ StackStatus }) => StackStatus !== 'DELETE_COMPLETE');
}

export const outputsOf = (stack): Record<string, string> =>
  Object.fromEntries((stack.Outputs ?? []).map(({ OutputKey, OutputValue }) => [OutputKey, OutputValue]));

/** Waits for the stack, and gives its outputs. CloudFormation passes the stack's tag on to its resources. */
export async function createStack(session: Session, kind: (typeof STACKS)[number], template: object, parameters = {}) {
  const { cloudformation } = session.aws;
  const StackName = `${session.name}-${kind}`;
  await cloudformation
    .createStack({
      StackName,
      TemplateBody: JSON.stringify(template),
      Parameters: Object.entries<string>(parameters).map(([key, value]) => ({
        ParameterKey: key,
        ParameterValue: value,
      })),
      Capabilities: ['CAPABILITY_NAMED_IAM'],
      Tags: [session.tag],
    })
    .catch((error) => {
      throw error.name === 'ValidationError' ? new StackFailure(error.message) : error;
    });
  const stack = await session.waitFor(`the stack ${StackName}`, 40, async () => {
    const found = await findStack(session, StackName);
    return found?.StackStatus !== 'CREATE_IN_PROGRESS' && found;
  });
  if (stack.StackStatus === 'CREATE_COMPLETE') return outputsOf(stack);

  const { StackEvents = [] } = await cloudformation.describeStackEvents({ StackName });
  const first = StackEvents.findLast(({ ResourceStatus }) => ResourceStatus === 'CREATE_FAILED');
  const reason = first ? `${first.LogicalResourceId}: ${first.ResourceStatusReason}` : stack.StackStatusReason;
  throw new StackFailure(`The stack ${StackName} is ${stack.StackStatus}. ${reason ?? ''}`);
}

const ref = (Ref: string) => ({ Ref });
const arnOf = (id: string) => ({ 'Fn::GetAtt': [id, 'Arn'] });
const resource = (type: string, Properties = {}, DependsOn?: string[]) => ({
  Type: `AWS::${type}`,
  Properties,
  DependsOn,
});
const managed = (name: string) => ({ 'Fn::Sub': `arn:\${AWS::Partition}:iam::aws:policy/${name}` });

const role = (Principal: object, ManagedPolicyArns: unknown[]) =>
  resource('IAM::Role', {
    AssumeRolePolicyDocument: {
      Version: '2012-10-17',
      Statement: [{ Effect: 'Allow', Principal, Action: 'sts:AssumeRole' }],
    },
    ManagedPolicyArns,
  });

const subnet = (index: number) =>
  resource('EC2::Subnet', {
    VpcId: ref('Vpc'),
    CidrBlock: `10.0.${index}.0/24`,
    AvailabilityZone: { 'Fn::Select': [index, { 'Fn::GetAZs': '' }] },
    MapPublicIpOnLaunch: true,
  });

/** The bucket for the function's code, and a network that has no route to the internet. */
export const baseStack = ({ name, region }: Session) => ({
  Resources: {
    Bucket: resource('S3::Bucket', { BucketName: `${name}-${region}` }),
    Vpc: resource('EC2::VPC', { CidrBlock: '10.0.0.0/16', EnableDnsHostnames: true }),
    Subnet0: subnet(0),
    Subnet1: subnet(1),
  },
  Outputs: Object.fromEntries(['Bucket', 'Vpc', 'Subnet0', 'Subnet1'].map((id) => [id, { Value: ref(id) }])),
});

/** A role that has only ltaudit's mute policy. */
export const muterStack = ({ account }: Session, policy: string) => ({
  Resources: { Role: role({ AWS: account }, [policy]) },
  Outputs: { RoleArn: { Value: arnOf('Role') } },
});

/** A node must reach EKS and its images. A public address costs less than a NAT gateway. */
const internetAccess = ({ Vpc: VpcId, Subnet0, Subnet1 }: Record<string, string>) => ({
  Gateway: resource('EC2::InternetGateway'),
  Attachment: resource('EC2::VPCGatewayAttachment', { VpcId, InternetGatewayId: ref('Gateway') }),
  Routes: resource('EC2::RouteTable', { VpcId }),
  Route: resource(
    'EC2::Route',
    { RouteTableId: ref('Routes'), DestinationCidrBlock: '0.0.0.0/0', GatewayId: ref('Gateway') },
    ['Attachment'],
  ),
  Routing0: resource('EC2::SubnetRouteTableAssociation', { SubnetId: Subnet0, RouteTableId: ref('Routes') }),
  Routing1: resource('EC2::SubnetRouteTableAssociation', { SubnetId: Subnet1, RouteTableId: ref('Routes') }),
});

/** A cluster, and a group of one node that uses version 1 of the template. Both have the run's name. */
export const nodesStack = ({ name }: Session, base: Record<string, string>, templateId: string) => ({
  Resources: {
    ...internetAccess(base),
    ClusterRole: role({ Service: 'eks.amazonaws.com' }, [managed('AmazonEKSClusterPolicy')]),
    NodeRole: role(
      { Service: 'ec2.amazonaws.com' },
      ['AmazonEKSWorkerNodePolicy', 'AmazonEKS_CNI_Policy', 'AmazonEC2ContainerRegistryReadOnly'].map(managed),
    ),
    Cluster: resource(
      'EKS::Cluster',
      {
        Name: name,
        RoleArn: arnOf('ClusterRole'),
        ResourcesVpcConfig: { SubnetIds: [base.Subnet0, base.Subnet1] },
      },
      ['Route', 'Routing0', 'Routing1'],
    ),
    Nodes: resource('EKS::Nodegroup', {
      ClusterName: ref('Cluster'),
      NodegroupName: name,
      NodeRole: arnOf('NodeRole'),
      Subnets: [base.Subnet0, base.Subnet1],
      LaunchTemplate: { Id: templateId, Version: '1' },
      ScalingConfig: { MinSize: 1, MaxSize: 1, DesiredSize: 1 },
    }),
  },
});
