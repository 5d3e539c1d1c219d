/** What AWS's words for a failed launch or update point to, and what repairs that. */
import type { Failure } from '../model/inventory';

interface Diagnosis {
  /** Matched against the error's code and message. AWS cuts messages short, so these are fragments. */
  signs: RegExp;
  /** Ends the sentence "It cannot launch instances: …". */
  says: string;
  repair: string;
  /** Something has run out, so launches may work again with no change. */
  isShortage?: true;
}

const NEW_VERSION = 'and move the group to that version.';

/** The first match wins, so the particular causes come before those that a general code also names. */
const DIAGNOSES = {
  kms: {
    signs: /KMS|Client\.InternalError|Client error on launch/i,
    says: 'the KMS key of a volume cannot be used',
    repair:
      "Check that the volume's KMS key is enabled, and that its key policy lets the role AWSServiceRoleForAutoScaling use it and create grants. A key of another account also needs a grant for that role.",
  },
  image: {
    signs:
      /image id|AMI ?ID|Not authorized for images?|is disabled, and cannot be run|must contain the parameter ImageId/i,
    says: 'its image is not available to this account',
    repair: `If the image was disabled, unshared or put in the Recycle Bin, bring it back. Otherwise write a version with an available \`ImageId\`, ${NEW_VERSION} Have whatever cleans up images skip those that a template names.`,
  },
  'key-pair': {
    signs: /key ?pair/i,
    says: 'its key pair does not exist',
    repair: `Import a key pair under that name, or write a version with another \`KeyName\` or none, ${NEW_VERSION}`,
  },
  'security-group': {
    signs: /security ?group|InvalidGroup\./i,
    says: 'a security group that it names cannot be used',
    repair: `Write a version that names a security group which exists in the VPC of its subnets, ${NEW_VERSION} A security group that is made again has a new id.`,
  },
  profile: {
    signs: /Instance ?Profile|IamNodeRoleNotFound/i,
    says: 'its instance profile or role does not exist',
    repair:
      "Create the instance profile and its role again under the same names, or name another in a new version. A node group's role cannot be changed, so without it the node group has to be replaced.",
  },
  'volume-size': {
    signs: /smaller than snapshot/i,
    says: 'a volume is smaller than its image or snapshot',
    repair: `Write a version whose \`VolumeSize\` is at least what the message asks for, ${NEW_VERSION}`,
  },
  snapshot: {
    signs: /snapshot/i,
    says: 'a snapshot that it names cannot be used',
    repair: `Write a version whose \`BlockDeviceMappings\` name a snapshot that exists, ${NEW_VERSION}`,
  },
  'user-data': {
    signs: /MIME|user.?data/i,
    says: 'its user data is refused',
    repair:
      "Give the template's user data the form that EKS merges with its own: a MIME multipart document on Amazon Linux, or TOML on Bottlerocket, and not gzipped. Then update to that version.",
  },
  addresses: {
    signs: /free ?addresses|IpNotAvailable/i,
    says: 'its subnets have no free addresses',
    repair:
      'Free addresses in its subnets, or give it larger ones. On EKS, the spare addresses that the VPC CNI holds for pods are the usual cause.',
    isShortage: true,
  },
  quota: {
    signs:
      /are already running|quota allows for|Max ?spot ?instance ?count|VcpuLimit|more vCPU capacity|InstanceLimit|EniLimit|VolumeLimit/i,
    says: 'an EC2 quota is used up',
    repair: 'Ask Service Quotas to raise the quota that the message names, or stop instances that are not needed.',
    isShortage: true,
  },
  'spot-price': {
    signs: /SpotMaxPriceTooLow|Spot request price/i,
    says: 'Spot costs more than its maximum price',
    repair: "Remove the maximum price from the template or the group's mixed policy, or allow more instance types.",
    isShortage: true,
  },
  capacity: {
    signs: /not have sufficient|no Spot capacity|UnfulfillableCapacity|Insufficient\w*Capacity|CapacityExceeded/i,
    says: 'EC2 has no capacity of the kind that it asks for',
    repair: 'Allow more instance types and more Availability Zones, and for Spot, On-Demand capacity as well.',
    isShortage: true,
  },
  subnet: {
    signs: /subnet|VpcIdNotFound/i,
    says: 'a subnet of it is gone or does not fit',
    repair:
      "Give the group subnets that exist and have the settings that the message names. A node group's subnets cannot be changed, so replace the node group if one is gone.",
  },
  'instance-type': {
    signs: /InstanceTypeDoesNotExist|instance type .*not supported|architecture/i,
    says: 'its instance type cannot be launched there',
    repair: "Choose an instance type that its Availability Zones offer and that fits the image's architecture.",
  },
  template: {
    signs:
      /LaunchTemplate(Id|Name)?\.?(Version)?NotFound|launch template.*(does not exist|not found)|not find.*launch template/i,
    says: 'its launch template or version is gone',
    repair:
      'Point the group at a template and version that exist. A node group whose template is gone has to be replaced.',
  },
  'own-group': {
    signs: /AutoScalingGroupNotFound/,
    says: 'the Auto Scaling group that EKS kept for it is gone',
    repair: 'Replace the node group, and delete node groups only through EKS.',
  },
  'opt-in': {
    signs: /OptInRequired|AWS Marketplace/i,
    says: 'the account has not subscribed to its image',
    repair: "Accept the image's terms in AWS Marketplace, in this account.",
  },
  denied: {
    signs: /not authorized to perform|UnauthorizedOperation/i,
    says: 'a policy forbids the launch',
    repair:
      "Have `aws sts decode-authorization-message` or CloudTrail's RunInstances event name the policy, often a service control policy. Write a version that meets its conditions, such as tags or IMDSv2.",
  },
  'lifecycle-hook': {
    signs: /Lifecycle Action/i,
    says: 'a lifecycle hook abandons its new instances',
    repair:
      'Find out why the script or function behind that lifecycle hook does not complete it, or lengthen its heartbeat timeout if it is only slow.',
  },
  eviction: {
    signs: /PodEviction|evict/i,
    says: 'its pods cannot be evicted',
    repair:
      'Find the pods that cannot be evicted with `kubectl get pdb -A`, and loosen their disruption budget or add replicas. Then update again.',
  },
  'never-ready': {
    signs: /Unhealthy nodes/i,
    says: 'its nodes join the cluster but never become ready',
    repair:
      "Read a new node's conditions with `kubectl describe node`. Check that the VPC CNI, or another network add-on, is installed, runs on it and has its IAM policy.",
  },
  'never-joins': {
    signs: /NodeCreationFailure|failed to join|not joining/i,
    says: 'its instances start but never join the cluster',
    repair:
      "Read a failed instance's console output and kubelet log. Check that its user data runs the bootstrap for this cluster, that its subnets and security groups reach the cluster's endpoint and ECR, and that the node role has an access entry.",
  },
} satisfies Record<string, Diagnosis>;

