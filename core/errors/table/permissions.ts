import { guide, type KnownError } from '../known-error';

/** The caller, or Auto Scaling on its behalf, is not allowed to do something. */
export const PERMISSIONS = {
  kms: {
    class: 'permission',
    matches: /KMS|Client\.InternalError|Client error on launch/,
    says: 'the KMS key of a volume cannot be used',
    repair:
      "Check that the volume's KMS key is enabled, and that its key policy lets the launching role use it and create grants. For a group that role is AWSServiceRoleForAutoScaling. A key of another account also needs a grant for that role.",
    source: guide('Auto Scaling', 'ts-as-instancelaunchfailure'),
  },
  'opt-in': {
    class: 'permission',
    matches: /OptInRequired|AWS Marketplace|accept terms and subscribe/i,
    says: 'the account has not subscribed to its image',
    repair: "Accept the image's terms in AWS Marketplace, in this account.",
    source: 'F5Networks/f5-aws-cloudformation#45',
  },
  'spot-role': {
    class: 'permission',
    matches: /ServiceLinkedRoleCreationNotPermitted|create the service-linked role for EC2 Spot/i,
    says: 'the account has no service-linked role for Spot yet',
    repair:
      'Create the role AWSServiceRoleForEC2Spot once for the account: it is the service-linked role of spot.amazonaws.com.',
    source: 'chialab/aws-autoscaling-gitlab-runner#7',
  },
  'service-role': {
    class: 'permission',
    matches: /Failed to create service linked role/i,
    says: 'the caller may not create the service-linked role',
    repair: 'Allow the caller `iam:CreateServiceLinkedRole`, or create the role for it once.',
    source: 'XenitAB/terraform-modules#396',
  },
  'assume-role': {
    class: 'permission',
    matches: /Access denied when attempting to assume role/i,
    says: 'Auto Scaling cannot use its service-linked role',
    repair:
      "Check that the group's service-linked role exists. A role that was just created takes a few minutes to work.",
    source: 'hashicorp/terraform-provider-aws#7646',
    isUnconfirmed: true,
  },
  'template-denied': {
    class: 'permission',
    matches: /not authorized to use launch template/i,
    says: 'the caller may not launch from this template',
    repair:
      "Allow the caller `ec2:RunInstances`, `ec2:CreateTags`, and `iam:PassRole` for the instance profile's role. Check too that the image is shared with this account, and that no service control policy demands tags which the template lacks.",
    source: guide('Auto Scaling', 'ts-as-launch-template'),
  },
  denied: {
    class: 'permission',
    matches:
      /not authorized to perform|UnauthorizedOperation|^\S*AccessDenied(Exception)? (?!.*Not authorized for image)/i,
    says: 'a policy forbids it',
    repair:
      "AWS's message names the action and the policy, often a service control policy. If it is encoded, `aws sts decode-authorization-message` decodes it. Then allow the action, or meet the policy's conditions, such as required tags or IMDSv2. If the caller should not make this call, stop it.",
    source: 'aws/karpenter-provider-aws#2519',
  },
  'free-tier': {
    class: 'permission',
    matches: /not eligible for Free Tier/i,
    says: "the account's free plan does not allow this instance type",
    repair: 'Choose an instance type that is eligible for the Free Tier, or move the account to a paid plan.',
    source: 'aws/karpenter-provider-aws#9004',
  },
} satisfies Record<string, KnownError>;
