import { guide, type KnownError } from '../known-error';

/** Why a Batch compute environment is INVALID. */
export const BATCH = {
  'batch-never-joins': {
    class: 'setting',
    matches: /INVALIDATED and scaled down/i,
    says: 'none of its instances joined the cluster',
    repair:
      "Check that its subnets can reach ECS or EKS, that its instance role has the permissions to join, and that the template's image and user data start the agent or kubelet. Then update the environment.",
    source: guide('Batch', 'troubleshooting'),
  },
  'batch-user-data': {
    class: 'setting',
    matches: /UserData is not MIME/i,
    says: "its template's user data is not a MIME multipart document",
    repair:
      "Wrap the template's user data in a MIME multipart document, not gzipped and with no blank line before it. Then update the environment to that version.",
    source: 'aws/aws-cdk#6427',
  },
  'batch-service-role': {
    class: 'permission',
    matches: /CLIENT_ERROR.*sts:AssumeRole/,
    says: 'Batch cannot assume its service role',
    repair:
      'Update the environment with the full ARN of its service role, path included, and check that the role exists and trusts batch.amazonaws.com.',
    source: guide('Batch', 'troubleshooting'),
  },
  'batch-fleet-role': {
    class: 'setting',
    matches: /IamFleetRole is invalid/i,
    says: 'its Spot Fleet role is wrong',
    repair: 'Give `spotIamFleetRole` the full ARN of the role, path included.',
    source: guide('Batch', 'troubleshooting'),
  },
  'batch-instance-role': {
    class: 'setting',
    matches: /Invalid IamInstanceProfile/,
    says: 'its `instanceRole` is not an instance profile',
    repair: 'Set `instanceRole` to the ARN of an instance profile, not of a role.',
    source: 'Netflix/metaflow-tools#9',
  },
  'batch-namespace': {
    class: 'permission',
    matches: /Unable to validate Kubernetes Namespace/i,
    says: 'Batch cannot reach its Kubernetes namespace',
    repair:
      "Check that the namespace exists, and that `aws-auth` or an access entry, and RBAC, let Batch's service-linked role use it.",
    source: guide('Batch', 'troubleshooting'),
  },
  'batch-cluster-version': {
    class: 'setting',
    matches: /EKS Cluster version .* is unsupported/i,
    says: "Batch does not support its cluster's Kubernetes version",
    repair: 'Delete the environment, and create it again on a cluster whose version Batch supports.',
    source: guide('Batch', 'troubleshooting'),
  },
  'batch-security-groups': {
    class: 'setting',
    matches: /Security Groups or Network Interfaces .* exclusively/i,
    says: "both the environment and its template's network interfaces name security groups",
    repair: 'Name the security groups in only one of the two.',
    source: 'aws/aws-cdk#21577',
  },
} satisfies Record<string, KnownError>;
