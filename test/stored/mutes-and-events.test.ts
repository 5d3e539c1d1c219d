import { MINUTE } from '../../core/util/time';
import { risky, runAt, serveWithTable, tableIn } from '../support/live';
import { account, NOW } from '../support/records';
import { items } from './table/format-1-mutes-and-events.json';

test('a stored mute still holds, and only the event that was owed is sent', async () => {
  const aws = await serveWithTable(account(['muted', 'told', 'owed'].map((name) => risky(name))));
  await tableIn(aws).write(items);
  await runAt(aws, NOW + 15 * MINUTE, { config: { eventBus: 'org' } });
  expect([aws.published, aws.events.map(({ detail }) => detail.resource.name)]).toEqual([[], ['owed']]);
});

test("the table is written with format 1's attribute names", async () => {
  const aws = await serveWithTable(account([risky('web')]));
  await runAt(aws, NOW);
  const item = (await aws.items()).find(({ finding }) => finding?.rule === 'imdsv1-allowed');
  expect(item).toMatchObject({
    format: 1,
    restsOn: expect.arrayContaining(['versions']),
    alert: { told: { at: NOW } },
  });
});
