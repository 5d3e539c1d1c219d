import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE } from '../../core/util/time';
import { listen, shutDown } from '../support/aws/http';
import { callsTo, digests, risky, runAt, serveWithTable, tableIn } from '../support/live';
import { ACCOUNT, account, NOW, REGION } from '../support/records';

const OPENED = ['opened medium imdsv1-allowed web'];
const FINDINGS = `FINDING#${ACCOUNT}#${REGION}`;

test('a publish that takes longer than other calls may is waited for, and sent once', async () => {
  const aws = await serveWithTable(account(risky('web')));
  aws.intercept = ({ action }) => (action === 'Publish' ? sleep(1100) : undefined);
  await runAt(aws, NOW, { timeout: 1000 });
  expect(callsTo(aws, 'Publish')).toHaveLength(1);
  expect(digests(aws)).toEqual([OPENED]);
});

test('a publish whose answer is lost is not sent again in that run, but one that SNS refused is', async () => {
  const aws = await serveWithTable(account(risky('web')));
  const faults = ['throttle', 'error', 'drop-after'];
  aws.intercept = ({ action }) => (action === 'Publish' ? faults.shift() : undefined);
  await expect(runAt(aws, NOW)).rejects.toThrow('may or may not have');
  expect(digests(aws)).toEqual([OPENED]);
});

test('items that ltaudit did not write are passed over, and named', async () => {
  const aws = await serveWithTable(account(risky('web')));
  await tableIn(aws).write([
    { pk: FINDINGS, sk: 'no-format', status: 'open', rank: '4' },
    { pk: FINDINGS, sk: 'no-finding', format: 1 },
    { pk: `STATE#${ACCOUNT}#${REGION}`, sk: 'scan', format: 'one' },
  ]);
  await runAt(aws, NOW);
  await runAt(aws, NOW + 15 * MINUTE);
  expect(digests(aws)).toEqual([OPENED]);
  expect((await aws.items()).find(({ sk }) => sk === 'scan').notes).toEqual([
    expect.stringMatching(/2 items .*no-finding.*no-format/),
  ]);
});

test('an item of a later format stops the run before it can be overwritten', async () => {
  const aws = await serveWithTable(account(risky('web')));
  await tableIn(aws).write([{ pk: FINDINGS, sk: 'later', format: 2 }]);
  await expect(runAt(aws, NOW)).rejects.toThrow('needs a newer ltaudit');
});

test("a table's page that leads back to itself is not followed without end", async () => {
  const page = JSON.stringify({ Items: [], LastEvaluatedKey: { pk: { S: FINDINGS }, sk: { S: 'again' } } });
  const server = createServer((_, response) => response.end(page));
  const table = tableIn({ endpoint: await listen(server) });
  const reading = table.partition(FINDINGS, { mostPages: 10 }).finally(() => shutDown(server));
  await expect(reading).rejects.toThrow('the same page twice');
});
