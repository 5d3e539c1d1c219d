import type { Tool } from '../findings/finding';

/** Names as they read in the middle of a sentence. */
export const TOOL_NAMES: Record<Tool, string> = {
  crossplane: 'Crossplane',
  terraform: 'Terraform',
  pulumi: 'Pulumi',
  cloudformation: 'CloudFormation',
  'cluster-api': 'Cluster API',
  karpenter: 'Karpenter',
  ack: 'ACK',
  eksctl: 'eksctl',
  ansible: 'Ansible',
  console: 'the AWS console',
  cli: 'the AWS CLI',
  unknown: 'an unknown tool',
};

/** The first match wins, so a tool comes before any tool whose string it carries. */
const MARKERS: [Tool, RegExp][] = [
  ['crossplane', /\b(crossplane|upbound)-provider-aws\//i],
  ['pulumi', /\bpulumi(-aws|awsnative)?\//i],
  ['terraform', /\b(terraform|opentofu|terraform-provider-aws(cc)?)\//i],
  ['cloudformation', /^cloudformation\.amazonaws\.com/],
  ['cluster-api', /\baws\.cluster\.x-k8s\.io\b/],
  ['karpenter', /\bkarpenter\.sh\b/],
  ['ack', /\baws-controllers?-k8s\//],
  ['eksctl', /\beksctl\//],
  ['ansible', /\bansible\//i],
  ['cli', /\baws-cli\//],
  ['console', /^(console(\.[\w-]+)?|signin)\.amazonaws\.com|^AWS Internal$|^Mozilla\//],
];

const marked = (text: string): Tool | undefined => MARKERS.find(([, marker]) => marker.test(text))?.[0];

/** The tool behind a CloudTrail event, from its `userAgent` and `userIdentity.invokedBy`. */
export function toolOf(userAgent: string | undefined, invokedBy?: string): Tool {
  return marked(invokedBy ?? '') ?? marked(userAgent ?? '') ?? 'unknown';
}
