/** The API actions that are looked up. CloudTrail filters on one name at a time, so each costs a call. */

/** The ones that explain the most come first. */
export const WRITES = [
  'CreateLaunchTemplateVersion',
  'UpdateNodegroupVersion',
  'CreateAutoScalingGroup',
  'UpdateNodegroupConfig',
  'UpdateAutoScalingGroup',
  'StartInstanceRefresh',
  'CreateLaunchTemplate',
  'ModifyLaunchTemplate',
  'CreateNodegroup',
  'DeleteLaunchTemplateVersions',
  'DeleteLaunchTemplate',
  'DeleteNodegroup',
  'DeleteAutoScalingGroup',
];

/** These change a group's other settings. They are rare, and matter only when they are refused. */
export const RARE_WRITES = [
  'PutScalingPolicy',
  'PutScheduledUpdateGroupAction',
  'PutLifecycleHook',
  'PutWarmPool',
  'AttachLoadBalancerTargetGroups',
  'AttachTrafficSources',
];

/** Karpenter makes this call for every node that it tries to launch, so it is only sampled. */
export const CREATE_FLEET = 'CreateFleet';

/** These are far too many to read, and matter only when they are throttled. */
export const READS = [
  'DescribeLaunchTemplateVersions',
  'DescribeLaunchTemplates',
  'DescribeAutoScalingGroups',
  'DescribeNodegroup',
  'DescribeUpdate',
  'ListUpdates',
];

export const ALL_ACTIONS = [...WRITES, CREATE_FLEET, ...RARE_WRITES, ...READS];
