/** What CloudFormation does about an edit of each property. Sources: its resource schemas and its `UpdatePolicy` reference. */
import { each, type FieldTable, NEW_SUBNETS, type Rule, type Treatment, unordered } from '../../../core/changes/edits';

const CONDITION: Treatment = {
  effect: 'may-roll',
  reason: 'A condition that turns false deletes its resource.',
};

const NAME: Treatment = { effect: 'replaces', gain: 'nothing', fix: 'Keep the name until there is a real change.' };

export const LAUNCH_TEMPLATE: FieldTable = {
  fields: {
    LaunchTemplateName: NAME,
    // Nobody has confirmed that an edit of only these, or of only a list's order, writes a version.
    ...each('VersionDescription TagSpecifications', { effect: 'may-write-version', gain: 'nothing' }),
    LaunchTemplateData: 'writes-version',
    ...each(
      `LaunchTemplateData.SecurityGroupIds LaunchTemplateData.SecurityGroups LaunchTemplateData.BlockDeviceMappings
      LaunchTemplateData.NetworkInterfaces LaunchTemplateData.TagSpecifications LaunchTemplateData.LicenseSpecifications`,
      unordered('writes-version', 'may-write-version'),
    ),
    Condition: 'ignored',
  },
  otherwise: 'may-write-version',
};

/** Writing out a default replaces the group like any other value. */
const CAPACITY_TYPE: Rule = (before, after) =>
  (before ?? 'ON_DEMAND') === (after ?? 'ON_DEMAND')
    ? { effect: 'replaces', gain: 'nothing', reason: 'ON_DEMAND is the default.' }
    : 'replaces';

/** The template and its version are judged as links. */
export const NODEGROUP: FieldTable = {
  fields: {
    ...each('AmiType ClusterName DiskSize InstanceTypes NodeRole RemoteAccess Subnets', 'replaces'),
    CapacityType: CAPACITY_TYPE,
    NodegroupName: NAME,
    ...each('Version ReleaseVersion', 'rolls'),
    ...each(
      'LaunchTemplate Labels Taints Tags ScalingConfig UpdateConfig NodeRepairConfig ForceUpdateEnabled WarmPoolConfig',
      'ignored',
    ),
    Condition: CONDITION,
  },
};

export const OTHER_TEMPLATE: Treatment = {
  effect: 'refused',
  reason: 'A node group cannot move to another launch template.',
  fix: 'Keep the current template. Or give the node group a new logical id and name, so that it is replaced.',
};

const SCALING_GROUP: FieldTable['fields'] = {
  AutoScalingGroupName: NAME,
  InstanceId: 'replaces',
  ...each('LaunchConfigurationName PlacementGroup', 'rolls'),
  ...each('AvailabilityZones AvailabilityZoneIds', unordered('carried')),
  ...each(
    `LaunchTemplate MixedInstancesPolicy.LaunchTemplate.LaunchTemplateSpecification MinSize MaxSize DesiredCapacity
    DesiredCapacityType Cooldown DefaultInstanceWarmup HealthCheckGracePeriod HealthCheckType LoadBalancerNames
    TargetGroupARNs TrafficSources LifecycleHookSpecificationList MetricsCollection NotificationConfiguration
    NotificationConfigurations NewInstancesProtectedFromScaleIn TerminationPolicies ServiceLinkedRoleARN Tags Context
    CapacityRebalance InstanceMaintenancePolicy InstanceLifecyclePolicy AvailabilityZoneImpairmentPolicy
    AvailabilityZoneDistribution SkipZonalShiftValidation DeletionProtection`,
    'ignored',
  ),
  Condition: CONDITION,
};

const UNCONFIRMED_MIX: Treatment = {
  effect: 'may-roll',
  reason: 'CloudFormation does not document whether that edit starts its update policy.',
};

/** By the group's `UpdatePolicy`. */
export const SCALING_GROUP_TABLES = {
  none: {
    fields: { ...SCALING_GROUP, MixedInstancesPolicy: 'rolls', VPCZoneIdentifier: NEW_SUBNETS },
  },
  rolling: {
    fields: { ...SCALING_GROUP, MixedInstancesPolicy: UNCONFIRMED_MIX, VPCZoneIdentifier: unordered('rolls') },
  },
  refresh: {
    fields: {
      ...SCALING_GROUP,
      MixedInstancesPolicy: 'rolls',
      ...each('VPCZoneIdentifier AvailabilityZones AvailabilityZoneIds', unordered('rolls')),
    },
  },
} satisfies Record<string, FieldTable>;

/** The properties that replace the other resources which templates and groups commonly refer to. */
export const REPLACED_BY = new Map(
  Object.entries({
    'AWS::EC2::SecurityGroup': 'GroupDescription GroupName VpcId',
    'AWS::EC2::Subnet': 'AvailabilityZone AvailabilityZoneId CidrBlock VpcId',
    'AWS::EC2::VPC': 'CidrBlock',
    'AWS::EC2::KeyPair': 'KeyName KeyType PublicKeyMaterial',
    'AWS::EC2::PlacementGroup': 'Strategy PartitionCount SpreadLevel',
    'AWS::EKS::Cluster': 'Name RoleArn',
    'AWS::IAM::InstanceProfile': 'InstanceProfileName Path',
    'AWS::IAM::Role': 'RoleName Path',
  }).map(([type, names]) => [type, names.split(' ')]),
);
