/** Scans that ask less because they remember, held against scans that list everything. */
import { toSnapshot } from '../../../adapters/saved/snapshot';
import { DAY, HOUR, iso, MINUTE } from '../../../core/util/time';
import { brief, findingsOf } from '../../support/judge';
import { auditOf, callsTo, mapStore, serve } from '../../support/live';
import * as records from '../../support/records';

const { NOW, account, event, every, nodegroup, nodegroupEvent, template, versionUpdate } = records;
const PERIOD = 15 * MINUTE;
const DELAY = 5 * MINUTE;
const web = template('web', [{ at: NOW - 90 * DAY }, { at: NOW - 80 * DAY }]);

/** The account at `now`. A call is `{ at, version?, status?, error?, isNameless? }`, and CloudTrail shows it late. */
function worldAt(now: number, calls, { movesModifiedAt = true } = {}) {
  const made = calls.filter(({ at }) => at <= now);
  const updates = made
    .filter(({ error }) => !error)
    .map(({ at, version = 1, status }) => versionUpdate(at, 'web', version, { status }));
  const events = made
    .filter(({ at }) => at <= now - DELAY && at > NOW - 2 * HOUR)
    .map(({ at, version = 1, error, isNameless }) =>
      isNameless
        ? event('UpdateNodegroupVersion', at)
        : nodegroupEvent('UpdateNodegroupVersion', 'prod/web', at, { request: { launchTemplate: { version } }, error }),
    );
  const uses = ['web', made.findLast(({ error, status }) => !error && !status)?.version ?? 1];
  const group = nodegroup('prod/web', {
    uses,
    updates,
    at: NOW - 85 * DAY,
    ...(!movesModifiedAt && { modifiedAt: iso(NOW - 9 * DAY) }),
  });
  return { ...account(web, group, events), CapturedAt: iso(now) };
}

/** Each scan's findings and calls, and the findings of all that there was to read at its time. */
async function scans(count: number, world, intercept?) {
  const [aws, store] = [await serve(account(), { order: 'shuffled' }), mapStore()];
  aws.intercept = intercept;
  const results = [];
  for (let index = 0; index < count; index += 1) {
    const now = NOW + index * PERIOD;
    aws.account = world(now);
    aws.calls.length = 0;
    const { findings } = await auditOf(aws, { now, store });
    results.push({
      found: brief(findings),
      truth: brief(await findingsOf(aws.account)),
      listings: callsTo(aws, 'ListUpdates').filter(({ params }) => !params.nextToken).length,
      lookups: callsTo(aws, 'LookupEvents').map(({ params }) => params.LookupAttributes[0]?.AttributeValue),
    });
  }
  return results;
}

function expectAtMostOneScanLate(results, expected: string) {
  expect(results.flatMap(({ truth }) => truth)).toContain(expected);
  for (const [index, { truth }] of results.slice(0, -1).entries())
    expect(results.slice(0, index + 2).flatMap(({ found }) => found)).toEqual(expect.arrayContaining(truth));
}

const TRAILS = [
  ['readable', undefined],
  ['denied', ({ service }) => (service === 'cloudtrail' ? 'denied' : undefined)],
];
const settled = { at: NOW - 10 * DAY };
const from = (start: number, gap: number, count: number, call = {}) =>
  every(gap, count, start + (count - 1) * gap).map((at) => ({ at, ...call }));

describe.each(TRAILS)('with CloudTrail %s, no finding opens more than a scan late', (_, intercept) => {
  describe.each([true, false])('where an update moves modifiedAt: %s', (movesModifiedAt) => {
    const start = NOW + 28 * MINUTE;
    test.each([
      ['high nodegroup-update-loop prod/web', from(start, 10 * MINUTE, 6)],
      ['high needless-roll prod/web', [{ at: start, version: 2 }]],
      ['medium nodegroup-stuck prod/web', [{ at: start, status: 'Failed' }]],
      ['medium nodegroup-stuck prod/web', [{ at: start, status: 'Failed', isNameless: true }]],
    ])('%s', async (expected, calls) => {
      const results = await scans(6, (now) => worldAt(now, [settled, ...calls], { movesModifiedAt }), intercept);
      expectAtMostOneScanLate(results, expected);
    });
  });
});

