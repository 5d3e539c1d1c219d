/** A gap is for what may make nodes on AWS and was not judged, and for nothing else. */
import { check, placesIn } from '../../support/check';
import { LOOPING_YAML } from '../../support/manifests';
import { NEEDLESS_PLAN, plan } from '../../support/plans';

const gapsIn = ({ gaps }) => gaps.map(({ location }) => location.file);
const SOURCE = 'resource "aws_launch_template" "workers" {\n}\n';
const GROUP = 'resource "aws_eks_node_group" "workers" {\n}\n';
const KCL = 'import models.io.upbound.aws.eks.v1beta2 as eks\nitems = [eks.NodeGroup {\n  metadata.name = "a"\n}]';
const templated = (name: string) => LOOPING_YAML.replace('name: workers', `name: ${name}`);

test.each([
  ['functions/pool/main.k', KCL, 'crossplane render'],
  ['pool.k', KCL, 'kcl run'],
  ['functions/pool/main.py', 'from .model.io.upbound.aws.eks.nodegroup import v1\nv1.NodeGroup()', 'crossplane render'],
  ['pool.cue', 'pool: {\n\tapiVersion: "eks.aws.upbound.io/v1beta2"\n\tkind: "NodeGroup"\n}', 'cue export'],
  ['pool.jsonnet', "{\n  apiVersion: 'eks.aws.upbound.io/v1beta2',\n  kind: 'NodeGroup',\n}", 'jsonnet'],
  ['stack.yaml', 'Resources:\n{% for a in b %}\n  {{ a }}:\n    Type: AWS::EC2::LaunchTemplate\n{% endfor %}', 'Jinja'],
  ['pool.yaml', templated('{{ .Values.name }}'), 'helm template'],
  ['pool.yaml', templated('{{ .observed.composite.name }}'), 'crossplane render'],
  ['pool.yaml', templated('{{ name }}'), 'its own tool'],
  ['kustomization.yaml', 'patches:\n- path: a.yaml\n  target: {kind: NodeGroup}', 'kustomize build'],
])('%s is a gap, with advice for its own tool', async (name, text, advice) => {
  expect((await check({ [name]: text })).gaps).toMatchObject([{ message: expect.stringContaining(advice) }]);
});

test.each([
  [
    'templates/pool.yaml',
    'kind: MachinePool\nname: {{ include "machinepool.name" . }}\nref:\n  kind: AzureMachinePool',
  ],
  ['templates/gcp/pools.yaml', '{{- include "workers.machinePool" . }}'],
  ['templates/app.yaml', '{{- if include "hasAWSMachinePools" . }}\nkind: App\n{{- end }}'],
  ['templates/role.yaml', 'labels:\n  {{- include "nodegroup.labels" . | nindent 2 }}'],
  ['templates/crd.yaml', 'name: {{ .Values.a }}\nspec:\n  names:\n    kind: NodeGroup'],
  ['policy.yaml', 'name: {{ .Values.a }}\ntypes:\n  - AWS::EC2::LaunchTemplate'],
  ['pool.k', 'import models.io.upbound.gcp.compute.v1 as gcp\nitems = [gcp.NodeGroup {}]'],
  ['tests/pool/main.k', KCL],
  ['kustomization.yaml', 'resources: [nodegroup.yaml]\npatches:\n- path: a.yaml\n  target: {kind: Deployment}'],
  ['main.tf', 'module "a" {\n  source = "terraform-aws-modules/eks/aws"\n  compute_config = {}\n}'],
])('%s is no gap', async (name, text) => {
  expect(await check({ [name]: text })).toMatchObject({ code: 0 });
});

