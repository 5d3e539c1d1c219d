import { FIXES, toolFix } from '../../../core/advice/by-tool';
import type { Problem } from '../../../core/advice/problem';
import type { Tool } from '../../../core/model/finding';

const TOOLS = (Object.keys(FIXES) as Tool[]).filter((tool) => tool !== 'unknown');
const ALL = TOOLS.flatMap((tool) => Object.entries(FIXES[tool]).map(([problem, fix]) => ({ tool, problem, fix })));

describe('the five incidents', () => {
  test.each<[Tool, Problem, string[], RegExp]>([
    ['crossplane', 'import-loop', ['iamInstanceProfile: {}', 'Observe'], /defaultVersion|v1beta3|latest_version/],
    [
      'crossplane',
      'alias-update',
      ['status.atProvider.latestVersion', 'status.atProvider.defaultVersion'],
      /v1beta3|latest_version/,
    ],
    ['crossplane', 'missing-launch-template', ['v1.18.0', 'v1beta3', 'object and not a list'], /defaultVersion/],
    ['terraform', 'added-default', ['upgrade past'], /latest_version/],
    ['terraform', 'needless-roll', ['Pin'], /latest_version/],
    [
      'terraform',
      'alias-update',
      ['latest_version', 'default_version', 'remove the `launch_template_version` line'],
      /v1beta3|atProvider/,
    ],
  ])('%s, %s', (tool, problem, wanted, unwanted) => {
    const fix = toolFix(tool, problem);
    for (const words of wanted) expect(fix).toContain(words);
    expect(fix).not.toMatch(unwanted);
  });
});

test('a pair that does not occur is left to the general fix', () => {
  expect(toolFix('unknown', 'noop-writes')).toBeUndefined();
  expect(toolFix('karpenter', 'noop-writes')).toBeUndefined();
  expect(toolFix('terraform', 'missing-launch-template')).toBeUndefined();
});

test.each<[Problem, RegExp]>([
  ['imdsv1-allowed', /http_?tokens|disableIMDSv1|requireIMDSv2|Metadata version/i],
  ['imdsv1-allowed', /hop limit of 2/],
  ['public-ip', /associate_?public_?ip|privateNetworking|Auto-assign public IP/i],
  ['unencrypted-volume', /encrypted/i],
  ['autoscaler-fight', /desired[-_]?size|replicas-managed-by|--nodes-min/i],
])('every fix for %s says %s', (problem, words) => {
  const fixes = ALL.filter((entry) => entry.problem === problem);
  expect(fixes.length).toBeGreaterThan(8);
  expect(fixes.filter(({ fix }) => !words.test(fix))).toEqual([]);
});

const IDENTIFIERS: Partial<Record<Tool, RegExp>> = {
  crossplane: /crossplane|(for|at|init)Provider|managementPolicies|v1beta3/i,
  terraform: /terraform|aws_launch_template|aws_eks_node_group|ignore_changes|launch_template_version/i,
  pulumi: /pulumi|ignoreChanges|aws\.(ec2|eks)\./i,
  cloudformation: /CloudFormation|CDK|AWS::|GetAtt/,
  'cluster-api': /MachinePool|machine pool|awsLaunchTemplate|x-k8s\.io|kubeadm/i,
  karpenter: /karpenter|EC2NodeClass/i,
  ack: /\bACK\b|services\.k8s\.aws|spec\.data/,
  eksctl: /eksctl|\bClusterConfig/,
  ansible: /ansible|`ec2_launch_template|`eks_nodegroup/i,
  console: /console|Modify template/,
  cli: /the script/i,
  kops: /kops|InstanceGroup/,
  rancher: /Rancher|EKSClusterConfig/,
  'image-builder': /Image Builder/,
  spinnaker: /Spinnaker/,
  beanstalk: /Beanstalk/,
};

describe.each(ALL)('$tool, $problem', ({ tool, fix }) => {
  test("holds no other tool's advice", () => {
    const named = Object.entries(IDENTIFIERS).filter(([other, words]) => other !== tool && words.test(fix));
    expect(named).toEqual([]);
  });

  test('holds no placeholder, and no AWS command, which would lack its region', () => {
    expect(fix).not.toMatch(/\b(ID|NAME|FILE|N|OLD|NEW|MIN|MAX)\b|`(aws|ltaudit) /);
  });

  test('reads on a phone: one short line of whole sentences, with no links', () => {
    const prose = fix.replace(/`[^`]+`/g, 'code');
    expect(fix.length).toBeLessThanOrEqual(350);
    expect(fix).toMatch(/^[ -~]+\.$/);
    expect(fix).not.toMatch(/https?:/);
    expect(prose).not.toContain('`');
    expect(prose.split('. ').length).toBeLessThanOrEqual(3);
  });
});
