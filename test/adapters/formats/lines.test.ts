import { check, placesIn } from '../../support/check';
import { LOOPING_YAML } from '../../support/manifests';
import { edited, MOVING, NEEDLESS_PLAN, nodegroup, plan, SPELLED_DEFAULT } from '../../support/plans';

const SOURCE = `/* resource "aws_eks_node_group" "workers" {} */
resource "aws_launch_template" "workers" {
  user_data = <<-EOT
    } \${var.a} metadata_options {
  EOT
  metadata_options {
    http_protocol_ipv6 = "disabled"
  }
}

resource "aws_eks_node_group" "workers" {
  version = "\${jsonencode({ a = "}" })}"
  dynamic "launch_template" {
    for_each = [1]
    content {
      version = local.version
    }
  }
}
`;

test.each([
  ['in the working folder', { 'main.tf': SOURCE }, [], ['main.tf:16', 'main.tf:7']],
  ['saved on Windows', { 'main.tf': `\ufeff${SOURCE.replaceAll('\n', '\r\n')}` }, [], ['main.tf:16', 'main.tf:7']],
  [
    'under --root',
    { 'main.tf': `\n${SOURCE}`, 'infra/a.tf': SOURCE },
    ['--root', 'infra'],
    ['infra/a.tf:16', 'infra/a.tf:7'],
  ],
  ['with the key missing', { 'main.tf': SOURCE.replace('http_protocol_ipv6', 'a') }, [], ['main.tf:16', 'main.tf:6']],
  ['beside an override', { 'main.tf': SOURCE, 'override.tf': `\n${SOURCE}` }, [], ['main.tf:16', 'main.tf:7']],
  ['in no file', { 'other/main.tf': SOURCE }, [], ['plan.json', 'plan.json']],
])("a plan's lines are found %s", async (_, files, args, expected) => {
  expect(placesIn(await check({ ...files, 'plan.json': NEEDLESS_PLAN }, ['plan.json', ...args]))).toEqual(expected);
});

test.each([
  'a = "50%"',
  `a = "$\${b} %%{c} \\" %{if d}}%{endif} \${ { e = "}" }.e }$"`,
  'a = { for_each = 1, if = 2, (b) = [3,\n] }',
  'a = (\n  b # }\n  ? "{" // "\n  : c\n)',
  'a = <<EOF\n"} EOF $\nEOF2\nEOF',
  'a = <<-EOF\n  EOF',
  '/* } */ a = [for b in c : b if b < 2]',
])('no block is lost after %j', async (attribute) => {
  const files = { 'plan.json': NEEDLESS_PLAN, 'main.tf': `locals {\n${attribute}\n}\n${SOURCE}` };
  expect(placesIn(await check(files))[0]).toBe(`main.tf:${18 + attribute.split('\n').length}`);
});

test('local modules are followed, and a remote one gives its call', async () => {
  const resources = [
    edited(SPELLED_DEFAULT, {}, 'module.cluster.module.pool["a.b"].aws_launch_template.workers[0]'),
    nodegroup(MOVING, 'module.eks.module.inner.aws_eks_node_group.workers'),
  ];
  const module_calls = {
    cluster: { source: './modules/cluster', module: { module_calls: { pool: { source: '../pool' } } } },
    eks: { source: 'terraform-aws-modules/eks/aws', module: { module_calls: { inner: { source: './modules/pool' } } } },
  };
  const report = await check({
    'plan.json': plan(resources, { module_calls }),
    'main.tf': 'module "cluster" {}\n\n# ltaudit:ignore needless-roll on purpose\nmodule "eks" {}\n',
    'modules/cluster/main.tf': 'module "pool" {}',
    'modules/pool/main.tf': SOURCE,
  });
  expect(placesIn(report)).toEqual(['main.tf:4', 'modules/pool/main.tf:7']);
  expect(report).toMatchObject({ code: 0, complete: true });
});

test.each([
  ['CRLF and a byte-order mark', `\ufeff${LOOPING_YAML.replaceAll('\n', '\r\n')}`, 9],
  ['UTF-16', Buffer.from(`\ufeff${LOOPING_YAML}`, 'utf16le'), 9],
  ['a document of another kind first', `kind: Role\nspec: |\n  a\n---\n${LOOPING_YAML}--- # b\nkind: Role\n`, 13],
  ['empty documents', `---\n---\n${LOOPING_YAML}---\n`, 11],
  ['a bracket that closes at its key', `${LOOPING_YAML}    subnetIds: [\n      a\n    ]\n`, 9],
  [
    'a repeated key, of which the last counts',
    LOOPING_YAML.replace('name: workers\n      v', 'version: "1"\n      v'),
    9,
  ],
  ['a merge', `x: &pin { version: $Latest }\n${LOOPING_YAML.replace('version: $Latest', '<<: *pin')}`, 8],
])('a manifest with %s', async (_, content, line) => {
  expect(placesIn(await check({ 'a.yaml': content }))).toEqual([`a.yaml:${line}`]);
});

test('JSON has lines too', async () => {
  const Group = { Type: 'AWS::AutoScaling::AutoScalingGroup', Properties: { LaunchTemplate: { Version: '$Latest' } } };
  expect(placesIn(await check({ 'a.json': JSON.stringify({ Resources: { Group } }, undefined, '\t') }))).toEqual([
    'a.json:7',
  ]);
});
