/** Exit code 0 means that `check` judged what it was given. */
import { gzipSync } from 'node:zlib';
import { refused } from '../../cli/run';
import { check, checkPiped, placesIn, rulesIn, runCheck } from '../../support/check';
import { ALIAS, LOOPING_YAML, NodeGroup } from '../../support/manifests';
import { NEEDLESS_PLAN, plan } from '../../support/plans';

const TEMPLATE = { Resources: { Web: { Type: 'AWS::AutoScaling::AutoScalingGroup' } } };
const SERVICE = 'apiVersion: v1\nkind: Service\n';
const PLAN = JSON.stringify(NEEDLESS_PLAN);
const SAVED_PLAN = `PK\x03\x04${'\0'.repeat(26)}tfplanUT`;
const gapsIn = ({ gaps }) => gaps.map(({ location }) => location.file);

describe('a file that cannot be judged', () => {
  const { resource_changes, ...withoutChanges } = NEEDLESS_PLAN;
  const ABOUT_NODES = [
    ["jq '{resource_changes}'", { resource_changes }, 'part of one'],
    ["jq '.resource_changes'", resource_changes, 'part of one'],
    ["jq 'del(.resource_changes)'", { ...withoutChanges, planned_values: { a: 'aws_launch_template' } }, 'part of one'],
    ['a plan in a JSON string', JSON.stringify(PLAN), 'jq -r'],
    ['a plan, then half of another', PLAN + PLAN.slice(0, 300), 'cut off'],
    ['a plan, then state', `${PLAN}\n{"format_version":"1.0"}`, 'state'],
    ['a template in a JSON string', JSON.stringify(JSON.stringify(TEMPLATE)), 'jq -r'],
    ['the answer of get-template', { TemplateBody: TEMPLATE }, 'jq -r .TemplateBody'],
    ['the same for YAML', { TemplateBody: 'Resources:\n  A:\n    Type: AWS::EKS::Nodegroup' }, 'jq -r .TemplateBody'],
    ['manifests that end in an error', `${LOOPING_YAML}Error: template failed\n`, 'error message'],
    ['a change set', { Changes: [{ ResourceChange: { ResourceType: 'AWS::EKS::Nodegroup' } }] }, '--base'],
    ['a Pulumi preview', { steps: [{ urn: 'urn:pulumi:a::b::aws:eks/nodeGroup:NodeGroup::c' }] }, 'Pulumi'],
    ["eksctl's config", 'apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmanagedNodeGroups: []', 'eksctl'],
    ['a kOps group', 'apiVersion: kops.k8s.io/v1alpha2\nkind: InstanceGroup\nspec: {machineType: m5.large}', 'kOps'],
  ];
  const UNRELATED = [
    ["a tool's error", 'Error: Failed to read the given file as a state or plan file\n', 'error message'],
    ["the AWS CLI's error", 'An error occurred (ValidationError) when calling GetTemplate: no stack', 'error message'],
    ['a 404 page', '404: Not Found', 'error message'],
    ['a 404 in JSON', { message: 'Not Found', status: '404' }, 'not a plan, a manifest or a template'],
    ['a 404 in HTML', '<html><body>Not Found</body></html>', 'not a plan, a manifest or a template'],
    ["Kubernetes' refusal", { apiVersion: 'v1', kind: 'Status', status: 'Failure' }, 'error message'],
    ['a list of stack resources', { StackResources: [{ ResourceType: 'AWS::EKS::Nodegroup' }] }, 'not a plan'],
    ['empty', '', 'empty'],
    ['null', 'null', 'not a plan'],
    ['an empty object', '{}', 'not a plan'],
    ['Helm text of another kind', 'kind: Service\nname: {{ .Values.name }}', 'helm template'],
    ['a plan of other resources inside a report', { plan: plan([]) }, 'JSON around one'],
    ['a change set without groups', { ChangeSetName: 'a', Changes: [] }, '--base'],
  ];

  test.each([...ABOUT_NODES, ...UNRELATED])(
    'is refused when named, even beside a good one: %s',
    async (_, content, message) => {
      expect(await runCheck({ 'a.yaml': content, 'b.yaml': SERVICE }, ['a.yaml', 'b.yaml'])).toEqual(refused(message));
    },
  );

  test.each(ABOUT_NODES)('is a gap in a folder: %s', async (_, content, message) => {
    expect(await check({ 'a.json': content })).toMatchObject({
      code: 3,
      gaps: [{ message: expect.stringMatching(message) }],
    });
  });

  test.each(UNRELATED)('is skipped in a folder: %s', async (_, content) => {
    expect(await check({ 'a.json': content, 'b.yaml': SERVICE })).toMatchObject({ code: 0 });
  });
});

