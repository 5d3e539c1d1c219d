import { parseSettings } from '../../../adapters/config/file';
import { planPrune } from '../../../core/queries/prunable';
import { Context } from '../../../core/usage/context';
import { DAY, HOUR, MINUTE } from '../../../core/util/time';
import { inventoryOf } from '../../support/judge';
import { account, every, group, mixedPolicy, nodegroup, reference, template } from '../../support/records';
import { ago, alarms, image, judgeBy, OLD } from '../rules/builders';

const RANCHER = 'rancher-managed-lt-prod';
const pools = (name, numbers) => numbers.map((number) => nodegroup(`prod/pool-${number}`, { uses: [name, number] }));
/** An old first version, and then one at each time. */
const written = (name, times, dataAt = () => image(1)) =>
  template(name, [{ at: OLD, data: image(0) }, ...times.map((at, index) => ({ at, data: dataAt(index) }))]);
const noopCount = async (...parts) => (await judgeBy('noop-versions').finding(parts))?.evidence.noopCount;

describe('neighbours that different groups use side by side', () => {
  const TIMES = every(20 * MINUTE, 6);

  test.each([
    ['equal', () => image(1)],
    ['of two kinds in turn', (index) => image(1 + (index % 2))],
  ])('are no edits when they are %s', async (_, dataAt) => {
    expect(await alarms(written('web', TIMES, dataAt))).not.toEqual([]);
    expect(await alarms(written('web', TIMES, dataAt), pools('web', [2, 3, 4, 5, 6, 7]))).toEqual([]);
  });

  test('are no churn', async () => {
    const web = written('web', every(HOUR, 30), (index) => image(index + 1));
    const numbers = Array.from({ length: 30 }, (_, index) => index + 2);
    expect(await alarms(web)).toEqual(['low version-churn web']);
    expect(await alarms(web, pools('web', numbers))).toEqual([]);
  });

  test('leave the other pairs to be judged', async () => {
    expect(await noopCount(written('web', TIMES), pools('web', [2, 3, 5]))).toBe(4);
  });

  test('include those that are named by an alias, and not those of one group', async () => {
    const web = written('web', [ago(2 * DAY), ago(DAY)]);
    const both = mixedPolicy(reference('web', 2), { LaunchTemplateSpecification: reference('web', 3) });
    expect(await noopCount(web, pools('web', [2]), group('api', { uses: ['web', '$Latest'] }))).toBeUndefined();
    expect(await noopCount(web, group('api', { MixedInstancesPolicy: both }))).toBe(1);
  });
});

describe("Rancher's template", () => {
  test.each([
    ['23 equal versions with no user', 23, [], []],
    ['24 equal versions with no user', 24, [], [`high version-loop ${RANCHER}`, `low noop-versions ${RANCHER}`]],
    ['30 equal versions with a user among them', 30, [16], []],
  ])('with %s', async (_, count, used, expected) => {
    expect(await alarms(written(RANCHER, every(20 * MINUTE, count)), pools(RANCHER, used))).toEqual(expected);
  });

  test('is known by its tag too', async () => {
    const writes = every(20 * MINUTE, 6).map((at) => ({ at }));
    expect(await alarms(template('web', writes, { tags: { 'rancher-managed-template': 'x' } }))).toEqual([]);
  });

  test('has no writer that undid another', async () => {
    const writes = ['a', 'b', 'a'].map((by, index) => ({ at: ago((3 - index) * DAY), by, data: image(index % 2) }));
    expect(await alarms(template(RANCHER, writes))).toEqual([]);
  });

  describe('whose numbers rise as old versions are deleted', () => {
    const rising = (span, ...newest) => template(RANCHER, [{ at: ago(span), data: image(0) }, ...newest]);
    const at = (minutes, number, data = image(1)) => ({ at: ago(minutes * MINUTE), number, data });

    test.each([
      ['with a no-op on top', rising(2 * DAY, at(5, 499), at(0, 500)), ['high version-loop', 'low noop-versions']],
      ['with no neighbour left', rising(2 * DAY, at(0, 500)), ['high version-loop']],
      ['with a change on top', rising(2 * DAY, at(5, 499), at(0, 500, image(2))), ['low version-churn']],
      ['by under 24 a day', rising(2 * DAY, at(5, 47), at(0, 48)), []],
      ['for under a day', rising(DAY / 2, at(5, 499), at(0, 500)), []],
      ['and have stopped', rising(2 * DAY, at(60, 500)), []],
    ])('%s', async (_, parts, expected) => {
      expect(await alarms(parts)).toEqual(expected.map((finding) => `${finding} ${RANCHER}`));
    });
  });

  test('offers prune only the no-ops that the rules count', async () => {
    async function offered(count) {
      const inventory = await inventoryOf(account(written(RANCHER, every(20 * MINUTE, count))));
      return planPrune(inventory.templates[0], new Context(inventory, parseSettings({}))).deleted.length;
    }
    expect([await offered(23), await offered(24)]).toEqual([0, 22]);
  });
});
