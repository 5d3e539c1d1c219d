import { DAY, HOUR, MINUTE } from '../../core/util/time';
import { runAt, serveWithTable } from '../support/live';
import { account, every, launchData, NOW, template } from '../support/records';

const PERIOD = 15 * MINUTE;

const findingWrites = (aws) =>
  aws.calls
    .flatMap(({ params }) => Object.values(params.RequestItems ?? {}).flat())
    .filter(({ PutRequest }) => PutRequest?.Item.finding);

const storedTimelines = async (aws) => (await aws.items()).flatMap(({ timeline }) => timeline ?? []);

test('a real change is stored at once, even though the finding stays the same', async () => {
  const data = launchData({ MetadataOptions: { HttpTokens: 'optional' } });
  const versions = ['ami-1', 'ami-2', 'ami-3', 'ami-4'].map((ImageId, index) => ({
    at: NOW - (3 - index) * DAY,
    data: { ...data, ImageId },
  }));
  const withFirst = (total: number) => account(template('web', versions.slice(0, total), { defaultVersion: 1 }));
  const aws = await serveWithTable(withFirst(3));
  await runAt(aws, NOW - PERIOD);
  const findings = async () => (await aws.items()).flatMap(({ finding }) => finding?.title ?? []);
  const before = await findings();
  aws.account = withFirst(4);
  await runAt(aws, NOW + PERIOD);
  expect(await findings()).toEqual(before);
  const changes = (await storedTimelines(aws)).map(({ changes }) => changes.map(({ version }) => version));
  expect(changes).toEqual([[2, 3, 4]]);
});

test('a forecast that only moves with the clock causes no write', async () => {
  const writes = every(2 * HOUR, 30).map((at) => ({ at }));
  const aws = await serveWithTable(account(template('web', writes)));
  await runAt(aws, NOW);
  expect(await storedTimelines(aws)).toContainEqual(expect.objectContaining({ fullAt: expect.any(Number) }));
  aws.calls.length = 0;
  await runAt(aws, NOW + PERIOD);
  expect(findingWrites(aws)).toEqual([]);
});
