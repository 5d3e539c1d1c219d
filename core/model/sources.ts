/** The kinds of input that rules depend on. Messages, saved input and the deployed role all follow from this table. */

interface SourceDescription {
  /** What messages call its records. */
  noun: string;
  /** The top-level keys under which saved input holds it. */
  savedKeys: readonly string[];
  /** The IAM actions that reading it takes. */
  actions: readonly string[];
  /** The source whose resources it is asked for by name. */
  parent?: string;
}

export const SOURCES = {
  templates: { noun: 'launch templates', savedKeys: ['LaunchTemplates'], actions: ['ec2:DescribeLaunchTemplates'] },
  versions: {
    noun: 'template versions',
    savedKeys: ['LaunchTemplateVersions'],
    actions: ['ec2:DescribeLaunchTemplateVersions'],
  },
  nodegroups: {
    noun: 'node groups',
    savedKeys: ['Nodegroups', 'nodegroup'],
    actions: ['eks:ListClusters', 'eks:ListNodegroups', 'eks:DescribeNodegroup'],
  },
  updates: {
    noun: 'node group updates',
    savedKeys: ['Nodegroups', 'update'],
    actions: ['eks:ListUpdates', 'eks:DescribeUpdate'],
    parent: 'nodegroups',
  },
  groups: {
    noun: 'Auto Scaling groups',
    savedKeys: ['AutoScalingGroups'],
    actions: ['autoscaling:DescribeAutoScalingGroups'],
  },
  refreshes: {
    noun: 'instance refreshes',
    savedKeys: ['InstanceRefreshes'],
    actions: ['autoscaling:DescribeInstanceRefreshes'],
    parent: 'groups',
  },
  activities: {
    noun: 'scaling activities',
    savedKeys: ['Activities'],
    actions: ['autoscaling:DescribeScalingActivities'],
    parent: 'groups',
  },
  fleets: { noun: 'EC2 fleets', savedKeys: ['Fleets'], actions: ['ec2:DescribeFleets'] },
  spotFleets: {
    noun: 'Spot fleets',
    savedKeys: ['SpotFleetRequestConfigs'],
    actions: ['ec2:DescribeSpotFleetRequests'],
  },
  computeEnvironments: {
    noun: 'Batch compute environments',
    savedKeys: ['computeEnvironments'],
    actions: ['batch:DescribeComputeEnvironments'],
  },
  instances: { noun: 'tags of EC2 instances', savedKeys: ['Tags'], actions: ['ec2:DescribeTags'] },
  images: { noun: 'images', savedKeys: ['Images'], actions: ['ec2:DescribeImages'] },
  keyPairs: { noun: 'key pairs', savedKeys: ['KeyPairs'], actions: ['ec2:DescribeKeyPairs'] },
  securityGroups: { noun: 'security groups', savedKeys: ['SecurityGroups'], actions: ['ec2:DescribeSecurityGroups'] },
  events: { noun: 'CloudTrail events', savedKeys: ['Events'], actions: ['cloudtrail:LookupEvents'] },
} as const satisfies Record<string, SourceDescription>;

export type Source = keyof typeof SOURCES;

export const SOURCE_NAMES = Object.keys(SOURCES) as Source[];

/** Only `prune` needs the instances, so a scan does not read them and the deployed role may not. */
export const SCANNED_SOURCES = SOURCE_NAMES.filter((source) => source !== 'instances');

/** Every rule but a few needs the templates and their versions, so those are always read. */
export const SKIPPABLE_SOURCES = SCANNED_SOURCES.filter((source) => source !== 'templates' && source !== 'versions');

/** Whether the `skipSources` setting leaves this source out, by naming it or its parent. */
export function isSkipped(source: Source, skipSources: readonly string[]): boolean {
  const { parent = source }: SourceDescription = SOURCES[source];
  return skipSources.includes(source) || skipSources.includes(parent);
}