test('YAML of another kind is skipped and listed, but only beside a file that is judged', async () => {
  const files = { 'values.yaml': 'replicas: 3', 'comments.yaml': '# nothing\n---\n', 'a.yaml': SERVICE };
  expect(await check(files, Object.keys(files))).toMatchObject({
    code: 0,
    checked: { files: 1 },
    notes: [expect.stringContaining('values.yaml and comments.yaml')],
  });
  expect(await runCheck(files, ['values.yaml', 'comments.yaml'])).toEqual(refused('values.yaml: it is not a plan'));
});

test('a folder without files is refused', async () => {
  expect(await runCheck({})).toEqual(refused('holds no files'));
});

describe('in a folder', () => {
  test.each([
    ['plan.json', ''],
    ['prod/tfplan.json', '\n'],
    ['tfplan', 'Error: No configuration files'],
    ['plan.json', '{"message":"Not Found"}'],
    ['plan.json', '{"format_version":"1.0"}'],
    ['plan.out', SAVED_PLAN],
  ])('%s, which is no usable plan, is a gap', async (name, content) => {
    expect(gapsIn(await check({ [name]: content }))).toEqual([name]);
    expect(gapsIn(await check({ [name]: content, '.gitignore': '*plan*', 'a.yaml': SERVICE }))).toEqual([name]);
  });

  test('a saved plan beside its JSON is no gap, nor is other JSON with such a name', async () => {
    const files = { 'plan.out': SAVED_PLAN, 'plan.json': plan([]), 'backup/backup-plan.json': { Rules: [] } };
    expect(await check(files)).toMatchObject({ code: 0, checked: { files: 1 } });
  });

  test.each(['plan.json', 'prod.json'])('%s is judged although git ignores it', async (name) => {
    const files = { '.gitignore': '*.json', [name]: NEEDLESS_PLAN, 'old.json': NodeGroup(ALIAS), 'a.yaml': SERVICE };
    expect(rulesIn(await check(files))).toEqual(['needless-roll high', 'noop-versions low']);
  });

  test('where git ignores everything, everything is judged', async () => {
    expect(placesIn(await check({ 'out/.gitignore': '*', 'out/a.yaml': LOOPING_YAML }, ['out']))).toEqual([
      'out/a.yaml:9',
    ]);
  });
});

describe('several documents in a row', () => {
  test.each(['\n', ''])('are each judged, if they are plans', async (between) => {
    const { findings } = await checkPiped([PLAN, JSON.stringify(plan([])), PLAN].join(between));
    expect(findings.filter(({ rule }) => rule === 'needless-roll')).toHaveLength(2);
  });

  test('keep their lines, if they are manifests', async () => {
    const named = (name: string) => JSON.stringify({ ...NodeGroup(ALIAS), metadata: { name } });
    expect(placesIn(await checkPiped(`${named('a')}\n${named('b')}\n`))).toEqual(['-:1', '-:2']);
  });
});

test('a gzipped plan is judged', async () => {
  expect(await check({ 'plan.json.gz': gzipSync(PLAN) })).toMatchObject({ code: 1 });
});

describe('a comment above a separator', () => {
  const COMMENT = '# ltaudit:ignore nodegroup-update-loop on purpose\n';
  const other = LOOPING_YAML.replace('name: workers', 'name: other');
  const muted = async (text: string) => (await check({ 'a.yaml': text })).findings.filter(({ muted }) => muted).length;

  test('accepts nothing between two resources, and says so', async () => {
    const text = `${LOOPING_YAML}${COMMENT}\n---\n${other}`;
    expect(await muted(text)).toBe(0);
    expect((await checkPiped(text)).notes).toEqual([expect.stringContaining('line 10 of standard input is between')]);
  });

  test('stays with its resource when it is indented', async () => {
    expect(await muted(`${LOOPING_YAML}      ${COMMENT}---\n${other}`)).toBe(1);
  });

  test('does not reach past a resource of another kind', async () => {
    expect(await muted(`${COMMENT}---\n${SERVICE}---\n${other}`)).toBe(0);
  });
});
