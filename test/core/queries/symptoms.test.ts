import { parseSettings } from '../../../adapters/config/file';
import { findLoop } from '../../../core/history/loops';
import { groupResource } from '../../../core/model/resources';
import { findSymptoms } from '../../../core/queries/symptoms';
import { Context } from '../../../core/usage/context';
import { DAY, MINUTE } from '../../../core/util/time';
import { inventoryOf } from '../../support/judge';
import { account, event, every, group, NOW } from '../../support/records';

test('a new rule that gives its loop is understood with no further code, also once the loop has stopped', async () => {
  const resource = groupResource({ name: 'web' });
  const newRule = {
    id: 'new-rule',
    *check(context) {
      const loop = findLoop('events', context.succeeded('web', 'UpdateAutoScalingGroup'), context);
      if (loop) yield { resource, title: 'It keeps being updated.', loop };
    },
  };
  const request = { autoScalingGroupName: 'web' };
  const calls = every(MINUTE, 40, NOW - DAY).map((at) => event('UpdateAutoScalingGroup', at, { request }));
  const context = new Context(await inventoryOf(account(group('web'), calls)), parseSettings({}));
  expect(findSymptoms([resource], context, [newRule])).toMatchObject([
    { rule: 'new-rule', rhythm: { lastAt: NOW - DAY, gap: MINUTE, isFromTrail: true } },
  ]);
});
