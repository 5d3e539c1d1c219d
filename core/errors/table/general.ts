import { guide, type KnownError } from '../known-error';

/** Matches for when the message is in no other row: they name only the area to look at. */
export const GENERAL = {
  'other-limit': {
    class: 'limit',
    matches: /^\S*(LimitExceeded|QuotaExceeded)|\bquota\b/i,
    says: 'a quota or limit is reached',
    repair:
      'Ask Service Quotas or AWS Support to raise the limit that the message names, or free up what is not needed.',
    source: guide('EC2', 'errors-overview'),
  },
  'other-subnet': {
    class: 'setting',
    matches: /subnet/i,
    onlyFor: 'launch',
    says: 'a subnet of it does not fit',
    repair:
      "Give the group's subnets the settings that the message names. A node group cannot be moved to other subnets.",
    source: guide('EKS', 'API_Issue'),
  },
  'never-joins': {
    class: 'setting',
    matches: /NodeCreationFailure|failed to join|not joining/i,
    says: 'its instances start but never join the cluster',
    repair:
      "Read a failed instance's console output and kubelet log. Check that its user data runs the bootstrap for this cluster, that its subnets and security groups reach the cluster's endpoint and ECR, and that the node role has an access entry.",
    source: guide('EKS', 'troubleshooting'),
  },
  'invalid-template': {
    class: 'setting',
    matches: /valid fully-formed launch template/i,
    says: 'EC2 would refuse to launch from the template',
    repair:
      "Correct what the second half of AWS's message names. `aws ec2 run-instances` with `--dry-run` and that template version gives the same error and launches nothing.",
    source: guide('Auto Scaling', 'ts-as-launch-template'),
  },
} satisfies Record<string, KnownError>;
