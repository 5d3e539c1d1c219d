/** What scans have read of one action's events, and which spans of time are due to be looked up. */

import { sumBy } from 'es-toolkit';
import { windowMs } from '../../../core/history/loops';
import { byTime, type TrailEvent } from '../../../core/model/inventory';
import { type Sample, sampled } from '../../../core/model/read';
import { maskDeep } from '../../../core/secrets/mask';
import { groupBy } from '../../../core/util/collections';
import { DAY, HOUR, MINUTE } from '../../../core/util/time';
import type { Kind } from '../../aws/memory/memory';
import type { Scan } from '../../aws/scan';
import { CREATE_FLEET, RARE_WRITES, READS } from './actions';
import { PAGE_SIZE, type Span } from './lookups';

/** Events reach CloudTrail about 5 minutes late, with no guarantee. Every scan looks again at this much of the past. */
const OVERLAP = 2 * HOUR;
/** Events that are later than that, by up to a day, are looked for at this interval. Scans do not start to the second. */
const LATE_CHECK_EVERY = 3 * HOUR - MINUTE;
/** A loop that falls silent may only be late, until its all-clear has been sent. */
const UNTIL_ALL_CLEAR = 5 * HOUR;
const KEPT_OF_A_KIND = 500;
const KEPT_OF_AN_ACTION = 5000;

interface StoredLog {
  format: number;
  readTo: number;
  /** When a scan last looked for events that came up to a day late. */
  lateCheckAt: number;
  /** The page budget ran out, and every event was read only from this time on. */
  since?: number;
  /** Older events were read, but not all are kept. */
  keptSince?: number;
  events: TrailEvent[];
}

const FORMAT = 3;
/** Older formats kept less of these calls: not what they set, which refresh they started, or a hash of the request. */
const NEEDS_DETAILS = /(Create|Update)AutoScalingGroup|InstanceRefresh|ModifyLaunchTemplate|UpdateNodegroupConfig/;

const kindFor = (action: string): Kind<StoredLog> => ({
  name: 'trail',
  scheme: '1',
  migrate: (log) =>
    log.format === FORMAT
      ? log
      : {
          ...log,
          events: maskDeep(log.events),
          lateCheckAt: log.readTo,
          readTo: NEEDS_DETAILS.test(action) ? 0 : log.readTo,
        },
});

/** A fleet that does not fail ends its caller's run of failures, so nothing before it matters. */
function sinceLastLaunch(events: TrailEvent[]): TrailEvent[] {
  const kept = [...groupBy(events, ({ principal }) => principal).values()].flatMap((calls) => {
    const lastLaunch = calls.findLastIndex(({ failure }) => !failure);
    return calls.slice(Math.max(lastLaunch, 0));
  });
  return kept.sort(byTime);
}

/**
 * Keeps the newest calls of each kind, and the first, which shows when that kind began. No event after `keptSince`
 * was dropped.
 */
function thinned(events: TrailEvent[]): { events: TrailEvent[]; keptSince: number } {
  const kinds = groupBy(events, ({ subject, principal, failure }) =>
    [subject?.id, subject?.name, principal, failure?.code].join(),
  );
  const kept = [...kinds.values()].flatMap(([first, ...rest]) => [first, ...rest.slice(-KEPT_OF_A_KIND)]).sort(byTime);
  const oldestKept = (some: TrailEvent[], most: number) => (some.length > most && some.at(-most)?.at) || 0;
  const cuts = [...kinds.values()].map((kind) => oldestKept(kind, KEPT_OF_A_KIND));
  return { events: kept.slice(-KEPT_OF_AN_ACTION), keptSince: Math.max(oldestKept(kept, KEPT_OF_AN_ACTION), ...cuts) };
}

export class ActionLog {
  /** The look-ups add to this. */
  readonly found: TrailEvent[] = [];
  private readonly log: StoredLog;
  private readonly horizon: number;
  private isUpToDate = false;

