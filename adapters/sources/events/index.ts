import { windowMs } from '../../../core/history/loops';
import { byTime, type Inventory, type TrailEvent } from '../../../core/model/inventory';
import { type Read, type SourceRead, sampled, sampleIn, WHOLE } from '../../../core/model/read';
import { groupBy } from '../../../core/util/collections';
import { formatTime } from '../../../core/util/text';
import { DAY, MINUTE } from '../../../core/util/time';
import type { Kind } from '../../aws/memory/memory';
import type { Scan } from '../../aws/scan';
import { savedList } from '../common/saved-list';
import { idOrName, type Job, type SourceAdapter } from '../source';
import { readAllWrites, readWrites, type Span, sampleReads } from './lookups';
import { eventRecord } from './record';
import { writeEvent } from './write';

/** CloudTrail filters on one name at a time. The names that explain the most come first. */
const WRITES = [
  'CreateLaunchTemplateVersion',
  'UpdateNodegroupVersion',
  'CreateAutoScalingGroup',
  'UpdateNodegroupConfig',
  'UpdateAutoScalingGroup',
  'StartInstanceRefresh',
  'CreateLaunchTemplate',
  'ModifyLaunchTemplate',
  'CreateNodegroup',
  'DeleteLaunchTemplateVersions',
  'DeleteLaunchTemplate',
  'DeleteNodegroup',
  'DeleteAutoScalingGroup',
];
/** These are far too many to read, and matter only when they are throttled. */
const READS = [
  'DescribeLaunchTemplateVersions',
  'DescribeLaunchTemplates',
  'DescribeAutoScalingGroups',
  'DescribeNodegroup',
  'DescribeUpdate',
  'ListUpdates',
];

/** Events reach CloudTrail about 5 minutes late, with no guarantee. */
const OVERLAP = 30 * MINUTE;
const KEPT_OF_A_KIND = 500;
const KEPT_OF_AN_ACTION = 5000;

interface TrailLog {
  format?: 2;
  readTo: number;
  /** The page budget ran out, and every event was read only from this time on. */
  since?: number;
  /** Older events were read, but not all are kept. */
  keptSince?: number;
  events: TrailEvent[];
}

const trailOf = (action: string): Kind<TrailLog> => ({
  name: 'trail',
  scheme: '1',
  // Without `format`, events do not say what a call set on a group or which refresh it started.
  migrate: (log) =>
    !log.format && /(Create|Update)AutoScalingGroup|InstanceRefresh/.test(action) ? { ...log, readTo: 0 } : log,
});

/**
 * Of each kind of call the newest, and the first, which tells how long it has gone on. `keptSince` is the time from
 * which none was dropped.
 */
function thinned(events: TrailEvent[]): { events: TrailEvent[]; keptSince: number } {
  const distinct = [...new Map(events.map((event) => [event.id, event])).values()].sort(byTime);
  const kinds = groupBy(distinct, ({ subject, principal, failure }) =>
    [subject?.id, subject?.name, principal, failure?.code].join(),
  );
  const kept = [...kinds.values()].flatMap(([first, ...rest]) => [first, ...rest.slice(-KEPT_OF_A_KIND)]).sort(byTime);
  const oldestKept = (some: TrailEvent[], most: number) => (some.length > most && some.at(-most)?.at) || 0;
  const cuts = [...kinds.values()].map((kind) => oldestKept(kind, KEPT_OF_A_KIND));
  return { events: kept.slice(-KEPT_OF_AN_ACTION), keptSince: Math.max(oldestKept(kept, KEPT_OF_AN_ACTION), ...cuts) };
}

/** One action's events: what earlier scans read, and the span that this one has to add. */
class ActionLog {
  readonly span: Span;
  readonly found: TrailEvent[] = [];
  private readonly log: TrailLog;
  private readonly horizon: number;

  constructor(
    readonly action: string,
    private readonly scan: Scan,
  ) {
    const { now, settings, memory } = scan;
    const window = Math.min(windowMs({ now, thresholds: settings.thresholds }), 89 * DAY);
    this.horizon = now - (READS.includes(action) ? DAY : window);
    const remembered = memory.get(trailOf(action), action);
    this.log = remembered && remembered.readTo <= now ? remembered : { readTo: 0, events: [] };
    this.span = { start: Math.max(this.horizon, this.log.readTo - OVERLAP), end: now };
  }

  get wasReadBefore(): boolean {
    return this.span.start > this.horizon;
  }

  /** `found` now holds the whole span, or the part of it from `reached` on. */
  markRead(reached?: number): void {
    if (reached !== undefined && reached > this.log.readTo) this.log.since = reached;
    this.log.readTo = this.span.end;
  }

  remember(): TrailLog {
    const { log, horizon } = this;
    const { events, keptSince } = thinned([...log.events, ...this.found].filter(({ at }) => at >= horizon));
    const inWindow = (time = 0) => (time > horizon ? time : undefined);
    const current: TrailLog = {
      format: 2,
      readTo: log.readTo,
      since: inWindow(log.since),
      keptSince: inWindow(Math.max(keptSince, log.keptSince ?? 0)),
      events,
    };
    this.scan.memory.set(trailOf(this.action), this.action, current);
    return current;
  }
}

/** Where few writes have come since the last scan, one look-up gives them all. Gives the logs that it has dealt with. */
async function readTogether(logs: ActionLog[], { scan, attempt }: Job<TrailEvent>): Promise<ActionLog[]> {
  const writes = logs.filter(({ action, wasReadBefore }) => WRITES.includes(action) && wasReadBefore);
  if (writes.length < 2) return [];
  const span = { start: Math.min(...writes.map((log) => log.span.start)), end: writes[0]?.span.end ?? scan.now };
  let areTooMany = false;
  await attempt(async () => {
    const events = await readAllWrites(span, writes.length, scan);
    areTooMany = !events;
    if (!events) return;
    for (const log of writes) {
      log.found.push(...events.filter(({ action }) => action === log.action));
      log.markRead();
    }
  });
  return areTooMany ? [] : writes;
}

/** `job.only` names actions. By default it reads all that a rule uses. */
async function read(job: Job<TrailEvent>): Promise<SourceRead> {
  const { scan } = job;
  await scan.clock.untilSet();
  const logs = (job.only?.map(idOrName) ?? [...WRITES, ...READS]).map((action) => new ActionLog(action, scan));
  const done = await readTogether(logs, job);
  scan.pacers.cloudtrail.expect(logs.length - done.length);
  const byKey: Record<string, Read> = {};
  for (const log of logs) {
    const { action, span, found } = log;
    const lookUp = READS.includes(action) ? sampleReads : readWrites;
    if (!done.includes(log)) await job.attempt(async () => log.markRead(await lookUp(action, span, found, scan)));
    const { events, since = 0, keptSince = 0 } = log.remember();
    job.put(events);
    if (since || keptSince) byKey[action] = { ...sampled(Math.max(since, keptSince)), skippedBefore: since };
  }
  return { ...WHOLE, byKey };
}

/** Says which writes were too many to read whole. */
const notes = ({ reads }: Inventory): string[] =>
  WRITES.flatMap((action) => {
    const sample = sampleIn(reads.events.byKey?.[action]);
    return sample
      ? `CloudTrail's ${action} events were read back to ${formatTime(sample.exactSince)}, so counts from them are at least that many.`
      : [];
  });

export const events: SourceAdapter<TrailEvent> = {
  read,
  notes,
  ...savedList('events', eventRecord, writeEvent),
  key: ({ id }) => id,
  order: byTime,
};
