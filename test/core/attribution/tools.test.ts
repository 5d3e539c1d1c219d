import { TOOL_NAMES, toolFromAgent } from '../../../core/attribution/tools';
import type { Tool } from '../../../core/model/finding';

const GO = 'aws-sdk-go-v2/1.36.3 ua/2.1 os/linux lang/go#1.24.2 md/GOOS#linux md/GOARCH#amd64 api/ec2#1.211.0';
const BOTO = 'Boto3/1.35.54 md/Botocore#1.35.54 ua/2.0 os/linux#6.8.0 lang/python#3.12.3 Botocore/1.35.54';
const TERRAFORM = `APN/1.0 HashiCorp/1.0 Terraform/1.9.5 (+https://www.terraform.io) terraform-provider-aws/5.70.0 ${GO}`;
const CHROME = 'Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36';

const AGENTS: [Tool, string][] = [
  ['crossplane', `${TERRAFORM} crossplane-provider-aws/v1.15.0 upbound-provider-aws/v1.15.0`],
  ['crossplane', `${TERRAFORM} upbound-provider-aws/v0.40.0`],
  ['crossplane', `${GO} crossplane-provider-aws/v0.52.0`],
  ['terraform', TERRAFORM],
  ['terraform', `[${TERRAFORM}]`],
  ['terraform', `APN/1.0 HashiCorp/1.0 OpenTofu/1.9.0 ${GO}`],
  ['pulumi', `APN/1.0 Pulumi/1.0 Pulumi/3.142.0 Pulumi-Aws/6.66.0 ${GO}`],
  ['pulumi', `${TERRAFORM} Pulumi-Aws/6.66.0`],
  ['pulumi', `${GO} PulumiAwsNative/1.16.0`],
  ['cloudformation', 'cloudformation.amazonaws.com'],
  ['cluster-api', 'aws-sdk-go/1.55.5 (go1.22.6; linux; amd64) aws.cluster.x-k8s.io/v2.6.1'],
  ['karpenter', `${GO} karpenter.sh-1.5.0`],
  ['ack', `aws-controllers-k8s/eks.services.k8s.aws-1.7.0 (GitCommit/0aeae8d; CRDKind/Nodegroup) ${GO}`],
  ['eksctl', `${GO} eksctl/0.207.0`],
  ['ansible', `${BOTO} APN/1.0 Ansible/2.17.5 amazon.aws/9.0.0`],
  ['spinnaker', 'aws-sdk-java/1.12.780 Linux/6.1 spinnaker-user/ana spinnaker-application/shop'],
  ['image-builder', 'imagebuilder.amazonaws.com'],
  ['batch', 'batch.amazonaws.com'],
  ['beanstalk', 'elasticbeanstalk.amazonaws.com'],
  ['console', 'console.amazonaws.com'],
  ['console', 'console.ec2.amazonaws.com'],
  ['console', 'signin.amazonaws.com'],
  ['console', 'AWS Internal'],
  ['console', CHROME],
  ['console', `[${CHROME}]`],
  ['cli', 'aws-cli/2.22.0 md/awscrt#0.22.0 os/linux#6.8.0 lang/python#3.12.6'],
  ['cli', 'aws-cli/2.22.0 md/awscrt#0.22.0 exec-env/CloudShell md/command#ec2.create-launch-template-version'],
  ['cli', 'aws-cli/1.36.0 Python/3.9.16 Linux/6.1.0 botocore/1.35.59 app/terraform-wrapper'],
];

test.each(AGENTS)('%s is told from %s', (tool, agent) => {
  expect(toolFromAgent(agent)).toBe(tool);
});

test('every tool that sends a user agent of its own has an example here', () => {
  const told = AGENTS.map(([tool]) => tool);
  expect(Object.keys(TOOL_NAMES).filter((tool) => !told.includes(tool))).toEqual(['kops', 'rancher', 'unknown']);
});

test.each([
  undefined,
  '',
  GO,
  BOTO,
  `APN/1.0 SomePartner/2.0 ${GO}`,
  'AWSPowerShell.Common/4.1.700 ua/2.0 .NET_Core/8.0.10 OS/Microsoft_Windows_10.0.22631 PowerShellCore/7.4 ClientAsync',
  'Mozilla/5.0 (Windows NT; Windows NT 10.0; en-US) WindowsPowerShell/5.1.22621.4391',
  'aws-sdk-js/3.700.0 ua/2.1 os/macOS#10.15.7 lang/js md/browser#Chrome_131.0.0.0',
  `${CHROME} aws-sdk-js/2.1692.0`,
  'aws-internal/3 aws-sdk-java/1.12.780',
  'eks-nodegroup.amazonaws.com',
  'autoscaling.amazonaws.com',
])('%p names no tool', (agent) => {
  expect(toolFromAgent(agent)).toBe('unknown');
});

describe('invokedBy', () => {
  test.each([undefined, 'AWS Internal', CHROME, TERRAFORM])('names CloudFormation whatever the agent: %p', (agent) => {
    expect(toolFromAgent(agent, 'cloudformation.amazonaws.com')).toBe('cloudformation');
  });

  test("keeps another service's call from passing for the console", () => {
    expect(toolFromAgent('AWS Internal', 'eks-nodegroup.amazonaws.com')).toBe('unknown');
  });

  test.each(['signin.amazonaws.com', 'AWS Internal'])('leaves the answer to the agent when it is %s', (invokedBy) => {
    expect(toolFromAgent('console.ec2.amazonaws.com', invokedBy)).toBe('console');
    expect(toolFromAgent(TERRAFORM, invokedBy)).toBe('terraform');
  });
});
