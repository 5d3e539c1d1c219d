import { guide, type KnownError, THEN_USE_IT } from '../known-error';

/** A value in the template or the group is wrong, or does not fit another. */
export const SETTINGS = {
  'no-launch-source': {
    class: 'setting',
    matches: /must contain either LaunchTemplate,|Either a LaunchTemplateId or a LaunchTemplateName must/,
    says: 'the request names no launch template',
    repair: "Put the launch template back into the group's definition.",
    source: 'pulumi/pulumi-aws-native#1282',
  },
  'version-name': {
    class: 'setting',
    matches: /Invalid launch template version/i,
    says: 'the version is not a number, `$Latest` or `$Default`',
    repair: 'Correct the version. A shell or a template engine may have eaten or doubled its dollar sign.',
    source: '7Factor/terraform-aws-concourse#28',
  },
  'metadata-tags': {
    class: 'setting',
    matches: /is not a valid tag key/i,
    says: 'a tag key has a character that instance metadata does not allow',
    repair: `Turn off tags in instance metadata (\`MetadataOptions.InstanceMetadataTags\`), which forbid \`/\` and spaces in keys. Keep the tags: Kubernetes needs its own. ${THEN_USE_IT}`,
    source: 'terraform-aws-modules/terraform-aws-eks#1785',
  },
  'spot-tags': {
    class: 'setting',
    matches: /cannot specify tags for Spot instances? requests/i,
    says: 'the template tags Spot requests, but the instances are On-Demand',
    repair:
      'Remove the tag specification for `spot-instances-request` from the template. If a tool writes the template, upgrade it.',
    source: 'aws/karpenter-provider-aws#5850',
    isUnconfirmed: true,
  },
  'volume-size': {
    class: 'setting',
    matches: /smaller than\s+snapshot/i,
    says: 'a volume is smaller than its image or snapshot',
    repair: `Raise \`VolumeSize\` to at least what the message asks for. ${THEN_USE_IT}`,
    source: 'DNXLabs/terraform-aws-ecs#24',
  },
  'volume-option': {
    class: 'setting',
    matches:
      /(iops|throughput) (parameter )?is not supported for|Iops to volume size ratio|Throughput .*to iops ratio/i,
    says: "a volume's IOPS or throughput does not fit its type or size",
    repair: `Remove \`Iops\` or \`Throughput\` from that volume, even where it is 0, or choose a type and size that allow the value. ${THEN_USE_IT}`,
    source: 'boto/boto3#2353',
    isUnconfirmed: true,
  },
  'device-name': {
    class: 'setting',
    matches: /Invalid device name|parameter virtualName is invalid|not supported for instance-store AMIs/i,
    says: 'a block device mapping does not fit the image',
    repair: `Correct the \`DeviceName\` or \`VirtualName\` that the message names, so that it fits the image and clashes with none of its devices. ${THEN_USE_IT}`,
    source: guide('Auto Scaling', 'ts-as-instancelaunchfailure'),
  },
  'device-index': {
    class: 'setting',
    matches: /requires a (unique )?device index|device index must be zero/i,
    says: 'a network interface has no device index, or a wrong one',
    repair:
      "Write a new version in which each network interface has a `DeviceIndex` of its own, and the first has 0. Terraform's AWS provider 4.6.0 drops `device_index = 0`, so upgrade from that release first.",
    source: 'hashicorp/terraform-provider-aws#23766',
  },
  'interface-groups': {
    class: 'setting',
    matches: /security groups must be a part of it|Network interfaces and an instance-level security groups/i,
    says: 'the template has both a network interface and security groups outside it',
    repair: `Move the security groups onto the network interface, or remove the interface. ${THEN_USE_IT}`,
    source: 'hashicorp/terraform-provider-aws#4570',
  },
  'group-names': {
    class: 'setting',
    matches: /groupName cannot be used with the parameter subnet|parameter groupId is invalid/i,
    says: 'its security groups are not given by id',
    repair: `Give security groups by id, in \`SecurityGroupIds\`, and remove \`SecurityGroups\`, which takes names. ${THEN_USE_IT}`,
    source: 'alphagov/gsp#596',
  },
  'other-vpc': {
    class: 'setting',
    matches: /not linked to the VPCs|belong to different networks/i,
    says: 'its subnets and security groups are in different VPCs',
    repair: 'Use subnets and security groups of one VPC.',
    source: 'aws-samples/aws-genomics-workflows#129',
  },
  'spot-in-mixed-policy': {
    class: 'setting',
    matches: /set to request Spot Instances/i,
    says: 'the template asks for Spot, which a mixed instances policy or a warm pool does not allow',
    repair:
      "Remove `InstanceMarketOptions` from the template, and ask for Spot in the policy's `InstancesDistribution`.",
    source: 'kubernetes/kops#7066',
  },
  'user-data-size': {
    class: 'setting',
    matches: /User data is limited to/i,
    says: 'its user data is over 16 KB',
    repair:
      'Shorten the user data, for example by having it download the script. Gzip also works, except for EKS node groups and Batch, which need it unpacked.',
    source: 'braintrustdata/terraform-aws-braintrust-data-plane#301',
  },
  'user-data-encoding': {
    class: 'setting',
    matches: /Invalid BASE64 encoding of user data|InvalidUserData/i,
    says: 'its user data is not valid base64',
    repair: 'Encode the user data as base64, once. Launch templates do not do that for you.',
    source: guide('EC2', 'errors-overview'),
  },
  ena: {
    class: 'setting',
    matches: /\(ENA\) is required/i,
    says: 'its image lacks the network driver (ENA) that the instance type needs',
    repair: `Use an image with ENA support. ${THEN_USE_IT}`,
    source: 'rancher/os#2160',
  },
  architecture: {
    class: 'setting',
    matches: /architecture|not a valid instance type for requested amiType/i,
    says: "its instance type does not fit the image's architecture",
    repair: 'Choose an instance type and an image of the same architecture, both x86_64 or both arm64.',
    source: guide('Auto Scaling', 'ts-as-ami'),
  },
  'placement-group': {
    class: 'setting',
    matches: /Placement groups may not be used with/i,
    says: 'its instance type cannot be used in that placement group',
    repair: 'Choose another instance type, or remove the placement group.',
    source: guide('Auto Scaling', 'ts-as-instancelaunchfailure'),
  },
  unsupported: {
    class: 'setting',
    matches: /requested configuration is currently not supported|not supported for your requested configuration/i,
    says: 'an option does not fit its instance type, or the type is not offered there',
    repair:
      "Check that the instance type is offered in the group's Availability Zones, and that it supports the image's architecture, the tenancy and `EbsOptimized`. The message does not say which it is.",
    source: 'eksctl-io/eksctl#2547',
  },
  'instance-type': {
    class: 'setting',
    matches:
      /InstanceTypeDoesNotExist|instance type .*(not supported|is not valid)|Availability Zone is no longer supported/i,
    says: 'its instance type cannot be launched there',
    repair:
      "Choose an instance type that all of the group's Availability Zones offer, or remove the zones that lack it.",
    source: guide('Auto Scaling', 'ts-as-instancelaunchfailure'),
  },
  'auto-rollback': {
    class: 'setting',
    matches: /AutoRollback parameter cannot be set/i,
    says: 'the refresh asks for a rollback without saying what it changes',
    repair:
      'Give the refresh a `DesiredConfiguration` with a version number, or turn automatic rollback off. With Terraform, upgrade the AWS provider.',
    source: 'hashicorp/terraform-provider-aws#29830',
  },
  'lifecycle-hook': {
    class: 'setting',
    matches: /Lifecycle Action/i,
    says: 'a lifecycle hook abandons its new instances',
    repair:
      'Find out why the script or function behind that lifecycle hook does not complete it, or lengthen its heartbeat timeout if it is only slow.',
    source: guide('Auto Scaling', 'lifecycle-hooks'),
  },
} satisfies Record<string, KnownError>;
