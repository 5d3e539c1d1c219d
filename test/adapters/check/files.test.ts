import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { MAX_PLAN_BYTES } from '../../../adapters/files/limits';
import { refused } from '../../cli/run';
import { check, checkPiped, placesIn, runCheck } from '../../support/check';
import { ltaudit } from '../../support/cli';
import { ALIAS, composed, LOOPING_YAML, NodeGroup, object, optional, pipeline, toYaml } from '../../support/manifests';
import { NEEDLESS_PLAN } from '../../support/plans';
import { folderWith } from '../saved/folder';

const filesIn = (report) => placesIn(report).map((place) => place.replace(/:\d+$/, ''));
const gapsIn = ({ gaps }) => gaps.map(({ location }) => location.file);
const looping = (...names: string[]) => Object.fromEntries(names.map((name) => [name, LOOPING_YAML]));
const SOURCE = 'resource "aws_launch_template" "workers" {\n}\n';
const HELM = LOOPING_YAML.replace('name: workers', 'name: {{ .Values.name }}');

describe('a walk', () => {
  const repository = {
    '.git/info/exclude': 'local.yaml',
    '.gitignore': 'cdk.out\n*.gen.yaml\n',
    'app/.gitignore': '!kept.gen.yaml',
    ...looping('a.yaml', 'no-extension', 'local.yaml', 'README.md', 'node_modules/a.yaml', '.terraform/a.yaml'),
    ...looping('cdk.out/a.yaml', 'app/b.yaml', 'app/x.gen.yaml', 'app/kept.gen.yaml', 'app/old/c.yaml'),
  };
  test.each([
    [['.'], ['a.yaml', 'app/b.yaml', 'app/kept.gen.yaml', 'app/old/c.yaml', 'no-extension']],
    [
      ['app', 'app/b.yaml', '--exclude', 'old'],
      ['app/b.yaml', 'app/kept.gen.yaml'],
    ],
    [['app', '--exclude', './app/old/', '--exclude', '*.gen.yaml'], ['app/b.yaml']],
    [
      ['cdk.out', 'node_modules', 'app/x.gen.yaml'],
      ['app/x.gen.yaml', 'cdk.out/a.yaml', 'node_modules/a.yaml'],
    ],
  ])('of %j', async (args, expected) => {
    expect(filesIn(await check(repository, args))).toEqual(expected);
  });

  test('passes over what is unrelated, and counts what it read', async () => {
    const files = {
      'broken.yaml': 'a: [',
      'tsconfig.json': '// a\n{}',
      'state.json': '{"format_version":"1.0"}',
      'role.yaml': 'apiVersion: v1\nkind: Role',
      'a.zip': 'PK\x03\x04',
    };
    expect(await check(files)).toMatchObject({ code: 0, complete: true, checked: { files: 1, resources: 0 } });
    expect(await check(files, [...Object.keys(files), '--skip-unrelated'])).toMatchObject({ code: 0 });
  });

  test('is not led astray by links', async () => {
    const cwd = folderWith(looping('a.yaml'));
    for (const [name, target] of Object.entries({ loop: '.', 'b.yaml': 'a.yaml', 'gone.yaml': 'none' }))
      symlinkSync(target, join(cwd, name));
    expect((await ltaudit(['check', '.'], { cwd })).stdout).toContain('Checked 1 resource in 1 file.');
  });
});