describe('a root module without a plan', () => {
  const call = (source: string, more = '') => `module "a" {\n  source = "${source}"\n${more}}\n`;
  test.each([
    ['a provisioner', `${SOURCE}resource "terraform_data" "a" {\n  provisioner "file" {\n    source = "./"\n  }\n}`],
    ['a module from git', call('git::https://example.com/terraform-aws-modules/terraform-aws-eks.git?ref=v21')],
    ['a module that is named after a group', call('cloudposse/eks-node-group/aws')],
    ['a module that is given groups', call('example/cluster/aws', '  node_groups = {}\n')],
  ])('is a gap with %s', async (_, text) => {
    expect(gapsIn(await check({ 'main.tf': text }))).toEqual(['main.tf']);
  });

  test("is a gap although another's upload names its folder", async () => {
    const files = { 'a/main.tf': SOURCE, 'b/main.tf': 'resource "aws_s3_object" "a" {\n  source = "../a"\n}' };
    expect(gapsIn(await check(files))).toEqual(['a/main.tf']);
  });

  test('is a gap when its module lies outside the named folder', async () => {
    expect(gapsIn(await check({ 'prod/main.tf': call('../pool'), 'pool/main.tf': SOURCE }, ['prod']))).toEqual([
      'prod/main.tf',
    ]);
  });

  test('is not covered by the plan of its twin', async () => {
    const files = { 'dev/main.tf': GROUP, 'prod/main.tf': GROUP };
    expect(gapsIn(await check({ ...files, 'plans/dev.json': NEEDLESS_PLAN }))).toEqual(['prod/main.tf']);
    expect(gapsIn(await check({ ...files, 'plans/a.json': NEEDLESS_PLAN }))).toEqual(['dev/main.tf', 'prod/main.tf']);
    expect(gapsIn(await check({ ...files, 'plans/a.json': NEEDLESS_PLAN, 'plans/b.json': NEEDLESS_PLAN }))).toEqual([]);
  });
});

describe('a Terragrunt unit', () => {
  const unit = (source: string) => `terraform {\n  source = "${source}"\n}\n`;
  const files = {
    'live/terragrunt.hcl': 'remote_state {\n}',
    'live/dev/pool/terragrunt.hcl': unit('../../../modules//pool'),
    'live/prod/pool/terragrunt.hcl': unit('../../../modules//pool'),
    'live/prod/eks/terragrunt.hcl': unit('tfr:///terraform-aws-modules/eks/aws?version=21.0.0'),
    'live/prod/vpc/terragrunt.hcl': unit('tfr:///terraform-aws-modules/vpc/aws?version=6.0.0'),
    'live/prod/web/terragrunt.hcl': unit('git::https://example.com/modules.git//web'),
    'modules/pool/main.tf': SOURCE + GROUP,
  };
  const units = (...names: string[]) => names.map((name) => `live/${name}/terragrunt.hcl`);

  test('is a gap without a plan, unless its module is known to make no nodes', async () => {
    expect(gapsIn(await check(files))).toEqual(units('dev/pool', 'prod/eks', 'prod/pool', 'prod/web'));
  });

  test.each(['plans', 'live/plans'])("has its plan in %s, with lines from the unit's module", async (folder) => {
    const plans = { [`${folder}/prod/pool/tfplan.json`]: NEEDLESS_PLAN, [`${folder}/prod/web/tfplan.json`]: plan([]) };
    const report = await check({ ...files, ...plans }, folder === 'plans' ? ['live', 'plans'] : ['.']);
    expect(gapsIn(report)).toEqual(units('dev/pool', 'prod/eks'));
    expect(placesIn(report)).toEqual(['modules/pool/main.tf:3', 'modules/pool/main.tf:1']);
  });

  test('is the only gap when its module has an empty backend block', async () => {
    const backend = { 'modules/pool/backend.tf': 'terraform {\n  backend "s3" {}\n}\n' };
    expect(gapsIn(await check({ ...files, ...backend }))).toEqual(gapsIn(await check(files)));
  });

  test('leaves its module a gap too when any of its terraform blocks has a backend', async () => {
    const state = 'terraform {\n  backend "s3" {\n    bucket = "state"\n  }\n}\n';
    const version = 'terraform {\n  required_version = ">= 1.6"\n}\n';
    const gapsWith = async (text: string) => gapsIn(await check({ ...files, 'modules/pool/backend.tf': text }));
    const gaps = await gapsWith(state);
    expect(gaps).toContainEqual(expect.stringContaining('modules/pool'));
    expect(await gapsWith(state + version)).toEqual(gaps);
    expect(await gapsWith(version + state)).toEqual(gaps);
  });

  test('is told apart from another of the same module by its plan', async () => {
    const [dev, prod] = ['live/plans/dev/pool/tfplan.json', 'live/plans/prod/pool/tfplan.json'];
    const { findings, totals } = await check({ ...files, [dev]: NEEDLESS_PLAN, [prod]: NEEDLESS_PLAN });
    const rolls = findings.filter(({ rule }) => rule === 'needless-roll');
    expect(rolls.map(({ title, evidence }) => [title.split(':')[0], evidence.plan])).toEqual([
      [`In ${dev}`, dev],
      [`In ${prod}`, prod],
    ]);
    expect(totals.replaced.groups.map(({ file }) => file)).toEqual([dev, prod]);
  });
});

