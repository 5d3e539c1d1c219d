import { gzipSync } from 'node:zlib';
import { parseSettings } from '../../../adapters/config/file';
import { evaluate } from '../../../core/evaluate';
import { DAY, iso, MINUTE } from '../../../core/util/time';
import { brief, inventoryOf } from '../../support/judge';
import { ACCOUNT, account, event, every, group, image, NOW, REGION, template } from '../../support/records';
import { fileWith, folderWith, read } from './folder';

const judged = async (...documents) =>
  brief(evaluate(await inventoryOf(...documents), parseSettings({})).sightings.map(({ finding }) => finding));

describe('a file with CapturedAt vouches', () => {
  const web = template('web', [{ at: NOW - 9 * DAY }]);
  const CapturedAt = iso(NOW);

  test.each([
    ['template', ['gone', 1], 'critical dangling-reference web'],
    ['version', ['web', 2], 'critical dangling-reference web'],
    ['image', ['web', 1], 'high cannot-launch web'],
  ])('that a %s is missing only for the users in it', async (_, uses, finding) => {
    const [user, captured] = [group('web', { uses }), account(web, { Images: [] })];
    expect(await judged(account(captured, user))).toEqual([finding]);
    expect(await judged(account(captured, user), user, group('beside', { uses }))).toEqual([finding]);
    expect(await judged(captured, user)).toEqual([]);
    expect(await judged(captured, { ...user, CapturedAt })).toEqual([]);
  });

  test('not for a user that another file shows on a later version', async () => {
    expect(await judged(account(web, group('web', { uses: ['web', 1] })), group('web', { uses: ['web', 2] }))).toEqual(
      [],
    );
  });

  test("not for the versions of another file's template", async () => {
    const filtered = template('other', [{ at: NOW - DAY, number: 7 }]);
    expect(await judged(account(web, group('web', { uses: ['other', 3] })), filtered)).toEqual([]);
  });

  test('not for a key that it lacks', async () => {
    expect(await judged(account(web, group('web', { uses: ['web', 1] })), image('ami-other'))).toEqual([]);
  });
});

describe("CloudTrail's own records", () => {
  const call = { request: { autoScalingGroupName: 'db' }, error: ['ValidationError', 'No.'] };
  const Events = every(10 * MINUTE, 6).flatMap((at) => event('CreateAutoScalingGroup', at, call).Events);
  const Records = Events.map(({ CloudTrailEvent }) => JSON.parse(CloudTrailEvent));
  const packed = (document) => gzipSync(JSON.stringify(document));
  const unrelated = {
    ...Records[0],
    eventID: 'other',
    eventName: 'PutObject',
    eventSource: 's3.amazonaws.com',
    awsRegion: 'us-east-1',
  };

  test.each([
    ['a log file', { 'log.json': { Records } }],
    ['a gzipped one', { 'log.json.gz': packed({ Records }) }],
    ['one that the browser unpacked', { 'log.json.gz': { Records } }],
    ['bare records', Object.fromEntries(Records.map((record, index) => [`${index}.json`, record]))],
    [
      "a bucket's folders",
      {
        'CloudTrail/us-east-2/2026/12/01/a.json.gz': packed({ Records: Records.slice(0, 4) }),
        'CloudTrail/us-east-2/2026/12/01/b.json.gz': packed({ Records: [unrelated, ...Records.slice(3)] }),
        'CloudTrail-Digest/us-east-2/2026/12/01/c.json.gz': packed({ awsAccountId: ACCOUNT, logFiles: [] }),
      },
    ],
  ])('%s gives what lookup-events does', async (_, files) => {
    const { events, target } = await read([folderWith(files)]);
    expect([events.length, target]).toEqual([6, { account: ACCOUNT, region: REGION }]);
    expect(events).toEqual((await inventoryOf({ Events })).events);
  });

  test('may come gzipped on standard input', async () => {
    expect((await read(['-'], [packed({ Records })])).events).toHaveLength(6);
  });

  test('are refused when they are of two regions', async () => {
    const folder = folderWith({ 'a.json': { Records }, 'b.json': { ...Records[0], awsRegion: 'eu-west-1' } });
    await expect(read([folder])).rejects.toThrow(/a.json is from region us-east-2, but .*b.json from eu-west-1/);
  });

  test('are refused, by name, when a download was cut off', async () => {
    const file = fileWith(packed({ Records }).subarray(0, 100), 'log.json.gz');
    await expect(read([file])).rejects.toThrow(/log.json.gz: it cannot be unpacked/);
  });
});
