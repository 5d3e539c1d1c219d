/** The result of a scan, a query or a check: the findings, and what could not be read. */
import type { Finding, RuleId, Target } from './finding';
import type { Source } from './sources';
import type { Timeline } from './timeline';

/** A finding as `scan` and `findings` list it. Only stored findings have dates. */
export interface ListedFinding extends Finding {
  status: 'open' | 'resolved';
  firstSeen?: string;
  lastSeen?: string;
  resolvedAt?: string;
  /** Why it was closed, if not because the problem ended: "its region is no longer audited". */
  resolution?: string;
  /** A sentence that says why the last scan could not confirm this stored finding. */
  unconfirmed?: string;
  /** What the HTML report draws; the other formats leave it out. */
  timeline?: Timeline;
}

export const GAP_REASONS = [
  'denied',
  'throttled',
  'out-of-time',
  'credentials',
  'truncated',
  'failed',
  'stale',
  'not-deployed',
] as const;

/** Something that could not be read or judged. */
export interface Gap extends Partial<Target> {
  source: Source | 'rule' | 'table' | 'security-hub' | 'event-bus' | 'account' | 'file';
  reason: (typeof GAP_REASONS)[number];
  /** One sentence that says what is missing and what to do. */
  message: string;
  /** The IAM action of the call that failed. */
  action?: string;
  /** Ids of the resources concerned. Absent when the gap may concern any. */
  resources?: string[];
  rule?: RuleId;
}

/** Whether an account and region is being audited. Every state but `scanned` and `partial` is also a gap. */
export interface Coverage extends Target {
  state: 'scanned' | 'partial' | 'stale' | 'not-deployed' | 'denied' | 'failed';
  scannedAt?: string;
  /** With `partial`: what the scan could not read, left out or had turned off. */
  missing?: string[];
  /** The account's name in the organization. */
  accountName?: string;
}

/** What a reader should know besides the findings and the gaps. */
export interface Remarks {
  /** Rules that did not run, because their input was not given or they are turned off. */
  skipped: { rule: RuleId; reason: string }[];
  /** Input that was not given or was left out, by name. It is not a gap, but nothing is known about it. */
  unread?: string[];
  /** Anything else, such as that a long history was sampled. */
  notes: string[];
}

/** What every format is made from, through `viewOf`. Its own remarks are about the report as a whole. */
export interface Report extends Remarks {
  schemaVersion: 1;
  /** The "now" that the findings were judged at. */
  asOf: string;
  /** Each account and region that was read, with the remarks of its scan. */
  targets: (Target & Partial<Remarks>)[];
  /** Each account and region that was asked about. */
  coverage?: Coverage[];
  /** The options that narrowed the list, as they were typed, such as `--severity high`. */
  filters?: string[];
  complete: boolean;
  gaps: Gap[];
  findings: ListedFinding[];
}