describe('a CDK app', () => {
  const failing = {
    Resources: {
      A: { Type: 'AWS::AutoScaling::AutoScalingGroup', Properties: { LaunchTemplate: { Version: '$Latest' } } },
    },
  };
  const stack = (templateFile: string) => ({ type: 'aws:cloudformation:stack', properties: { templateFile } });
  const app = {
    'cdk.json': {},
    '.gitignore': 'cdk.out',
    'lib/stack.ts': 'new autoscaling.AutoScalingGroup(this, "A");',
  };
  const artifacts = {
    A: stack('A.template.json'),
    assets: { type: 'cdk:asset-manifest', properties: { file: 'A.assets.json' } },
    stage: { type: 'cdk:cloud-assembly', properties: { directoryName: 'assembly-Prod' } },
  };
  const current = ['A.template.json', 'AB.nested.template.json', 'assembly-Prod/C.template.json'];
  const stale = ['Gone.template.json', 'assembly-Gone/D.template.json', `asset.${'a'.repeat(64)}/stack.json`];
  const output = {
    ...Object.fromEntries([...current, ...stale].map((name) => [`cdk.out/${name}`, failing])),
    'cdk.out/manifest.json': { artifacts },
    'cdk.out/A.assets.json': { files: { a: { source: { path: 'AB.nested.template.json' } } } },
    'cdk.out/assembly-Prod/manifest.json': { artifacts: { C: stack('C.template.json') } },
    'cdk.out/assembly-Gone/manifest.json': { artifacts: { D: stack('D.template.json') } },
  };

  test.each(['.', 'cdk.out'])('is judged by the stacks that its output lists, in %s', async (path) => {
    const { findings, gaps } = await check({ ...app, ...output }, [path]);
    expect(findings.map(({ location }) => location.file).sort()).toEqual(current.map((name) => `cdk.out/${name}`));
    expect(gaps).toEqual([]);
  });

  test('is a gap when it was not synthesized, or with dummy values', async () => {
    expect(gapsIn(await check(app))).toEqual(['cdk.json']);
    expect(gapsIn(await check({ ...app, 'lib/stack.ts': 'new sqs.Queue(this, "A");' }))).toEqual([]);
    const dummies = { 'cdk.out/manifest.json': { artifacts, missing: [{ key: 'ami' }] } };
    expect(gapsIn(await check({ ...app, ...output, ...dummies }))).toEqual(['cdk.out/manifest.json']);
  });
});

test('a Pulumi program that makes groups is a gap', async () => {
  const files = { 'Pulumi.yaml': 'runtime: nodejs', 'index.ts': 'new aws.eks.NodeGroup("a", {});' };
  expect(gapsIn(await check(files))).toEqual(['Pulumi.yaml']);
});

test.each([
  ['karpenter.sh/v1', 'NodePool', 3],
  ['v1', 'ConfigMap', 0],
])('without a plan, a root module that applies a %s %s ends with %i', async (apiVersion, kind, code) => {
  const source = `resource "kubectl_manifest" "a" {\n  yaml_body = <<-YAML\n    apiVersion: ${apiVersion}\n    kind: ${kind}\n  YAML\n}\n`;
  expect(await check({ 'main.tf': source })).toMatchObject({ code });
});
