import type { Target } from '../model/finding';
import type { Gap, Remarks } from '../model/report';
import type { TrackedGap } from './lasting-gaps';

/** How a target's last scan went. */
export interface ScanRecord extends Target, Required<Remarks> {
  /** When it began. */
  scannedAt: string;
  periodMinutes: number;
  tookSeconds: number;
  gaps: Gap[];
  trackedGaps: TrackedGap[];
}
