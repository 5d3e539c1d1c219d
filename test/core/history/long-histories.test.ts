import { parseSettings } from '../../../adapters/config/file';
import { causeOfVersions } from '../../../core/attribution/culprit';
import { classifyRefreshes } from '../../../core/history/group-rolls';
import { Context } from '../../../core/usage/context';
import { MINUTE } from '../../../core/util/time';
import { inventoryOf } from '../../support/judge';
import { account, event, every, group, template, versionEvent } from '../../support/records';
import { changes } from '../rules/builders';

/** How often `work` looks at a CloudTrail event. Unlike a clock, this gives the same on a busy machine. */
async function looksAtEvents(parts, work) {
  const inventory = await inventoryOf(account(parts));
  let looks = 0;
  const counter = {
    get(call, key) {
      looks += 1;
      return call[key];
    },
  };
  const events = inventory.events.map((call) => new Proxy(call, counter));
  work(new Context({ ...inventory, events }, parseSettings({})));
  return looks;
}

const request = { autoScalingGroupName: 'web', launchTemplate: { launchTemplateName: 'web', version: '$Latest' } };

test.each([
  [
    "classifying a group's refreshes",
    (times) => [
      template('web'),
      group('web', { uses: ['web', '$Latest'], refreshes: times.map((at) => ({ at })) }),
      times.map((at) => event('UpdateAutoScalingGroup', at, { request })),
    ],
    (context) => classifyRefreshes(context.group('web'), context),
  ],
  [
    'naming the writer of each version',
    (times) => [template('web', changes(times)), times.map((at, index) => versionEvent('web', index + 2, at))],
    (context) => {
      const web = context.template({ name: 'web' });
      for (const version of web.versions) causeOfVersions([version], web, context);
    },
  ],
])('%s takes about twice the work for twice the history', async (_, partsAt, work) => {
  const short = await looksAtEvents(partsAt(every(MINUTE, 100)), work);
  const long = await looksAtEvents(partsAt(every(MINUTE, 200)), work);
  expect(long / short).toBeLessThan(2.5);
});
