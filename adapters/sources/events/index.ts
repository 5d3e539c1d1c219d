/** CloudTrail's record of writes to the audited resources, and of throttled calls. */

import { sumBy } from 'es-toolkit';
import { byTime, type Inventory, type TrailEvent } from '../../../core/model/inventory';
import { type Read, type SourceRead, sampleIn, WHOLE } from '../../../core/model/read';
import { formatTime } from '../../../core/util/text';
import { DAY, MINUTE } from '../../../core/util/time';
import type { Scan } from '../../aws/scan';
import { savedList } from '../common/saved-list';
import { idOrName, type Job, type SourceAdapter } from '../source';
import { ALL_ACTIONS, CREATE_FLEET, READS, WRITES } from './actions';
import { ActionLog } from './log';
import { Lookups } from './lookups';
import { eventRecord } from './record';
import { writeEvent } from './write';

/** An event this recent shows that CloudTrail is keeping up. */
const USUAL_DELAY = 10 * MINUTE;

/** Where other services write little, looking up all writes together takes fewer calls than a look-up for each name. */
async function readTogether(writes: ActionLog[], logs: ActionLog[], lookups: Lookups, scan: Scan): Promise<void> {
  const span = { start: Math.min(...writes.map(({ recent }) => recent.start)), end: scan.now };
  const pagesByName = sumBy(writes, (log) => log.pagesSince(span.start));
  const events = await lookups.allWrites(span, pagesByName);
  if (!events) return;
  for (const log of logs.filter(({ action }) => !READS.includes(action))) {
    log.found.push(...events.filter(({ action }) => action === log.action));
    log.markRead(span);
  }
}

/** `job.only` names actions. By default it reads all that a rule uses. */
async function read(job: Job<TrailEvent>): Promise<SourceRead> {
  const { scan } = job;
  await scan.clock.untilSet();
  const lookups = new Lookups(job);
  const logs = (job.only?.map(idOrName) ?? ALL_ACTIONS).map((action) => new ActionLog(action, scan));
  const writes = logs.filter(({ action, wasReadBefore }) => WRITES.includes(action) && wasReadBefore);
  if (writes.length > 1) await job.attempt(() => readTogether(writes, logs, lookups, scan));
  scan.pacers.cloudtrail.expect(sumBy(logs, (log) => log.due().length));
  const byKey: Record<string, Read> = {};
  for (const log of logs) {
    for (const span of log.due())
      await job.attempt(async () => log.markRead(span, await lookups.byName(log.action, span, log.found)));
    const { events, sample } = log.remember();
    job.put(events);
    if (sample) byKey[log.action] = sample;
  }
  // A loop counts as over when it has been silent, and CloudTrail being behind looks just the same.
  if (!job.only && job.items.size > 0 && scan.now - lookups.newestAt > USUAL_DELAY)
    await job.attempt(() => lookups.findNewest({ start: scan.now - DAY, end: scan.now }));
  return { ...WHOLE, byKey, newestAt: job.only ? undefined : lookups.newestAt };
}

/** Says which writes were too many to read whole. */
const notes = ({ reads }: Inventory): string[] =>
  Object.entries(reads.events.byKey ?? {}).flatMap(([action, read]) => {
    const sample = sampleIn(read);
    if (!sample || READS.includes(action)) return [];
    const since = formatTime(sample.exactSince);
    return action === CREATE_FLEET
      ? `CloudTrail has too many CreateFleet events to read. Those before ${since} are only a sample, spread over the last hour.`
      : `CloudTrail's ${action} events were read back to ${since}, so the true counts may be higher.`;
  });

export const events: SourceAdapter<TrailEvent> = {
  read,
  notes,
  ...savedList('events', eventRecord, writeEvent),
  order: byTime,
};
