import { parseSettings } from '../../../adapters/config/file';
import { toSnapshot } from '../../../adapters/saved/snapshot';
import { causeOfEvents, causeOfVersions } from '../../../core/attribution/culprit';
import { withMarks } from '../../../core/attribution/marks';
import { groupResource } from '../../../core/model/resources';
import { Context } from '../../../core/usage/context';
import { HOUR } from '../../../core/util/time';
import { inventoryOf } from '../../support/judge';
import { AGENTS, account, every, group, launchData, NOW, roleArn, template, versionEvent } from '../../support/records';
import { copyName, EKS_ROLE, noops, OLD } from '../rules/builders';

const TIMES = every(HOUR, 5);
const KOPS = { 'kops.k8s.io/instancegroup': 'nodes' };
const GO = 'aws-sdk-go-v2/1.36.3 os/linux lang/go#1.24.2';
const BOTO = 'Boto3/1.35.54 md/Botocore#1.35.54';
const contextFor = async (...parts) => new Context(await inventoryOf(account(...parts)), parseSettings({}));

/** The tool that is blamed for the newest version of the one template. */
async function toolFromAgent(...parts) {
  const context = await contextFor(parts);
  const [written] = context.inventory.templates;
  return causeOfVersions(written.versions.slice(-1), written, context).tool;
}

describe('with no CloudTrail', () => {
  test.each([
    ['kops', 'nodes.example.com', KOPS],
    ['rancher', 'rancher-managed-lt-prod', {}],
    ['rancher', 'web', { 'rancher-managed-template': 'do-not-modify-or-delete' }],
    ['beanstalk', 'AWSEBEC2LaunchTemplate_x1', { 'aws:cloudformation:stack-name': 'awseb-e-1-stack' }],
    ['crossplane', 'terraform-20261201120000000100000001', { 'crossplane-kind': 'launchtemplate.ec2.aws.upbound.io' }],
    ['terraform', 'web-20261201120000000100000001', {}],
    ['terraform', 'web', { ManagedBy: 'Terraform' }],
    ['cluster-api', 'web', { 'sigs.k8s.io/cluster-api-provider-aws/cluster/prod': 'owned' }],
    ['karpenter', 'karpenter.k8s.aws/123', {}],
    ['ack', 'web', { 'services.k8s.aws/controller-version': 'ec2-1.4.0' }],
    ['eksctl', 'eksctl-prod-nodegroup-web', { 'aws:cloudformation:stack-name': 'eksctl-prod' }],
    ['cloudformation', 'web', { 'aws:cloudformation:stack-name': 'web' }],
    ['unknown', 'web', { 'karpenter.sh/discovery': 'prod', note: 'not kops.k8s.io/instancegroup=' }],
  ])('%s is told from the name %s and the tags %j', async (tool, name, tags) => {
    expect(await toolFromAgent(template(name, noops(TIMES), { tags }))).toBe(tool);
  });

  test.each([
    ['image-builder', 'AWSServiceRoleForImageBuilder'],
    ['batch', 'AWSServiceRoleForBatch'],
    ['spinnaker', 'spinnakerManaged'],
    ['cloudformation', 'cdk-hnb659fds-cfn-exec-role-111122223333-us-east-2'],
    ['terraform', 'terraform-ci'],
  ])("%s is told from the role %s, even on another tool's template", async (tool, by) => {
    expect(await toolFromAgent(template('web', noops(TIMES, { by }), { tags: KOPS }))).toBe(tool);
  });

  test("the instances' tags stand in for the template's", async () => {
    const Tags = [{ Key: 'kops.k8s.io/instancegroup', Value: 'nodes' }];
    const data = launchData({ TagSpecifications: [{ ResourceType: 'instance', Tags }] });
    const writes = [OLD, NOW].map((at) => ({ at, data }));
    expect(await toolFromAgent(template('web', writes))).toBe('kops');
  });

  test.each([
    ['spinnaker', { 'spinnaker:application': 'shop' }],
    ['unknown', { 'aws:cloudformation:stack-name': 'shop' }],
  ])("a group's tags speak for its template only where the tool makes both: %s", async (tool, tags) => {
    expect(await toolFromAgent(template('web', noops(TIMES)), group('web', { uses: ['web', 1], tags }))).toBe(tool);
  });
});

describe('a mark and a writer that did not create the template', () => {
  const written = (tags) => template('web', noops(TIMES, { by: 'robot' }), { tags });
  const call = (agent) => versionEvent('web', 6, NOW, { by: 'robot', agent });

  test.each([
    ['unknown', 'no call is logged', []],
    ['unknown', 'it calls through another SDK', call(BOTO)],
    ['cli', 'its agent tells', call(AGENTS.cli)],
    ['kops', "it wrote most versions, through the tool's SDK", call(GO)],
  ])('give %s when %s', async (tool, _, calls) => {
    expect(await toolFromAgent(written(KOPS), calls)).toBe(tool);
  });

  test('give a tool that imports templates, unless that writer came only once', async () => {
    const tags = { 'crossplane-name': 'web' };
    expect(await toolFromAgent(written(tags))).toBe('crossplane');
    expect(await toolFromAgent(template('web', noops([NOW], { by: 'admin' }), { tags }))).toBe('unknown');
  });
});

test("a script that runs as a tool's role is not that tool", async () => {
  const call = versionEvent('web', 6, NOW, { by: 'terraform', agent: BOTO });
  expect(await toolFromAgent(template('web', noops(TIMES, { by: 'terraform' })), call)).toBe('unknown');
});

test.each([
  [undefined, 'kops'],
  [roleArn('deploy'), 'kops'],
  [roleArn('autoscaler'), 'unknown'],
])("a call by %s on a group with kops's tags is from %s", async (principal, tool) => {
  const context = await contextFor(template('web'), group('web', { uses: ['web', 1], tags: KOPS }));
  expect(withMarks({ tool: 'unknown', principal }, groupResource({ name: 'web' }), context).tool).toBe(tool);
});

test("tags that EKS copied do not make EKS's write the tool's", async () => {
  const writes = [{ at: OLD, by: EKS_ROLE }];
  expect(await toolFromAgent(template(copyName('prod/web'), writes, { tags: { ManagedBy: 'Terraform' } }))).toBe(
    'unknown',
  );
});

test.each([
  ['Spinnaker', 'spinnaker'],
  ['terragrunt-1796126400123', 'terraform'],
  ['AWSCloudFormation', 'cloudformation'],
  ['jo@example.com', 'unknown'],
])('the role session %s is from %s, in a version, in a call and in a snapshot', async (name, tool) => {
  const records = account(template('web'), versionEvent('other', 2, NOW, { agent: GO }));
  const read = await inventoryOf(JSON.parse(JSON.stringify(records).replaceAll('session-1', name)));
  for (const inventory of [read, await inventoryOf(toSnapshot(read))]) {
    const [web] = inventory.templates;
    const cause = { tool, principal: roleArn('deploy') };
    expect(causeOfVersions(web.versions, web, new Context(inventory, parseSettings({})))).toEqual(cause);
    expect(causeOfEvents(inventory.events)).toEqual(cause);
    expect(JSON.stringify(inventory)).not.toContain('jo@');
  }
});

test("a call that gives the version's number names its writer, whatever role the version shows", async () => {
  const call = versionEvent('web', 6, NOW, { by: 'ci', agent: AGENTS.terraform });
  expect(await toolFromAgent(template('web', noops(TIMES)), call)).toBe('terraform');
});
