import { guide, type KnownError } from '../known-error';

/** Something has run out. */
export const LIMITS = {
  'template-quota': {
    class: 'limit',
    matches: /LimitExceeded/,
    onlyFor: 'CreateLaunchTemplate',
    says: 'the region holds as many launch templates as it may',
    repair: 'Delete the templates that are no longer used, and stop whatever leaks them.',
    source: guide('EC2', 'launch-template-restrictions'),
  },
  'version-quota': {
    class: 'limit',
    matches: /LimitExceeded/,
    onlyFor: 'CreateLaunchTemplateVersion',
    says: 'the template holds as many versions as it may',
    repair: 'Delete old versions that nothing uses.',
    source: guide('EC2', 'launch-template-restrictions'),
  },
  addresses: {
    class: 'limit',
    matches: /free ?addresses|IpNotAvailable|Insufficient\w*(Cidr|Address)/i,
    says: 'its subnets have no free addresses',
    repair:
      'Free addresses in its subnets, or give it larger ones. On EKS, the spare addresses that the VPC CNI holds for pods are the usual cause.',
    source: 'PrairieLearn/PrairieLearn#3271',
  },
  'fleet-quota': {
    class: 'limit',
    matches: /quota for maximum Fleet Requests|MaxFleetCountExceeded/i,
    says: "the account's quota of fleet requests is used up",
    repair: 'Ask AWS Support to raise it. A new or blocked account gets this message even when it has few fleets.',
    source: 'runs-on/runs-on#88',
    isUnconfirmed: true,
  },
  'spot-price': {
    class: 'limit',
    matches: /SpotMaxPriceTooLow|Spot request price/i,
    says: 'Spot costs more than its maximum price',
    repair: "Remove the maximum price from the template or the group's mixed policy, or allow more instance types.",
    source: guide('Auto Scaling', 'ts-as-instancelaunchfailure'),
  },
  quota: {
    class: 'limit',
    matches:
      /are already running|current instance limit|quota allows for|reached your quota|Max ?spot ?instance ?count|more vCPU capacity|(Vcpu|Instance|Eni|Volume|Interface|Resource)Limit|exceeded your maximum \w+ storage/i,
    says: 'an AWS quota is used up',
    repair: 'Ask Service Quotas to raise the quota that the message names, or free up what is not needed.',
    source: guide('Auto Scaling', 'ts-as-instancelaunchfailure'),
  },
  'spread-group': {
    class: 'limit',
    matches: /limit of instances in this spread placement group/i,
    says: 'its spread placement group is full',
    repair: 'Use more Availability Zones, another placement group, or a partition placement group.',
    source: 'aws/karpenter-provider-aws, pkg/errors/errors.go',
    isUnconfirmed: true,
  },
  reservation: {
    class: 'capacity',
    matches: /sufficient compatible and available capacity|ReservationCapacityExceeded/i,
    says: 'the capacity reservation that it targets is used up',
    repair: 'Enlarge the reservation, or target a group of reservations, which falls back to On-Demand.',
    source: guide('Auto Scaling', 'ts-as-instancelaunchfailure'),
  },
  'capacity-block': {
    class: 'capacity',
    matches: /Capacity Block reservation .*not active yet/i,
    says: 'its Capacity Block has not started',
    repair: 'Schedule the scale-out for the time at which the block starts.',
    source: guide('Auto Scaling', 'ts-as-instancelaunchfailure'),
  },
  capacity: {
    class: 'capacity',
    matches: /not have sufficient|no Spot capacity|UnfulfillableCapacity|Insufficient ?\w*Capacity|CapacityExceeded/i,
    says: 'EC2 has no capacity of the kind that it asks for',
    repair: 'Allow more instance types and more Availability Zones, and for Spot, On-Demand capacity as well.',
    source: guide('Auto Scaling', 'ts-as-instancelaunchfailure'),
  },
  // Karpenter asks for many types at once, and tries others after this answer.
  'not-offered': {
    class: 'capacity',
    matches: /^(Client\.)?Unsupported /,
    onlyFor: 'CreateFleet',
    says: 'that instance type is not offered in that Availability Zone',
    repair: 'Allow more instance types and more Availability Zones.',
    source: 'aws/karpenter-provider-aws, pkg/errors/errors.go',
  },
  'account-validation': {
    class: 'busy',
    matches: /is being validated, and you will not|PendingVerification/i,
    says: 'AWS is still validating this account for the region',
    repair: 'Wait for the mail from AWS, which can take 4 hours. After that, ask AWS Support.',
    source: 'appvia/kore#585',
    isUnconfirmed: true,
  },
  'interface-in-use': {
    class: 'busy',
    matches: /Interface: \[.*\] in use|InvalidNetworkInterface\.InUse/i,
    says: 'the network interface that its template names is still attached to another instance',
    repair: 'Terminate the old instance first, or let each instance get an interface of its own.',
    source: 'terraform-aws-modules/terraform-aws-autoscaling#226',
    isUnconfirmed: true,
  },
} satisfies Record<string, KnownError>;
