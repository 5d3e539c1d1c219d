import { DAY, HOUR, iso, MINUTE } from '../../../core/util/time';
import { auditOf, callsTo, digests, mapStore, runAt, serve, serveWithTable } from '../../support/live';
import { account, event, every, NOW, versionEvent } from '../../support/records';

const PERIOD = 15 * MINUTE;
const refused = (at: number) =>
  event('CreateAutoScalingGroup', at, { request: { autoScalingGroupName: 'db' }, error: ['ValidationError', 'No.'] });

/** The account at `now`, from `[when CloudTrail shows it, event]`. */
const shownAt = (now: number, arrivals) => ({
  ...account(arrivals.filter(([arrives]) => arrives <= now).map(([, logged]) => logged)),
  CapturedAt: iso(now),
});

describe.each([
  ['a quiet region', () => []],
  ['a region with many other writes', (at) => Array.from({ length: 40 }, (_, n) => event('PutBucketPolicy', at - n))],
  ['a region where the same action is busy', (at) => [versionEvent('busy', 1, at)]],
])('in %s', (_, noiseAt) => {
  /** How long after it arrived a scan first had the event. */
  async function foundAfter(delay: number, period: number) {
    const happened = NOW + MINUTE;
    const late = versionEvent('web', 2, happened);
    const end = happened + delay + 4 * HOUR;
    const noise = every(5 * MINUTE, 12 * 30, end).flatMap((at) => noiseAt(at).map((one) => [at, one]));
    const [aws, store] = [await serve(account()), mapStore()];
    for (let now = NOW; now <= end; now += period) {
      aws.account = shownAt(now, [...noise, [happened + delay, late]]);
      const { inventory } = await auditOf(aws, { now, store, config: { skipSources: ['nodegroups', 'groups'] } });
      if (inventory.events.some(({ id }) => id === late.Events[0].EventId)) return now - happened - delay;
    }
    return Number.POSITIVE_INFINITY;
  }

  test('the next scan finds an event that is two hours late', async () => {
    expect(await foundAfter(2 * HOUR - 2 * MINUTE, 2 * PERIOD)).toBeLessThan(2 * PERIOD);
  });

  test('a scan finds an event that is a day late', async () => {
    expect(await foundAfter(DAY, 1.5 * HOUR)).toBeLessThanOrEqual(3 * HOUR);
  });
});

test('the events of a busy action are read again once, when they are a day old', async () => {
  const busy = every(5 * MINUTE, 12 * 30, NOW + 3 * HOUR).map((at) => [at, versionEvent('busy', 1, at)]);
  const [aws, store] = [await serve(shownAt(NOW, busy)), mapStore()];
  await auditOf(aws, { store });
  aws.calls.length = 0;
  await auditOf(aws, { store, now: NOW + 3 * HOUR });
  const spans = callsTo(aws, 'LookupEvents')
    .filter(({ params }) => params.LookupAttributes[0]?.AttributeValue === 'CreateLaunchTemplateVersion')
    .map(({ params }) => [params.StartTime, params.EndTime].map((seconds) => (seconds * 1000 - NOW) / HOUR));
  expect(spans).toEqual([[-24, -21]]);
});

describe('the all-clear for a loop that only CloudTrail shows', () => {
  const loop = every(10 * MINUTE, 6).map((at) => [at, refused(at)]);

  /** When it is sent, counted from the last refusal that was shown in time. */
  async function allClearAfter(arrivals, hours = 5) {
    const aws = await serveWithTable(account());
    for (let now = NOW; now <= NOW + hours * HOUR; now += 2 * PERIOD) {
      aws.account = shownAt(now, [...loop, ...arrivals]);
      await runAt(aws, now);
      if (digests(aws).flat().includes('over high failing-loop db')) return (now - NOW) / HOUR;
    }
    return undefined;
  }

  test('is not sent while the loop continues and all events are late', async () => {
    const late = every(10 * MINUTE, 30, NOW + 5 * HOUR).map((at) => [at + 3 * HOUR, refused(at)]);
    expect(await allClearAfter(late)).toBeUndefined();
  });

  test('is sent without delay once CloudTrail shows any event from after the silence', async () => {
    const at = NOW + 70 * MINUTE;
    expect(await allClearAfter([[at, event('GetCallerIdentity', at)]])).toBeLessThanOrEqual(2.5);
  });

  test('is sent without delay when a call has worked', async () => {
    const worked = event('CreateAutoScalingGroup', NOW + MINUTE, { request: { autoScalingGroupName: 'db' } });
    expect(await allClearAfter([[NOW + MINUTE, worked]])).toBe(1.5);
  });

  test('waits three hours at most after the hour of silence', async () => {
    expect([4, 4.5]).toContain(await allClearAfter([]));
  });
});
