import { rank, type Severity, type Target } from '../../core/model/finding';
import type { Tracked } from '../../core/tracking/life-cycle';
import type { ScanRecord } from '../../core/tracking/scan-record';
import { hashValue } from '../../core/util/hash';
import { DAY } from '../../core/util/time';
import { findingItem, openFindings, openScans, scanItem, scanKey } from './items';
import { STATUS_INDEX } from './names';
import { type Item, partitionKey, type Table } from './table';

/** Leaves out what changes with the clock alone: when it was last seen, and the exact time of a forecast. */
const contentHash = ({ lastSeen, timeline, ...rest }: Tracked): string =>
  hashValue([rest, timeline?.kind === 'versions' ? { ...timeline, fullAt: timeline.fullAt !== undefined } : timeline]);

/** One target's findings and last scan. Only the holder of its lease writes them. */
export class FindingStore {
  private readonly stored = new Map<string, Tracked>();

  constructor(
    private readonly table: Table,
    private readonly target: Target,
    private readonly retentionDays: number,
  ) {}

  async load(now: number) {
    const [items, state] = await Promise.all([
      this.table.partition(partitionKey('FINDING', this.target)),
      this.table.partition(partitionKey('STATE', this.target)),
    ]);
    const { records: findings, notes } = openFindings(items, now);
    for (const tracked of findings) this.stored.set(tracked.finding.id, tracked);
    const scans = state.filter(({ sk }) => sk === 'scan');
    return { findings, lastScan: openScans(scans, now)[0], notes };
  }

  /** Writes the findings that have changed or whose resource's history has, and the others once a day. */
  async save(findings: readonly Tracked[], scan?: ScanRecord): Promise<void> {
    const changed = findings.filter((tracked) => {
      const stored = this.stored.get(tracked.finding.id);
      return (
        !stored ||
        Date.parse(tracked.lastSeen) - Date.parse(stored.lastSeen) >= DAY ||
        contentHash(stored) !== contentHash(tracked)
      );
    });
    const retention = this.retentionDays * DAY;
    const items = changed.map((tracked) => findingItem(tracked, this.target, retention));
    await this.table.write(scan ? [...items, scanItem(scan, retention)] : items);
    for (const tracked of changed) this.stored.set(tracked.finding.id, tracked);
  }

  /** Deletes what was read, and then the last scan, so that a run that dies in between finds the target again. */
  async forget(): Promise<void> {
    await this.table.write([], await this.table.partition(partitionKey('MEMORY', this.target), { keysOnly: true }));
    await this.table.write([], [scanKey(this.target)]);
  }
}

const byStatus = (table: Table, status: string, from: string): Promise<Item[]> =>
  table.query({
    IndexName: STATUS_INDEX,
    KeyConditionExpression: '#status = :status AND #rank >= :from',
    ExpressionAttributeNames: { '#status': 'status', '#rank': 'rank' },
    ExpressionAttributeValues: { ':status': status, ':from': from },
  });

export type StatusFilter = Tracked['status'] | 'all';

/** The findings of every target in the table that have this status and at least this severity. */
export async function findingsWith(table: Table, status: StatusFilter, severity: Severity, now: number) {
  const statuses = status === 'all' ? ['open', 'resolved'] : [status];
  const items = await Promise.all(statuses.map((one) => byStatus(table, one, String(rank(severity)))));
  return openFindings(items.flat(), now);
}

export const lastScans = async (table: Table, now: number): Promise<ScanRecord[]> =>
  openScans(await byStatus(table, 'scan', '0'), now);
