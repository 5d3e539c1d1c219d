import type { Target } from '../model/finding';
import type { Gap, Report } from '../model/report';
import type { TrackedGap } from './lasting-gaps';

/** How a target's last scan went. */
export interface ScanRecord extends Target {
  /** When it began. */
  scannedAt: string;
  periodMinutes: number;
  tookSeconds: number;
  skipped: Report['skipped'];
  unread: string[];
  gaps: Gap[];
  notes: string[];
  trackedGaps: TrackedGap[];
}
