/** How findings and scan records are stored as items of the table, and opened again. */
import { invert, mapKeys } from 'es-toolkit';
import { type Finding, rank, type Target } from '../../core/model/finding';
import type { Tracked } from '../../core/tracking/life-cycle';
import type { ScanRecord } from '../../core/tracking/scan-record';
import { isRecord } from '../../core/util/collections';
import { UserError } from '../../core/util/errors';
import { hashBytes } from '../../core/util/hash';
import { clip, count, list } from '../../core/util/text';
import { SECOND } from '../../core/util/time';
import { expiresAfter, type Item, type Key, partitionKey } from './table';

/** An optional attribute can be added within a format. For any other change raise it, and migrate in `openItems`. */
export const ITEM_FORMAT = 1;

type Names = Record<'finding' | 'mark' | 'gap', Record<string, string>>;

/** The table keeps the attribute names of format 1, which differ in a few places from the names in the code. */
const TO_TABLE: Names = {
  finding: { dependsOn: 'restsOn' },
  mark: { pending: 'owed', lastAlert: 'told' },
  gap: { wasAlerted: 'told' },
};

const FROM_TABLE: Names = {
  finding: invert(TO_TABLE.finding),
  mark: invert(TO_TABLE.mark),
  gap: invert(TO_TABLE.gap),
};

const renamed = <T extends object>(record: T, names: Record<string, string>): T =>
  mapKeys(record as Record<string, unknown>, (_, key) => names[key] ?? key) as T;

const renameFinding = ({ alert, event, ...rest }: Tracked, names: Names): Tracked => ({
  ...renamed(rest, names.finding),
  alert: renamed(alert, names.mark),
  ...(event && { event: renamed(event, names.mark) }),
});

const renameScan = (scan: ScanRecord, names: Names): ScanRecord => ({
  ...scan,
  trackedGaps: scan.trackedGaps.map((gap) => renamed(gap, names.gap)),
});

/** DynamoDB deletes an expired item up to days later, and returns it meanwhile. */
const isExpired = ({ expiresAt }: Item, now: number): boolean =>
  typeof expiresAt === 'number' && expiresAt * SECOND <= now;

/**
 * The records in these items, and the keys of the items that ltaudit did not write. An item of a later format is an
 * error, so that an older ltaudit never overwrites it.
 */
function openItems<T>(items: Item[], now: number, hasShape: (item: Item) => boolean) {
  const records: T[] = [];
  const strays: string[] = [];
  for (const item of items.filter((candidate) => !isExpired(candidate, now))) {
    const { pk, sk, format, rank, expiresAt, ...record } = item;
    if (typeof format === 'number' && format > ITEM_FORMAT)
      throw new UserError(`The item ${pk} ${sk} has format ${format}, which needs a newer ltaudit.`);
    if (format === ITEM_FORMAT && hasShape(item)) records.push(record as T);
    else strays.push(clip(`${pk} ${sk}`, 200));
  }
  return { records, strays };
}

export function openFindings(items: Item[], now: number): { records: Tracked[]; notes: string[] } {
  const hasShape = ({ finding, alert }: Item) => isRecord(finding) && isRecord(finding.resource) && isRecord(alert);
  const { records, strays } = openItems<Tracked>(items, now, hasShape);
  const note = `Ignored ${count(strays.length, 'item')} in the table that ltaudit did not write: ${list(strays, 3)}.`;
  return {
    records: records.map((record) => renameFinding(record, FROM_TABLE)),
    notes: strays.length > 0 ? [note] : [],
  };
}

/** What the earliest scan records lack. Their schedule is not known, so it is taken to be the slowest one possible. */
const UNRECORDED = {
  periodMinutes: 24 * 60,
  tookSeconds: 0,
  skipped: [],
  unread: ['the sources that the deployed version of ltaudit does not read'],
  trackedGaps: [],
};

export function openScans(items: Item[], now: number): ScanRecord[] {
  const hasShape = ({ scannedAt, gaps, notes }: Item) =>
    typeof scannedAt === 'string' && [gaps, notes].every(Array.isArray);
  const { records } = openItems<ScanRecord>(items, now, hasShape);
  return records.map((record) => renameScan({ ...UNRECORDED, ...record }, FROM_TABLE));
}

/** A sort key holds 1,024 bytes, which a group's name alone can fill. */
const sortKey = ({ rule, resource: { type, id } }: Finding): string =>
  [rule, type, Buffer.byteLength(id) > 512 ? hashBytes(id) : id].join('#');

export function findingItem(tracked: Tracked, target: Target, retention: number): Item {
  const { finding, resolvedAt } = tracked;
  return {
    ...renameFinding(tracked, TO_TABLE),
    pk: partitionKey('FINDING', target),
    sk: sortKey(finding),
    rank: [rank(finding.severity), finding.account, finding.region, finding.rule].join('#'),
    format: ITEM_FORMAT,
    expiresAt: resolvedAt && expiresAfter(resolvedAt, retention),
  };
}

export const scanKey = (target: Target): Key => ({ pk: partitionKey('STATE', target), sk: 'scan' });

export const scanItem = (scan: ScanRecord, retention: number): Item => ({
  ...renameScan(scan, TO_TABLE),
  ...scanKey(scan),
  status: 'scan',
  rank: `${scan.account}#${scan.region}`,
  gaps: scan.gaps.map(({ resources, ...gap }) => gap),
  notes: scan.notes.slice(0, 100),
  format: ITEM_FORMAT,
  expiresAt: expiresAfter(scan.scannedAt, retention),
});