describe('a gap', () => {
  const inline = (template: string) => toYaml(pipeline({ kind: 'GoTemplate', inline: { template } }));
  test.each([
    ['Helm text', HELM, true],
    ['Helm text that is valid YAML', LOOPING_YAML.replace('name: workers', 'name: a-{{ .Release.Name }}'), true],
    ['Helm text that includes a pool', '{{- include "workers.machinePool" . }}', true],
    ['Helm text in the document before', `kind: Role\n{{ if .a }}\n---\n${LOOPING_YAML}`, true],
    ['Jinja text', `{% if a %}\n${LOOPING_YAML}{% endif %}`, true],
    ['ytt text', LOOPING_YAML.replace('$Latest', '#@ data.values.version'), true],
    ['a step with inline code', inline(HELM), true],
    ['a CloudFormation loop', 'Resources:\n  Fn::ForEach::A: [B, [c], { D: { Type: AWS::EKS::Nodegroup } }]', true],
    ['broken YAML that holds a group', `${LOOPING_YAML}  a: [`, true],
    ['a plan that was cut off', JSON.stringify(NEEDLESS_PLAN).slice(0, 500), true],
    [
      'a plan that defers a group',
      {
        ...NEEDLESS_PLAN,
        resource_changes: [],
        deferred_changes: [{ resource_change: { type: 'aws_eks_node_group' } }],
      },
      true,
    ],
    ['Helm text of other kinds', 'kind: Service\nname: {{ .Values.name }}', false],
    ["Helm text of another provider's kind", HELM.replace('upbound', 'example'), false],
    [
      'Helm text that only refers to a pool',
      'name: {{ .Values.a }}\ninfrastructureRef:\n  kind: AWSMachinePool',
      false,
    ],
    ['a step whose code makes other kinds', inline('kind: Bucket'), false],
    [
      'braces in quotes',
      `${toYaml(NodeGroup())}a: '{{ .Values.a }}'\nb: |\n  {{ .Values.b }}\nc: node:{{EC2PrivateDNSName}}`,
      false,
    ],
  ])('for %s', async (_, content, isGap) => {
    expect(await check({ 'a.yaml': content })).toMatchObject({ code: isGap ? 3 : 0, complete: !isGap });
  });

  test('is each root module that no plan covers, unless it is excluded', async () => {
    const files = {
      'dev/plan.json': NEEDLESS_PLAN,
      'dev/main.tf': 'module "a" {\n  source = "../modules/pool"\n  # source = "../test"\n}',
      'modules/pool/main.tf': SOURCE,
      'prod/main.tf': 'module "a" {\n  source = "../modules/pool"\n}',
      'test/main.tf': SOURCE,
      'eks/main.tf': 'module "a" {\n  source = "terraform-aws-modules/eks/aws"\n}',
      'karpenter/main.tf': 'module "a" {\n  source = "terraform-aws-modules/eks/aws//modules/karpenter"\n}',
      'network/main.tf': `/*\n${SOURCE}*/\nresource "aws_vpc" "a" {}`,
    };
    expect(gapsIn(await check(files))).toEqual(['eks/main.tf', 'prod/main.tf', 'test/main.tf']);
    expect(gapsIn(await check(files, ['.', '--exclude', 'prod', '--exclude', 'eks']))).toEqual(['test/main.tf']);
  });
});

describe('a named file is refused, with the cause, when it is', () => {
  const laughs = Array.from(
    { length: 12 },
    (_, level) => `a${level + 1}: &a${level + 1} [${Array(9).fill(`*a${level}`)}]`,
  );
  test.each([
    ['a saved plan', 'PK\x03\x04\0', 'saved plan.*show -json'],
    ['the log of a plan', '{"@level":"info"}\n{"@level":"info"}', 'log of.*show -json'],
    ["a plan's text", '\x1b[1mTerraform will perform the following actions:\x1b[0m', 'text.*show -json'],
    ['shown state', { format_version: '1.0', terraform_version: '1', values: {} }, 'state.*show -json'],
    ['no state', { format_version: '1.0' }, 'state.*show -json'],
    ['a state file', { version: 4, terraform_version: '1', lineage: 'a' }, 'state.*show -json'],
    ['Terraform source', SOURCE, 'source.*show -json'],
    ['an errored plan', { ...NEEDLESS_PLAN, errored: true }, 'errored'],
    ['a plan of a later format', { ...NEEDLESS_PLAN, format_version: '2.0' }, 'newer ltaudit'],
    ['a plan with other output', `[command]terraform show\n${JSON.stringify(NEEDLESS_PLAN)}\n::debug::a`, 'wrapper'],
    [
      'a plan with a damaged change',
      { ...NEEDLESS_PLAN, resource_changes: [{ type: 'aws_launch_template' }] },
      'change 1',
    ],
    ['a plan inside a list', [NEEDLESS_PLAN], 'not one whole plan'],
    ['empty', '', 'empty'],
    ['two resources run together', LOOPING_YAML + LOOPING_YAML, 'second time on line 11'],
    ['nested too deep', '['.repeat(100_000), 'nests deeper'],
    ['an alias bomb', ['a0: &a0 [x]', ...laughs].join('\n'), 'aliases'],
    ['an alias of itself', 'a: &a [*a]', 'aliases'],
  ])('%s', async (_, content, message) => {
    expect(await runCheck({ input: content }, ['input'])).toEqual(refused(message));
  });

  test('too large', async () => {
    const cwd = folderWith({ 'plan.json': '' });
    truncateSync(join(cwd, 'plan.json'), MAX_PLAN_BYTES + 1);
    expect(await ltaudit(['check', 'plan.json'], { cwd })).toEqual(refused('larger than 256 MiB'));
  });

  test.each(['password: *hunter2', 'a: [hunter2', 'a: !!hunter2 b', '{"format_version":hunter2'])(
    '%s, which is not quoted',
    async (text) => {
      const { code, stderr } = await runCheck({}, ['-'], text);
      expect(code).toBe(2);
      expect(stderr).not.toContain('hunter2');
    },
  );
});

