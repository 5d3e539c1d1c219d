/** The table keeps the attribute names of format 1, which differ in a few places from the names in the code. */
import { invert, mapKeys } from 'es-toolkit';
import type { Tracked } from '../../core/tracking/life-cycle';
import type { ScanRecord } from '../../core/tracking/scan-record';

type Names = Record<'finding' | 'mark' | 'gap', Record<string, string>>;

export const TO_TABLE: Names = {
  finding: { dependsOn: 'restsOn' },
  mark: { pending: 'owed', lastAlert: 'told' },
  gap: { wasAlerted: 'told' },
};

export const FROM_TABLE: Names = {
  finding: invert(TO_TABLE.finding),
  mark: invert(TO_TABLE.mark),
  gap: invert(TO_TABLE.gap),
};

const renamed = <T extends object>(record: T, names: Record<string, string>): T =>
  mapKeys(record as Record<string, unknown>, (_, key) => names[key] ?? key) as T;

export const renameFinding = ({ alert, event, ...rest }: Tracked, names: Names): Tracked => ({
  ...renamed(rest, names.finding),
  alert: renamed(alert, names.mark),
  ...(event && { event: renamed(event, names.mark) }),
});

export const renameScan = (scan: ScanRecord, names: Names): ScanRecord => ({
  ...scan,
  trackedGaps: scan.trackedGaps.map((gap) => renamed(gap, names.gap)),
});
