/** The three ways in which CloudTrail is asked. It allows two calls a second, of 50 events each. */
import { LookupEventsCommand, type LookupEventsRequest } from '@aws-sdk/client-cloudtrail';
import type { TrailEvent } from '../../../core/model/inventory';
import { DAY, MINUTE, SECOND } from '../../../core/util/time';
import type { Scan } from '../../aws/scan';
import { eventRecord } from './record';

export interface Span {
  start: number;
  end: number;
}

const WRITE_PAGES = 10;

/** Gives each page's events, newest first, with how far back all have been read: undefined after the last page. */
async function* lookUp(key: 'EventName' | 'ReadOnly', value: string, { start, end }: Span, scan: Scan) {
  const input: LookupEventsRequest = {
    LookupAttributes: [{ AttributeKey: key, AttributeValue: value }],
    StartTime: new Date(start),
    EndTime: new Date(end),
    MaxResults: 50,
  };
  let [reached, pages] = [end, 0];
  do {
    const { Events = [], NextToken } = await scan.cloudtrail.send(new LookupEventsCommand(input));
    reached = Math.min(reached, ...Events.map(({ EventTime }) => EventTime?.getTime() ?? end));
    pages += 1;
    input.NextToken = NextToken || undefined;
    const events = Events.flatMap((record) => eventRecord.safeParse(record).data ?? []);
    yield { events, pages, reached: input.NextToken ? reached : undefined };
  } while (input.NextToken);
}

/** Adds to `found`, and gives how far back it got if it did not get to the start. */
type Reader = (action: string, span: Span, found: TrailEvent[], scan: Scan) => Promise<number | undefined>;

export const readWrites: Reader = async (action, span, found, scan) => {
  for await (const { events, pages, reached } of lookUp('EventName', action, span, scan)) {
    found.push(...events);
    if (pages === WRITE_PAGES || scan.focus?.hasEnough(found)) return reached;
  }
  return undefined;
};

/** What counts is in how many minutes calls were throttled, so each page skips to the minute before its last. */
export const sampleReads: Reader = async (action, { start, end }, found, scan) => {
  const quietPages = end - start >= DAY ? 4 : 2;
  const budget = () => (found.length > 0 ? scan.settings.thresholds.throttledMinutes + quietPages : quietPages);
  let until = end;
  for (let pages = 0; pages < budget(); pages += 1) {
    const { value: page } = await lookUp('EventName', action, { start, end: until }, scan).next();
    found.push(...(page?.events ?? []));
    if (page?.reached === undefined) return undefined;
    until = Math.floor(page.reached / MINUTE) * MINUTE - SECOND;
    if (until < start) return undefined;
  }
  return until;
};

/** Every service's writes together. Undefined as soon as they look like taking more than `mostPages`. */
export async function readAllWrites(span: Span, mostPages: number, scan: Scan): Promise<TrailEvent[] | undefined> {
  const found: TrailEvent[] = [];
  for await (const { events, pages, reached } of lookUp('ReadOnly', 'false', span, scan)) {
    found.push(...events);
    if (reached === undefined) break;
    const shareRead = (span.end - reached) / (span.end - span.start);
    if (pages >= mostPages * shareRead) return undefined;
  }
  return found;
}