test('a manifest with nothing to check is clean', async () => {
  expect(await checkPiped('a: 1\n---\napiVersion: v1\nkind: Service\n')).toMatchObject({
    code: 0,
    checked: { files: 1, resources: 0 },
  });
});

test("another provider's kind is named, so that it does not pass for checked", async () => {
  expect(await checkPiped(LOOPING_YAML.replace('upbound', 'example'))).toMatchObject({
    code: 0,
    notes: ['ltaudit has no rules for NodeGroup of eks.aws.example.io/v1beta2.'],
  });
});

test('so is a kind that is spelled in the wrong case', async () => {
  const { notes } = await check({ 'a.yaml': LOOPING_YAML.replace('NodeGroup', 'nodegroup') });
  expect(notes).toEqual(['ltaudit has no rules for nodegroup of eks.aws.upbound.io/v1beta2.']);
});

test.each([
  [object('kro.run/v1', 'Graph', { resources: [{ template: NodeGroup(ALIAS) }] }), ['Graph of kro.run/v1']],
  [object('cluster.x-k8s.io/v1', 'MachinePool', { ref: { apiVersion: 'a/v1', kind: 'AWSMachinePool' } }), []],
])('a kind that wraps a group is named too, unless it only refers to one', async (document, kinds) => {
  expect((await checkPiped(document)).notes).toEqual(kinds.map((kind) => `ltaudit has no rules for ${kind}.`));
});

test('numbers that were written as text give the same findings', async () => {
  const quoted = JSON.stringify(NEEDLESS_PLAN, (_, value) => (typeof value === 'number' ? String(value) : value));
  expect((await checkPiped(quoted)).findings).toEqual((await checkPiped(NEEDLESS_PLAN)).findings);
});

test('any value anywhere gives a report or a refusal, and never a crash', async () => {
  const paths = (value, path = []) => [
    path,
    ...(value && typeof value === 'object'
      ? Object.keys(value).flatMap((key) => paths(value[key], [...path, key]))
      : []),
  ];
  const samples = [NEEDLESS_PLAN, composed(NodeGroup(ALIAS), [optional('diskSize')])].map((one) => JSON.stringify(one));
  const places = samples.flatMap((sample) =>
    paths(JSON.parse(sample))
      .slice(1)
      .map((path) => ({ sample, path })),
  );
  const odd = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(true, [true], [null], { toString: 1 }));
  const property = fc.asyncProperty(fc.constantFrom(...places), odd, async ({ sample, path }, value) => {
    const document = JSON.parse(sample);
    path.slice(0, -1).reduce((parent, key) => parent[key], document)[path.at(-1)] = value;
    const { stderr } = await ltaudit(['check', '-'], { input: JSON.stringify(document) });
    expect(stderr).toMatch(/^$|^ltaudit: Cannot check [^\n]*\n$/);
  });
  await fc.assert(property, { numRuns: 200 });
});