  constructor(
    readonly action: string,
    private readonly scan: Scan,
  ) {
    const { now, settings, memory } = scan;
    const window = Math.min(windowMs({ now, thresholds: settings.thresholds }), 89 * DAY);
    this.horizon = now - (READS.includes(action) ? DAY : window);
    const remembered = memory.get(kindFor(action), action);
    this.log =
      remembered && remembered.readTo <= now ? remembered : { format: FORMAT, readTo: 0, lateCheckAt: now, events: [] };
  }

  /** What is new since the last scan, or may have arrived since. */
  get recent(): Span {
    const { events, readTo } = this.log;
    const { now } = this.scan;
    const [previous, newest] = [events.at(-2), events.at(-1)];
    const mayLoop =
      (newest?.failure && previous?.failure) || (newest?.requestHash && newest.requestHash === previous?.requestHash);
    const loopSeenAt = mayLoop && now - newest.at < UNTIL_ALL_CLEAR ? newest.at : now;
    return { start: Math.max(this.horizon, Math.min(readTo - OVERLAP, loopSeenAt)), end: now };
  }

  get wasReadBefore(): boolean {
    return this.recent.start > this.horizon;
  }

  /** About how many pages a look-up from this time on takes, going by what is remembered. */
  pagesSince(start: number): number {
    return 1 + Math.floor(sumBy(this.log.events, ({ at }) => Number(at >= start)) / PAGE_SIZE);
  }

  /** The spans that have to be looked up by this action's name now. */
  due(): Span[] {
    const { action, log, recent } = this;
    const { now } = this.scan;
    const isSampled = action === CREATE_FLEET || (READS.includes(action) && log.since !== undefined);
    if (isSampled || !this.wasReadBefore || now - log.lateCheckAt < LATE_CHECK_EVERY) {
      // After a refusal it is read on every scan, to see whether that repeats or the next call works.
      const canWait =
        RARE_WRITES.includes(action) &&
        this.wasReadBefore &&
        !log.events.some(({ at, failure }) => failure && now - at < DAY);
      return this.isUpToDate || canWait ? [] : [recent];
    }
    const start = Math.max(this.horizon, log.lateCheckAt - DAY);
    if (READS.includes(action) || this.pagesSince(start) <= 2)
      return [{ start: Math.min(start, recent.start), end: now }];
    // A busy action's whole day would take too many pages, so each part of it is read once more when it is a day old.
    const dayOld = { start: Math.min(start, now - DAY), end: now - DAY };
    return this.isUpToDate ? [dayOld] : [recent, dayOld];
  }

  /** Notes that `found` now holds this span, or the part of it from `reached` on. */
  markRead({ start, end }: Span, reached?: number): void {
    const { log, horizon } = this;
    const { now } = this.scan;
    if (start <= Math.max(horizon, log.lateCheckAt - DAY)) log.lateCheckAt = now;
    if (end < now || start > this.recent.start) return;
    if (reached !== undefined && reached > log.readTo) log.since = reached;
    log.readTo = now;
    this.isUpToDate = true;
  }

  /** Stores the log and gives its events. `sample` is set when some were dropped or never read. */
  remember(): { events: TrailEvent[]; sample?: Sample } {
    const { action, log, horizon } = this;
    const byId = new Map([...log.events, ...this.found].map((event) => [event.id, event]));
    const all = [...byId.values()].filter(({ at }) => at >= horizon).sort(byTime);
    const { events, keptSince: cutAt } = thinned(action === CREATE_FLEET ? sinceLastLaunch(all) : all);
    const inWindow = (time = 0) => (time > horizon ? time : undefined);
    const [since, keptSince] = [inWindow(log.since), inWindow(Math.max(cutAt, log.keptSince ?? 0))];
    this.scan.memory.set(kindFor(action), action, { ...log, format: FORMAT, since, keptSince, events });
    const exactSince = Math.max(since ?? 0, keptSince ?? 0);
    return { events, sample: exactSince ? { ...sampled(exactSince), skippedBefore: since } : undefined };
  }
}
