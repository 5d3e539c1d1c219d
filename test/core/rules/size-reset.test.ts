import { DAY, MINUTE } from '../../../core/util/time';
import { AGENTS, group, nodegroup, nodegroupEvent, uuid } from '../../support/records';
import { groupUpdate, resized, sizeCut } from '../../support/troubles';
import { ago, judgeBy, keptByEks, OLD } from './builders';

const { finding, severity } = judgeBy('size-reset');
const web = group('web', { sizes: [0, 99, 10], tags: { ManagedBy: 'terraform' } });
const twice = (options = {}) => [3 * DAY, DAY].map((age) => sizeCut('web', ago(age), options));

test.each([
  ['twice', twice(), 'medium'],
  ['once', sizeCut('web', ago(DAY)), undefined],
  ['twice, the first over 7 days ago', [8 * DAY, DAY].map((age) => sizeCut('web', ago(age))), undefined],
  ['by one', twice({ from: 3, to: 2 }), undefined],
  ['by under a quarter', twice({ from: 20, to: 16 }), undefined],
  ['and an autoscaler restores half', twice({ from: 10, to: 4, by: 'set', back: 7 }), 'medium'],
  ['and under half is restored', twice({ from: 10, to: 4, back: 6 }), undefined],
  ['and it is restored after over an hour', twice({ after: 61 * MINUTE }), undefined],
  ['and a schedule restores it', twice({ by: 'schedule' }), undefined],
  ['by a person', twice({ agent: AGENTS.cli }), undefined],
  ['by an autoscaler, on a group that Terraform tagged', twice({ agent: 'aws-sdk-go/1.44' }), undefined],
  ['by a controller', twice({ agent: AGENTS.crossplane }), 'medium'],
])('a size that is cut %s', async (_, parts, expected) => {
  expect(await severity([web, parts])).toBe(expected);
});

test('a rolling update that takes back its own rise is no reset', async () => {
  const rises = [3 * DAY, DAY]
    .map((age) => ago(age + 20 * MINUTE))
    .map((at) => [groupUpdate('web', at, { desiredCapacity: 10 }), resized('web', at, 'update', 3, 10)]);
  expect(await severity([web, rises, twice()])).toBeUndefined();
});

test("a node group's size is reset through EKS, and the fix is the one for a node group", async () => {
  const own = `eks-web-${uuid('prod/web')}`;
  const cuts = [3 * DAY, DAY]
    .map(ago)
    .map((at) => [
      nodegroupEvent('UpdateNodegroupConfig', 'prod/web', at - 20_000, { agent: AGENTS.terraform }),
      sizeCut(own, at, { by: 'set', agent: 'eks-nodegroup.amazonaws.com' }),
    ]);
  const found = await finding([nodegroup('prod/web'), keptByEks('prod/web', [{ at: OLD }]), cuts]);
  expect(found).toMatchObject({ resource: { name: 'prod/web' }, evidence: { count: 2, from: 10, to: 3 } });
  expect(found.fix).toContain('scaling_config[0].desired_size');
});
