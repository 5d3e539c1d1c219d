import type { Tool } from '../model/finding';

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
  kops: 'kops',
  rancher: 'Rancher',
  'image-builder': 'Image Builder',
  spinnaker: 'Spinnaker',
  batch: 'AWS Batch',
  beanstalk: 'Elastic Beanstalk',
  unknown: 'an unknown tool',
};

/** The first match wins. Crossplane and Pulumi embed Terraform's provider and carry its name, so they come first. */
const MARKERS: [Tool, RegExp][] = [
  ['crossplane', /\b(crossplane|upbound)-provider-aws\b/],
  ['pulumi', /\bpulumi(-aws|awsnative)?\//i],
  ['terraform', /\b(Terraform|OpenTofu|terraform-provider-aws)\//],
  ['cluster-api', /\baws\.cluster\.x-k8s\.io\b/],
  ['karpenter', /\bkarpenter\.sh\b/],
  ['ack', /\baws-controllers-k8s\b/],
  ['eksctl', /\beksctl\//],
  ['ansible', /\bAnsible\//],
  ['spinnaker', /\bspinnaker-user\//],
  ['cli', /\baws-cli\//],
];

/** An AWS service names itself in `invokedBy`, in the user agent, or in both. */
const SERVICES: [Tool, RegExp][] = [
  ['cloudformation', /^cloudformation\.amazonaws\.com/],
  ['image-builder', /^imagebuilder\.amazonaws\.com/],
  ['batch', /^batch\.amazonaws\.com/],
  ['beanstalk', /^elasticbeanstalk\.amazonaws\.com/],
];

const CONSOLE = /^(console(\.[\w-]+)?|signin)\.amazonaws\.com|^AWS Internal$/;
/** PowerShell's web client and SDKs inside a web view also open with `Mozilla/`. */
const BROWSER = /^\[?Mozilla\/(?!.*(PowerShell|aws-sdk-))/;

/** The tool behind a CloudTrail event, from its `userAgent` and `userIdentity.invokedBy`. */
export function toolFromAgent(userAgent: string | undefined, invokedBy?: string): Tool {
  const agent = userAgent ?? '';
  const marked =
    SERVICES.find(([, service]) => service.test(invokedBy ?? '') || service.test(agent)) ??
    MARKERS.find(([, marker]) => marker.test(agent));
  if (marked) return marked[0];

  // A service that calls on someone's behalf can show as "AWS Internal" too.
  if (invokedBy && !CONSOLE.test(invokedBy)) return 'unknown';
  return CONSOLE.test(agent) || BROWSER.test(agent) ? 'console' : 'unknown';
}

/** It runs all the time, and undoes any change that its own definition lacks. */
export const isController = (tool: Tool): boolean =>
  ['crossplane', 'cluster-api', 'karpenter', 'ack', 'rancher'].includes(tool);
