/** The ways in which CloudTrail is asked. It allows two calls a second, of 50 events each. */
import { type LookupAttribute, paginateLookupEvents } from '@aws-sdk/client-cloudtrail';
import type { TrailEvent } from '../../../core/model/inventory';
import { DAY, HOUR, MINUTE, SECOND } from '../../../core/util/time';
import type { Job } from '../source';
import { CREATE_FLEET, READS } from './actions';
import { eventRecord } from './record';

export interface Span {
  start: number;
  end: number;
}

export const PAGE_SIZE = 50;
/** A first read could go on for days of events. A later one has only a few hours to cover, and should finish. */
const [FIRST_PAGES, LATER_PAGES] = [10, 20];
const FLEET_PAGES = 3;

const ALL_WRITES: LookupAttribute[] = [{ AttributeKey: 'ReadOnly', AttributeValue: 'false' }];
const named = (action: string): LookupAttribute[] => [{ AttributeKey: 'EventName', AttributeValue: action }];

/** Anyone's call can be among the events, and one that cannot be parsed must not hide the others. */
const lenientRecord = eventRecord.catch(undefined);

export class Lookups {
  /** The time of the newest event that CloudTrail has shown, of any kind and any caller. */
  newestAt = 0;

  constructor(private readonly job: Job<TrailEvent>) {}

  /** Adds an action's events to `found`. If it read only a part of the span, it gives the time at which that starts. */
  byName(action: string, span: Span, found: TrailEvent[]): Promise<number | undefined> {
    if (action === CREATE_FLEET) return this.sampleFleets(span, found);
    return READS.includes(action) ? this.sampleReads(action, span, found) : this.readWrites(action, span, found);
  }

  /** Every service's writes together. Undefined as soon as they look like taking more than `mostPages`. */
  async allWrites(span: Span, mostPages: number): Promise<TrailEvent[] | undefined> {
    const found: TrailEvent[] = [];
    for await (const { events, pages, reached } of this.pages(ALL_WRITES, span)) {
      found.push(...events);
      if (reached === undefined) break;
      const shareRead = (span.end - reached) / (span.end - span.start);
      if (pages >= mostPages * shareRead) return undefined;
    }
    return found;
  }

  /** Asks for the one newest event, which shows how far behind CloudTrail is. */
  async findNewest(span: Span): Promise<void> {
    await this.pages([], span, 1).next();
  }

  /** Gives each page's events, newest first, with how far back all have been read: undefined after the last page. */
  private async *pages(LookupAttributes: LookupAttribute[], { start, end }: Span, MaxResults = PAGE_SIZE) {
    const input = { LookupAttributes, StartTime: new Date(start), EndTime: new Date(end), MaxResults };
    let [reached, pages] = [end, 0];
    for await (const { Events = [], NextToken } of paginateLookupEvents({ client: this.job.scan.cloudtrail }, input)) {
      const times = Events.flatMap(({ EventTime }) => EventTime?.getTime() ?? []);
      reached = Math.min(reached, ...times);
      this.newestAt = Math.max(this.newestAt, ...times);
      pages += 1;
      yield { events: this.job.parse(lenientRecord, Events), pages, reached: NextToken ? reached : undefined };
    }
  }

  private async readWrites(action: string, span: Span, found: TrailEvent[]): Promise<number | undefined> {
    const mostPages = span.end - span.start > 2 * DAY ? FIRST_PAGES : LATER_PAGES;
    for await (const { events, pages, reached } of this.pages(named(action), span)) {
      found.push(...events);
      if (pages === mostPages || this.job.scan.focus?.hasEnough(found)) return reached;
    }
    return undefined;
  }

  /** Adds the newest page of a span to `found`, and gives how far back it reached if that is not the start. */
  private async readPage(action: string, span: Span, found: TrailEvent[]): Promise<number | undefined> {
    const { value: page } = await this.pages(named(action), span).next();
    found.push(...(page?.events ?? []));
    return page?.reached;
  }

  /** What counts is in how many minutes calls were throttled, so each page skips to the minute before its last. */
  private async sampleReads(action: string, { start, end }: Span, found: TrailEvent[]): Promise<number | undefined> {
    const quietPages = end - start >= DAY ? 4 : 2;
    const { throttledMinutes } = this.job.scan.settings.thresholds;
    let until = end;
    for (let pages = 0; pages < quietPages + (found.length > 0 ? throttledMinutes : 0); pages += 1) {
      const reached = await this.readPage(action, { start, end: until }, found);
      if (reached === undefined) return undefined;
      until = Math.floor(reached / MINUTE) * MINUTE - SECOND;
      if (until < start) return undefined;
    }
    return until;
  }

  /** A loop has to last half an hour, so where the pages do not reach that far they are spread over the last hour. */
  private async sampleFleets({ start, end }: Span, found: TrailEvent[]): Promise<number | undefined> {
    let until = end;
    let firstSkipAt: number | undefined;
    for (let pages = 1; pages <= FLEET_PAGES && until >= start; pages += 1) {
      const reached = await this.readPage(CREATE_FLEET, { start, end: until }, found);
      if (reached === undefined) break;
      until = Math.min(reached, end - (pages * HOUR) / FLEET_PAGES);
      if (until < reached || pages === FLEET_PAGES) firstSkipAt ??= reached;
    }
    return firstSkipAt;
  }
}
