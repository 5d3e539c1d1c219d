import { guide, type KnownError, THEN_USE_IT } from '../known-error';

/** Something that the template or the group names is gone. */
export const MISSING = {
  'cached-template': {
    class: 'tool bug',
    matches: /InvalidLaunchTemplateName|with template name .*does not exist/i,
    onlyFor: 'CreateFleet',
    says: 'the launch template that the caller remembers has been deleted',
    repair:
      'Restart the caller, so that it creates the template again. For Karpenter, restart the leader and then upgrade it: in older releases a standby replica deletes templates that the leader still uses.',
    source: 'aws/karpenter-provider-aws#1964',
  },
  'image-pending': {
    class: 'busy',
    matches: /is pending, and cannot be run|Its current state is pending/i,
    says: 'its image or snapshot is not ready yet',
    repair: 'Wait until it is available, and have the pipeline wait for that before it updates the template.',
    source: guide('Auto Scaling', 'ts-as-ami'),
  },
  image: {
    class: 'gone',
    matches:
      /InvalidAMIID|AmiIdNotFound|(image id|AMI ?ID).*(not exist|not found|unavailable)|Not authorized for images?|is disabled, and cannot be run|must contain the parameter ImageId/i,
    says: 'its image is not available to this account',
    repair:
      'If the image was disabled, unshared or put in the Recycle Bin, bring it back. Otherwise set `ImageId` to an available image, and move the group to the new version. Have whatever cleans up images skip those that a template names.',
    source: guide('Auto Scaling', 'ts-as-ami'),
  },
  'key-pair': {
    class: 'gone',
    matches: /InvalidKeyPair|key ?pair.*(does not exist|not found|NotFound)/i,
    says: 'its key pair does not exist',
    repair: 'Import a key pair under that name, or change or remove `KeyName` and move the group to the new version.',
    source: guide('Auto Scaling', 'ts-as-instancelaunchfailure'),
  },
  'security-group': {
    class: 'gone',
    matches: /InvalidGroup\.|security ?group.*(does not exist|not found|NotFound)/i,
    says: 'a security group that it names does not exist',
    repair: `Name a security group that exists in the VPC of the group's subnets. One that was created again has a new id. ${THEN_USE_IT}`,
    source: guide('Auto Scaling', 'ts-as-instancelaunchfailure'),
  },
  profile: {
    class: 'gone',
    matches: /Invalid IAM Instance Profile|Instance ?Profile.*(does not exist|not found|NotFound)|IamNodeRoleNotFound/i,
    says: 'its instance profile or role does not exist',
    repair:
      "Create the instance profile and its role again under the same names, or name another in a new version. A node group's role cannot be changed, so without it the node group has to be replaced.",
    source: guide('EKS', 'troubleshooting'),
  },
  snapshot: {
    class: 'gone',
    matches: /snapshot.*(does not exist|not found|NotFound)/i,
    says: 'a snapshot that it names does not exist',
    repair: `Name a snapshot that exists in \`BlockDeviceMappings\`. ${THEN_USE_IT}`,
    source: guide('EC2', 'errors-overview'),
  },
  'load-balancer': {
    class: 'gone',
    matches: /target groups not found|Cannot find Load Balancer|no ACTIVE Load Balancer/i,
    says: 'a target group or load balancer that it is attached to is gone',
    repair: 'Detach the deleted target group or load balancer from the group.',
    source: guide('Auto Scaling', 'ts-as-loadbalancer'),
  },
  subnet: {
    class: 'gone',
    matches: /subnet.*(does not exist|not found|NotFound)|VpcIdNotFound/i,
    says: 'a subnet of it is gone',
    repair: "Give the group subnets that exist. A node group's subnets cannot be changed, so replace the node group.",
    source: guide('EKS', 'API_Issue'),
  },
  template: {
    class: 'gone',
    matches:
      /LaunchTemplate(Id|Name)?\.?(Version)?NotFound|launch template(?!\. ).*(does not exist|not found)|not find.*launch template/i,
    says: 'its launch template or version is gone',
    repair:
      'Point the group at a template and version that exist. A node group whose template is gone has to be replaced.',
    source: guide('EKS', 'troubleshooting'),
  },
} satisfies Record<string, KnownError>;
