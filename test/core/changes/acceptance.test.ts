import { check, checkPiped } from '../../support/check';
import { ALIAS, annotated, composed, LOOPING_YAML, NodeGroup, toYaml } from '../../support/manifests';
import { NEEDLESS_PLAN } from '../../support/plans';

const DIRECTIVE = 'ltaudit:ignore nodegroup-update-loop on purpose';
const reasons = ({ findings }) => findings.map(({ muteReason }) => muteReason);

test.each([
  ['above it', `# ${DIRECTIVE}\n${LOOPING_YAML}`],
  ['above the first separator', `# ${DIRECTIVE}\n---\n${LOOPING_YAML}`],
  ['on its line', LOOPING_YAML.replace('$Latest', `$Latest # ${DIRECTIVE}`)],
  ['with several rules', `# ltaudit:ignore will-fail, nodegroup-update-loop -- on purpose\n${LOOPING_YAML}`],
  ['above its Composition', `# ${DIRECTIVE}\n${toYaml(composed(NodeGroup(ALIAS)))}`],
  ['as an annotation', toYaml(NodeGroup(ALIAS, annotated({ 'ltaudit/ignore': 'nodegroup-update-loop on purpose' })))],
])('a finding that is accepted %s stays listed, and passes', async (_, text) => {
  expect(await checkPiped(text)).toMatchObject({ code: 0, findings: [{ muted: true, muteReason: 'on purpose' }] });
});

test.each([
  ['for another rule', `# ltaudit:ignore will-fail on purpose\n${LOOPING_YAML}`, []],
  [
    'in another document',
    `kind: Other\n# ${DIRECTIVE}\n---\n${LOOPING_YAML}`,
    [expect.stringContaining('between two resources')],
  ],
  ['inside a value', `${LOOPING_YAML}    notes: |\n      # ${DIRECTIVE}\n`, []],
  [
    'without a reason',
    `# ltaudit:ignore nodegroup-update-loop\n${LOOPING_YAML}`,
    [expect.stringContaining('gives no reason')],
  ],
  [
    'with a typing error',
    `# ltaudit:ignore nodegroup-update-lop x\n${LOOPING_YAML}`,
    [expect.stringContaining('Did you mean')],
  ],
])('a directive %s accepts nothing', async (_, text, notes) => {
  expect(await checkPiped(text)).toMatchObject({ code: 1, notes });
});

test('in CloudFormation, a comment or Metadata applies to one resource', async () => {
  const group = (name: string, more = '') =>
    `  ${name}:\n    Type: AWS::AutoScaling::AutoScalingGroup\n    Properties: { LaunchTemplate: { Version: $Latest } }\n${more}`;
  const text = `Resources:\n${group('A')}  # ltaudit:ignore will-fail above\n${group('B')}${group('C', '    Metadata: { "ltaudit:ignore": [will-fail inside] }\n')}${group('D')}`;
  expect(reasons(await checkPiped(text))).toEqual([undefined, 'above', 'inside', undefined]);
});

test('in a Composition, a comment applies to one entry', async () => {
  const entry = (name: string) => `  - name: ${name}\n    base: ${JSON.stringify(NodeGroup(ALIAS))}\n`;
  const text = `apiVersion: apiextensions.crossplane.io/v1\nkind: Composition\nspec:\n  resources:\n${entry('a')}  # ${DIRECTIVE}\n${entry('b')}${entry('c')}`;
  expect(reasons(await checkPiped(text))).toEqual([undefined, 'on purpose', undefined]);
});

test.each([
  [
    'above the block',
    '# ltaudit:ignore needless-roll fresh nodes\nresource "aws_eks_node_group" "workers" {}',
    'fresh nodes',
  ],
  [
    'inside it',
    'resource "aws_eks_node_group" "workers" {\n  /* ltaudit:ignore needless-roll fresh nodes */\n}',
    'fresh nodes',
  ],
  ['in a string', 'resource "aws_eks_node_group" "workers" {\n  a = "# ltaudit:ignore needless-roll x"\n}', undefined],
  [
    'in the block before',
    'locals {\n  // ltaudit:ignore needless-roll x\n}\nresource "aws_eks_node_group" "workers" {}',
    undefined,
  ],
])('in a .tf file, a comment %s', async (_, source, reason) => {
  expect(reasons(await check({ 'main.tf': source, 'plan.json': NEEDLESS_PLAN }))).toEqual([reason, undefined]);
});

test("the config's mutes and disabled rules hold", async () => {
  const withConfig = (config) => check({ 'plan.json': NEEDLESS_PLAN, 'ltaudit.config.json': config });
  const mute = { rule: 'needless-*', resource: 'aws_eks_node_group.*', reason: 'ticket 7' };
  expect(await withConfig({ mute: [mute] })).toMatchObject({ code: 0, findings: [{ muteReason: 'ticket 7' }, {}] });
  expect(await withConfig({ mute: [{ ...mute, until: '2020-01-01' }] })).toMatchObject({ code: 1 });
  expect(await withConfig({ disabledRules: ['needless-roll'] })).toMatchObject({
    findings: [{ rule: 'noop-versions' }],
    skipped: [{ rule: 'needless-roll' }],
  });
});
