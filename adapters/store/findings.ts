import { type Finding, rank, type Severity, type Target } from '../../core/model/finding';
import type { Tracked } from '../../core/tracking/life-cycle';
import type { ScanRecord } from '../../core/tracking/scan-record';
import { isRecord } from '../../core/util/collections';
import { hashBytes, hashValue } from '../../core/util/hash';
import { DAY, SECOND } from '../../core/util/time';
import { ITEM_FORMAT, type Opened, openItems } from './items';
import { STATUS_INDEX } from './names';
import { FROM_TABLE, renameFinding, renameScan, TO_TABLE } from './stored-names';
import { type Item, partitionKey, type Table } from './table';

export interface Stored {
  findings: Tracked[];
  lastScan?: ScanRecord;
  /** The keys of items that ltaudit did not write. */
  strays: string[];
}

function openFindings(items: Item[], now: number): Opened<Tracked> {
  const hasShape = ({ finding, alert }: Item) => isRecord(finding) && isRecord(finding.resource) && isRecord(alert);
  const { records, strays } = openItems<Tracked>(items, now, hasShape);
  return { records: records.map((record) => renameFinding(record, FROM_TABLE)), strays };
}

/** What the earliest scan records lack. Their schedule is not known, so it is taken to be the slowest one possible. */
const UNRECORDED = {
  periodMinutes: 24 * 60,
  tookSeconds: 0,
  skipped: [],
  unread: ['the sources that the deployed version of ltaudit does not read'],
  trackedGaps: [],
};

function openScans(items: Item[], now: number): ScanRecord[] {
  const hasShape = ({ scannedAt, gaps, notes }: Item) =>
    typeof scannedAt === 'string' && [gaps, notes].every(Array.isArray);
  const { records } = openItems<ScanRecord>(items, now, hasShape);
  return records.map((record) => renameScan({ ...UNRECORDED, ...record }, FROM_TABLE));
}

/** A sort key holds 1,024 bytes, which a group's name alone can fill. */
const sortKey = ({ rule, resource: { type, id } }: Finding): string =>
  [rule, type, Buffer.byteLength(id) > 512 ? hashBytes(id) : id].join('#');

/** All but what moves with the clock alone: when it was last seen, and the exact time of a forecast. */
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

  async load(now: number): Promise<Stored> {
    const [items, state] = await Promise.all([
      this.table.partition(partitionKey('FINDING', this.target)),
      this.table.partition(partitionKey('STATE', this.target)),
    ]);
    const { records: findings, strays } = openFindings(items, now);
    for (const tracked of findings) this.stored.set(tracked.finding.id, tracked);
    const scans = state.filter(({ sk }) => sk === 'scan');
    return { findings, lastScan: openScans(scans, now)[0], strays };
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
    await this.table.write([
      ...changed.map((tracked) => this.findingItem(tracked)),
      ...(scan ? [this.scanItem(scan)] : []),
    ]);
    for (const tracked of changed) this.stored.set(tracked.finding.id, tracked);
  }

  /** Deletes what was read, and then the last scan, so that a run that dies in between finds the target again. */
  async forget(): Promise<void> {
    await this.table.write([], await this.table.partition(partitionKey('MEMORY', this.target), { keysOnly: true }));
    await this.table.write([], [{ pk: partitionKey('STATE', this.target), sk: 'scan' }]);
  }

  private findingItem(tracked: Tracked): Item {
    const { finding, resolvedAt } = tracked;
    return {
      ...renameFinding(tracked, TO_TABLE),
      pk: partitionKey('FINDING', this.target),
      sk: sortKey(finding),
      rank: [rank(finding.severity), finding.account, finding.region, finding.rule].join('#'),
      format: ITEM_FORMAT,
      expiresAt: resolvedAt && this.expiry(resolvedAt),
    };
  }

  private scanItem(scan: ScanRecord): Item {
    const keys = {
      pk: partitionKey('STATE', this.target),
      sk: 'scan',
      status: 'scan',
      rank: `${scan.account}#${scan.region}`,
    };
    const gaps = scan.gaps.map(({ resources, ...gap }) => gap);
    return {
      ...renameScan(scan, TO_TABLE),
      ...keys,
      gaps,
      notes: scan.notes.slice(0, 100),
      format: ITEM_FORMAT,
      expiresAt: this.expiry(scan.scannedAt),
    };
  }

  private expiry(from: string): number {
    return Math.ceil((Date.parse(from) + this.retentionDays * DAY) / SECOND);
  }
}

const byStatus = (table: Table, status: string, from: string): Promise<Item[]> =>
  table.query({
    IndexName: STATUS_INDEX,
    KeyConditionExpression: '#status = :status AND #rank >= :from',
    ExpressionAttributeNames: { '#status': 'status', '#rank': 'rank' },
    ExpressionAttributeValues: { ':status': status, ':from': from },
  });

/** The findings of every target in the table that have this status and at least this severity. */
export const findingsWith = async (
  table: Table,
  status: Tracked['status'],
  severity: Severity,
  now: number,
): Promise<Opened<Tracked>> => openFindings(await byStatus(table, status, String(rank(severity))), now);

export const lastScans = async (table: Table, now: number): Promise<ScanRecord[]> =>
  openScans(await byStatus(table, 'scan', '0'), now);
