import { guide, type KnownError, THEN_USE_IT } from '../known-error';

/** Why EKS refuses a write to a node group, fails an update, or reports a health issue. */
export const EKS = {
  'id-and-name': {
    class: 'tool bug',
    matches: /Either provide launch template ID or launch template name/i,
    says: 'the request has both the id and the name of the template',
    repair:
      "Keep only one of the template's id and name in the node group's definition. If it has only one already, the tool adds the other: upgrade it.",
    source: 'eksctl-io/eksctl#3104',
  },
  'empty-label-update': {
    class: 'tool bug',
    matches: /addOrUpdate(Labels|Taints) or remove\w+ must not be empty/i,
    says: 'the request has an empty change of labels or taints',
    repair:
      'This is a bug in the tool, not in your definition: upgrade it. Until then, change a label in the same edit.',
    source: 'crossplane-contrib/provider-aws#975',
  },
  'empty-request': {
    class: 'tool bug',
    matches: /cannot specify an empty request/i,
    says: 'the request changes no setting',
    repair:
      "The tool sees a difference between your definition and a default that EKS filled in. Upgrade it, or spell out the node group's `updateConfig`.",
    source: 'kubernetes-sigs/cluster-api-provider-aws#3435',
    isUnconfirmed: true,
  },
  'max-unavailable': {
    class: 'setting',
    matches: /max-unavailable must be within/i,
    says: 'more nodes may be unavailable during an update than the node group can have',
    repair: "Lower `maxUnavailable` to the node group's maximum size or less, or give it as a percentage.",
    source: 'hashicorp/terraform-provider-aws#26535',
  },
  'custom-image-needs-template': {
    class: 'tool bug',
    matches: /Launch template details can.t be null/i,
    says: 'the update names no template, though the node group has a custom image',
    repair:
      'Update the node group to a template version that holds the new image, and leave out the Kubernetes version. With Cluster API, upgrade the AWS provider.',
    source: 'kubernetes-sigs/cluster-api-provider-aws#4327',
  },
  'custom-image-with-version': {
    class: 'setting',
    matches: /cannot specify the field \w+ when using custom AMIs/i,
    says: 'the request has a Kubernetes or release version, though the template has a custom image',
    repair:
      "Remove `version` and `releaseVersion` from the node group's definition, and upgrade nodes by changing the image in the template. If you set neither, the tool adds them: upgrade it.",
    source: 'eksctl-io/eksctl#5999',
  },
  'custom-image-type': {
    class: 'setting',
    matches: /AMI Type other than CUSTOM/i,
    says: 'the node group has an AMI type, though its template names an image',
    repair: 'Set the AMI type to `CUSTOM` or leave it out, or remove the image from the template.',
    source: 'rancher/eks-operator#185',
    isUnconfirmed: true,
  },
  'amazon-linux-2': {
    class: 'setting',
    matches: /only supported for kubernetes versions [\d.]+ or earlier/i,
    says: 'its AMI type does not support this Kubernetes version',
    repair: 'Move to an AL2023 or Bottlerocket AMI type. The type cannot be changed, so this takes a new node group.',
    source: 'aws/aws-cdk#37012',
  },
  'release-version': {
    class: 'setting',
    matches: /release version \S+ is (invalid|not valid)/i,
    says: 'its AMI release does not fit its Kubernetes version',
    repair:
      'Change the release version together with the Kubernetes version, to one that EKS offers for it, or stop pinning the release. Upgrade the control plane first.',
    source: 'terraform-aws-modules/terraform-aws-eks#907',
  },
  'disk-size': {
    class: 'setting',
    matches: /Disk size must be specified within the launch template/i,
    says: 'the node group has both a disk size and a template',
    repair: "Remove the disk size from the node group, and set the volume's size in the template.",
    source: 'pulumi/pulumi-eks#1228',
  },
  'remote-access': {
    class: 'setting',
    matches: /Remote access configuration cannot be specified/i,
    says: 'the node group has both remote access and a template',
    repair:
      'Remove remote access from the node group, and put the key pair and the SSH security group in the template.',
    source: 'terraform-aws-modules/terraform-aws-eks#2219',
  },
  'instance-type-twice': {
    class: 'setting',
    matches: /Cannot specify instance types in launch template and API/i,
    says: 'both the node group and its template name an instance type',
    repair: 'Name the instance type in only one of the two.',
    source: 'terraform-aws-modules/terraform-aws-eks#1386',
    isUnconfirmed: true,
  },
  'instance-type-moved': {
    class: 'setting',
    matches: /must continue to (not )?specify an instance type/i,
    says: 'the new version adds or drops the instance type',
    repair:
      'Whether the template holds the instance type is fixed when the node group is created. Undo that part of the edit, or replace the node group.',
    source: 'terraform-aws-modules/terraform-aws-eks#1514',
    isUnconfirmed: true,
  },
  // The guide lists these settings, but only the refusal of an instance profile has been seen in this wording.
  'set-by-eks': {
    class: 'setting',
    matches:
      /(should|must) not (specify|contain|include|have) (an? |any )?(IAM )?(instance profile|subnet|shutdown|hibernat)/i,
    says: 'the template has a setting that EKS reserves for itself',
    repair: `Remove the instance profile, subnet, shutdown behaviour and hibernation from the template. The role and the subnets belong on the node group. ${THEN_USE_IT}`,
    source: guide('EKS', 'launch-templates'),
  },
  'user-data': {
    class: 'setting',
    matches: /MIME|user.?data was not/i,
    says: "EKS cannot merge the template's user data with its own",
    repair: `Make the user data a MIME multipart document on Amazon Linux, or TOML on Bottlerocket, and do not gzip it. ${THEN_USE_IT}`,
    source: 'hashicorp/terraform-provider-aws#15007',
  },
  'mixed-update': {
    class: 'tool bug',
    matches: /cannot be combined with other updates/i,
    says: 'one update changes the version and something else',
    repair: 'Deploy in two steps: first the version, then the other changes, tags included.',
    source: 'aws/containers-roadmap#1258',
  },
  'desired-size': {
    class: 'setting',
    matches:
      /can.t be (greater|less) than (desired|max|min)|desiredSize is not valid|must be between the specified min size|Max bound, \d+, must be greater/i,
    says: 'the desired size is outside the minimum and maximum',
    repair:
      "First change the desired size so that it lies within the new limits, then apply again. Terraform's EKS module ignores edits of the desired size, so there change it with the AWS CLI or the console.",
    source: 'terraform-aws-modules/terraform-aws-eks#944',
  },
  'default-security-group': {
    class: 'permission',
    matches: /do not have access to a default security group/i,
    says: "the VPC's default security group belongs to another account",
    repair: `Name a security group of this account in the template. ${THEN_USE_IT}`,
    source: 'cloudposse/terraform-aws-eks-node-group#77',
  },
  'public-address': {
    class: 'setting',
    matches: /not automatically assign public IP/i,
    says: 'a public subnet of it gives instances no public address',
    repair: 'Turn on automatic public addresses for that subnet, or use private subnets that have a NAT gateway.',
    source: 'sassoftware/viya4-iac-aws#271',
  },
  'own-group': {
    class: 'gone',
    matches: /^AutoScalingGroupNotFound/,
    says: 'the Auto Scaling group that EKS made for it is gone',
    repair: 'Replace the node group, and delete node groups only through EKS.',
    source: guide('EKS', 'troubleshooting'),
  },
  'own-group-edited': {
    class: 'setting',
    matches: /^AutoScalingGroupInvalidConfiguration/,
    says: "someone changed EKS's Auto Scaling group directly",
    repair:
      "Change the Auto Scaling group back to the values that the message expects. To change a node group's subnets, replace it.",
    source: guide('EKS', 'API_Issue'),
    isUnconfirmed: true,
  },
  'cluster-access': {
    class: 'permission',
    matches: /^AccessDenied .*(aws-auth|eks:node-manager|worker nodes)/i,
    says: 'EKS or the nodes are not authorized in the cluster',
    repair:
      'Give the node role an access entry, or repair its entry in the `aws-auth` ConfigMap. Check that the `eks:node-manager` ClusterRole and its binding exist.',
    source: guide('EKS', 'troubleshooting'),
  },
  'cluster-unreachable': {
    class: 'setting',
    matches: /^ClusterUnreachable/,
    says: "EKS or the nodes cannot reach the cluster's API server",
    repair:
      "Check the cluster's endpoint access, the security groups and routes between nodes and control plane, and whether the API server is overloaded.",
    source: guide('EKS', 'troubleshooting'),
  },
  eviction: {
    class: 'setting',
    matches: /PodEviction|evict/i,
    says: 'its pods cannot be evicted',
    repair:
      'Find the pods that cannot be evicted with `kubectl get pdb -A`, and loosen their disruption budget or add replicas. A Deployment that tolerates every taint blocks the drain too. Then update again.',
    source: guide('EKS', 'managed-node-update-behavior'),
  },
  'never-ready': {
    class: 'setting',
    matches: /Unhealthy nodes/i,
    says: 'its nodes join the cluster but never become ready',
    repair:
      "Read a new node's conditions with `kubectl describe node`. Check that the VPC CNI, or another network add-on, is installed, runs on the node and has its IAM policy.",
    source: guide('EKS', 'troubleshooting'),
  },
} satisfies Record<string, KnownError>;
