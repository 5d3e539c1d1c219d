import { guide, type KnownError } from '../known-error';

/** Answers that any API call can get, whatever it asks for. */
export const ANY_CALL = {
  throttled: {
    class: 'throttled',
    matches:
      /^\S*(RequestLimitExceeded|Throttl|TooManyRequests|RateLimitExceeded)|rate exceeded|request limit|too many requests/i,
    says: 'AWS is throttling the calls',
    repair: 'Have the caller retry with backoff and call less often, or ask AWS Support to raise the rate limit.',
    source: guide('EC2', 'errors-overview'),
  },
  'dry-run': {
    class: 'dry run',
    matches: /^\S*DryRun/,
    says: 'the call was only a dry run',
    repair: 'Nothing needs to change.',
    source: guide('EC2', 'errors-overview'),
  },
  // Not `Client.InternalError`, which is about a KMS key.
  'aws-fault': {
    class: 'aws fault',
    matches:
      /^(Server\.)?(InternalError|InternalFailure|(Service)?Unavailable(Exception)?|ServerException) (?!.*Client\.InternalError)/,
    says: 'AWS had an internal error',
    repair:
      'The fault is at AWS, and the caller has nothing to change. Check AWS Health for this region, and open a support case if it shows nothing.',
    source: guide('EC2', 'errors-overview'),
  },
  'no-change': {
    class: 'no change',
    matches: /No changes needed|No updates (are )?to be performed|already at the desired configuration/i,
    says: 'the request changes nothing',
    repair:
      'Have the caller compare with the current settings before it sends an update, which may take a newer release of it.',
    source: 'aws-quickstart/quickstart-amazon-eks-cluster-resource-provider#38',
    isUnconfirmed: true,
  },
  'pending-delete': {
    class: 'busy',
    matches: /already exists and is pending delete/i,
    says: 'the old group with this name is still being deleted',
    repair: 'Wait until the old group is gone, or give the new one another name.',
    source: 'hashicorp/terraform#1105',
  },
  'already-exists': {
    class: 'already exists',
    matches: /^\S*AlreadyExists|already exists|name already in use/i,
    says: 'something with this name already exists',
    repair:
      'The caller does not know about the existing resource. Import it, or choose another name. If this is a replacement, let the tool generate names, or delete the old one first.',
    source: 'terraform-aws-modules/terraform-aws-eks#1191',
  },
  'not-active': {
    class: 'busy',
    matches: /not in Active State/i,
    says: 'the node group is not active',
    repair:
      "Check the node group's status. If it is being updated, wait. CREATE_FAILED never clears: delete the node group and create it again.",
    source: 'aws/containers-roadmap#2204',
    isUnconfirmed: true,
  },
  busy: {
    class: 'busy',
    matches: /^\S*(InProgress|ResourceInUse|ResourceContention)/,
    says: 'another change is still in progress',
    repair: 'Have the caller wait until the other change has ended. If it never ends, find out why, or cancel it.',
    source: guide('Auto Scaling', 'API_StartInstanceRefresh'),
  },
  'client-token': {
    class: 'tool bug',
    matches: /IdempotentParameterMismatch/,
    says: 'the caller reused a client token for a different request',
    repair: 'Upgrade the caller, or have it make a new client token for each request.',
    source: guide('EC2', 'errors-overview'),
  },
} satisfies Record<string, KnownError>;
