/** Plans of terraform-aws-modules/eks and terraform-aws-modules/autoscaling, which show no expression for a group's template. */
import { check, rulesIn } from '../../support/check';
import { MAY_ROLL, NEEDLESS, NOOP, outcomes, STALE } from '../../support/edits';
import { edited, nodegroup, plan, refers, scalingGroup, template, UNKNOWN } from '../../support/plans';

const variables = (...more: string[]) =>
  Object.fromEntries(
    ['launch_template_version', 'create_launch_template', 'launch_template_use_name_prefix', ...more].map((name) => [
      name,
      { default: null },
    ]),
  );
const NODE_GROUP_MODULE = { variables: variables('update_launch_template_default_version') };
const PIN = { launch_template_version: { constant_value: '1' } };
const HIDDEN = { expressions: undefined };

const described = (module: string, update_default_version = true) =>
  template(
    { before: { update_default_version }, after: { description: 'new' } },
    `${module}.aws_launch_template.this[0]`,
  );
const groupIn = (module: string) => nodegroup(HIDDEN, `${module}.aws_eks_node_group.this[0]`);
const judged = async (resources, module_calls, files = {}) =>
  outcomes(await check({ 'plan.json': plan(resources, { module_calls }), ...files }, ['plan.json']));

test.each([
  ['rolls at the next apply', {}, true, [NEEDLESS, NOOP]],
  ['does not when it is pinned to the same number', PIN, true, [NOOP]],
  ['does not when the default stays', {}, false, [NOOP]],
  ['may when the call passes a reference', { launch_template_version: refers('local.pin') }, true, [MAY_ROLL, NOOP]],
])('after a description edit, a node group %s', async (_, expressions, movesDefault, expected) => {
  expect(
    await judged([described('module.a', movesDefault), groupIn('module.a')], {
      a: { expressions, module: NODE_GROUP_MODULE },
    }),
  ).toEqual(expected);
});

test("the autoscaling module's group follows the latest version", async () => {
  const resources = [described('module.a', false), scalingGroup(HIDDEN, 'module.a.aws_autoscaling_group.this[0]')];
  expect(await judged(resources, { a: { module: { variables: variables() } } })).toEqual([NEEDLESS, NOOP]);
});

test('a pinned group does not get a new image', async () => {
  const image = edited({ image_id: 'ami-2', default_version: UNKNOWN }, {}, 'module.a.aws_launch_template.this[0]');
  const report = await check({
    'plan.json': plan([image, groupIn('module.a')], {
      module_calls: { a: { expressions: PIN, module: NODE_GROUP_MODULE } },
    }),
  });
  expect(rulesIn(report)).toEqual([STALE]);
});

describe('through the eks module', () => {
  const module = 'module.eks.module.eks_managed_node_group["web"]';
  const inner = {
    expressions: { launch_template_version: refers('each.value.launch_template_version') },
    module: NODE_GROUP_MODULE,
  };
  const source = (settings: string) => ({
    'main.tf': `module "eks" {\n  eks_managed_node_groups = { web = { ${settings} } }\n}\n`,
  });
  test.each([
    ['a map without a pin', { constant_value: { web: {} } }, {}, [NEEDLESS, NOOP]],
    ['a map with a pin', { constant_value: { web: { launch_template_version: '1' } } }, {}, [NOOP]],
    ['a hidden map', refers('local.subnets'), {}, [MAY_ROLL, NOOP]],
    [
      'a hidden map whose source has no pin',
      refers('local.subnets'),
      source('subnet_ids = local.subnets'),
      [NEEDLESS, NOOP],
    ],
    [
      'a hidden map whose source may have one',
      refers('local.pin'),
      source('launch_template_version = local.pin'),
      [MAY_ROLL, NOOP],
    ],
  ])('the outer call decides: %s', async (_, eks_managed_node_groups, files, expected) => {
    const eks = {
      source: 'terraform-aws-modules/eks/aws',
      expressions: { eks_managed_node_groups },
      module: { module_calls: { eks_managed_node_group: inner } },
    };
    expect(await judged([described(module), groupIn(module)], { eks }, files)).toEqual(expected);
  });
});