export type FailureKind = keyof typeof DIAGNOSES;

export const diagnosis = (kind: FailureKind): Diagnosis => DIAGNOSES[kind];

/** Undefined when AWS's words point to no known cause. Quoted names are users' text, and are not searched. */
export function diagnose({ code, message }: Partial<Failure>): (Diagnosis & { kind: FailureKind }) | undefined {
  const words = `${code ?? ''} ${message?.replace(/(?<!\w)(['"])[^'"]*\1/g, '') ?? ''}`;
  const kind = (Object.keys(DIAGNOSES) as FailureKind[]).find((name) => DIAGNOSES[name].signs.test(words));
  return kind && { kind, ...DIAGNOSES[kind] };
}

export const FIND_THE_BLOCKER =
  'Either the new instances do not pass their health checks, or old ones are protected from scale-in or in standby.';

/** For an instance refresh that hangs or has failed, by its status reason. */
export function repairRefresh(reason = ''): string {
  if (/standby|protect/i.test(reason))
    return 'Take the old instances out of standby and remove their scale-in protection, or have the refresh replace or ignore such instances.';
  if (/alarm/i.test(reason))
    return 'Find out what set that alarm off on the new instances, and mend it in the template.';
  const cause = diagnose({ message: reason });
  if (cause) return cause.repair;
  return /health/i.test(reason)
    ? "Read a new instance's console output and its load balancer's health check, and mend the template, or lengthen the grace period if it only starts slowly."
    : FIND_THE_BLOCKER;
}

export const awsSays = (message: string | undefined): string | undefined => message && `AWS says: "${message}"`;

/** Not `Client.InternalError`, which is about a KMS key, nor a lack of capacity or a throttle, which are also 5xx. */
export const isAwsFault = ({ code }: Failure): boolean =>
  /^(Server\.)?(InternalError|InternalFailure|(Service)?Unavailable(Exception)?|ServerException)$/.test(code);
