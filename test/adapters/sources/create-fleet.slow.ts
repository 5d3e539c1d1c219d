import { HOUR, MINUTE, SECOND } from '../../../core/util/time';
import { auditOf, callsTo, mapStore, serve } from '../../support/live';
import { account, event, every, fleetEvent, NOW } from '../../support/records';

const QUOTA = { errors: [['VcpuLimitExceeded', 'Too many.']] };
const lookups = (aws, action) =>
  callsTo(aws, 'LookupEvents').filter(({ params }) => params.LookupAttributes[0]?.AttributeValue === action);

describe('CreateFleet', () => {
  test('takes three look-ups that are spread over the last hour, and is reported as a sample', async () => {
    const aws = await serve(account(every(2 * SECOND, 2000).map((at) => fleetEvent(at, QUOTA))));
    const { inventory, notes, gaps } = await auditOf(aws);
    expect(lookups(aws, 'CreateFleet').map(({ params }) => (NOW - params.EndTime * 1000) / MINUTE)).toEqual([
      0, 20, 40,
    ]);
    expect(inventory.events).toHaveLength(150);
    expect(inventory.reads.events.byKey.CreateFleet).toMatchObject({ why: 'sampled', exactSince: NOW - 98 * SECOND });
    expect([notes, gaps]).toEqual([[expect.stringMatching(/CreateFleet .* sample/)], []]);
  });

  test('is read whole where three pages hold it', async () => {
    const { inventory, notes } = await auditOf(
      await serve(account(every(HOUR, 120).map((at) => fleetEvent(at, QUOTA)))),
    );
    expect([inventory.events.length, notes]).toEqual([120, []]);
  });

  test("is kept only from each caller's last launch on", async () => {
    const calls = [
      every(MINUTE, 9, NOW - HOUR).map((at, index) => fleetEvent(at, index % 2 ? QUOTA : {})),
      fleetEvent(NOW - MINUTE, QUOTA),
      fleetEvent(NOW - 2 * HOUR, { ...QUOTA, by: 'runner' }),
    ];
    const { events } = (await auditOf(await serve(account(calls)))).inventory;
    expect(events.map(({ fleet }) => fleet.outcome)).toEqual(['failed', 'launched', 'failed']);
  });
});

test("a group's rarer edits are looked up every three hours, and on every scan after a refusal", async () => {
  const refusal = event('PutScalingPolicy', NOW, {
    request: { autoScalingGroupName: 'web' },
    error: ['ValidationError', 'No.'],
  });
  const otherWrites = every(3 * SECOND, 4000, NOW + 3 * HOUR).map((at) => event('PutBucketPolicy', at));
  const [aws, store] = [await serve(account(refusal, otherWrites)), mapStore()];
  for (const hours of [0, 1, 2, 3]) await auditOf(aws, { store, now: NOW + hours * HOUR });
  expect([lookups(aws, 'PutScalingPolicy').length, lookups(aws, 'PutWarmPool').length]).toEqual([4, 2]);
});