test('a quiet node group is listed daily, and on every scan without CloudTrail', async () => {
  const world = (now) => worldAt(now, [settled]);
  expect((await scans(3, world)).map(({ listings }) => listings)).toEqual([1, 0, 0]);
  expect((await scans(3, world, TRAILS[1][1])).map(({ listings }) => listings)).toEqual([1, 1, 1]);

  const [aws, store] = [await serve(world(NOW)), mapStore()];
  for (const hours of [0, 23, 24, 25]) await auditOf(aws, { store, now: NOW + hours * HOUR });
  expect(callsTo(aws, 'ListUpdates')).toHaveLength(2);
});

describe('a long loop', () => {
  const LOOP = 'high nodegroup-update-loop prod/web';
  const loopUntil = (end: number) => every(MINUTE, 1100 + (end - NOW) / MINUTE, end).map((at) => ({ at }));

  test('is listed every two hours, and stays open in between', async () => {
    const results = await scans(18, (now) => worldAt(now, loopUntil(now)));
    expect(results.map(({ listings }) => listings).join('')).toBe('100000001000000010');
    expect(results.map(({ found }) => found)).toEqual(results.map(({ truth }) => truth));
    expect(results.at(-1).found).toContain(LOOP);
  });

  test('is still open in a snapshot that was made between two listings', async () => {
    const [aws, store] = [await serve(worldAt(NOW, loopUntil(NOW))), mapStore()];
    await auditOf(aws, { store });
    const now = NOW + 7 * PERIOD;
    aws.account = worldAt(now, loopUntil(now));
    const { inventory, findings } = await auditOf(aws, { store, now });
    expect([inventory.nodegroups[0].listedAt, brief(findings)]).toEqual([NOW, expect.arrayContaining([LOOP])]);
    expect(await findingsOf(toSnapshot(inventory))).toEqual(findings);
  });

  test('is listed on every scan without CloudTrail', async () => {
    const results = await scans(3, (now) => worldAt(now, loopUntil(now)), TRAILS[1][1]);
    expect(results.map(({ listings }) => listings)).toEqual([1, 1, 1]);
  });

  const end = NOW + 40 * MINUTE;
  test.each([
    ['moves to another version', 'high needless-roll prod/web', from(end + MINUTE, MINUTE, 90, { version: 2 })],
    [
      'ends in an update that fails',
      'medium nodegroup-stuck prod/web',
      [...from(end + MINUTE, MINUTE, 4), { at: end + 5 * MINUTE, status: 'Failed' }],
    ],
    [
      'is refused',
      'high failing-loop prod/web',
      from(end + MINUTE, MINUTE, 90, { error: ['InvalidRequestException', 'No.'] }),
    ],
  ])('is listed at once when it %s', async (_, expected, calls) => {
    const history = [...loopUntil(NOW).slice(0, -1), ...from(NOW, MINUTE, 41), ...calls];
    expectAtMostOneScanLate(await scans(7, (now) => worldAt(now, history)), expected);
  });

  test('ends when it would have anyway', async () => {
    const results = await scans(9, (now) => worldAt(now, loopUntil(end)));
    expect(results.map(({ found }) => found.includes(LOOP))).toEqual(results.map(({ truth }) => truth.includes(LOOP)));
    expect(results.at(-1).found).not.toContain(LOOP);
  });
});

describe("CloudTrail's writes", () => {
  const call = { request: { autoScalingGroupName: 'db' }, error: ['ValidationError', 'No.'] };
  const failing = from(NOW + MINUTE, 10 * MINUTE, 5).map(({ at }) => [at, event('CreateAutoScalingGroup', at, call)]);
  const world = (noise: number) => (now) => ({
    ...account(
      failing.filter(([at]) => at <= now - DELAY).map(([, logged]) => logged),
      every((45 * MINUTE) / noise, noise, now).map((at) => event('PutBucketPolicy', Math.round(at))),
    ),
    CapturedAt: iso(now),
  });

  test.each([
    ['take one look-up when they are few', 10, 1, 0],
    ['take a few pages when there are more', 120, 3, 0],
    ['are looked up by name once a page shows that they are too many', 900, 1, 14],
  ])('%s', async (_, noise, together, byName) => {
    const results = await scans(5, world(noise));
    expectAtMostOneScanLate(results, 'high failing-loop db');
    const writes = results[1].lookups.filter((name) => !/^(Describe|List)/.test(name));
    expect([writes.lastIndexOf('false') + 1, writes.length]).toEqual([together, together + byName]);
  });
});
