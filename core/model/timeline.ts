/**
 * What the HTML report draws for a resource. It is stored with the finding, so a new key must be optional: timelines
 * that an earlier release stored lack it.
 */

export interface VersionChange {
  at: number;
  stored: number;
  version: number;
  /** The first few of the `fieldCount` fields that changed. */
  fields: string[];
  fieldCount?: number;
  /** The version that it was compared with, where those between are missing. Any of them may have made the change. */
  after?: number;
}

/** A template's stored versions over time, thinned to a size that fits a table item. */
export interface VersionTimeline {
  kind: 'versions';
  points: { at: number; stored: number }[];
  /** The newest real changes. */
  changes: VersionChange[];
  quota: number;
  /** The pace that its loop's finding gives or, with no such finding, the pace at which its versions pile up. */
  perDay?: number;
  /** When the quota will be reached at the mean pace of the last hours, where there is a forecast. */
  fullAt?: number;
  /** The versions that were once written and are not in this history. */
  missing?: {
    total: number;
    /** Those that came after the newest of `changes`, and may hide a later one. */
    sinceChange: number;
    /** `pruned`: so many were deleted of late that there is no forecast. `unread`: they may still exist. */
    why: 'deleted' | 'pruned' | 'unread';
  };
}

export interface TimelineUpdate {
  at: number;
  type: string;
  status: string;
  repeat: boolean;
  /** What it would have repeated was not read, so it may be a repeat or a change. */
  unjudged?: true;
}

/** A node group's updates, thinned likewise; `total` counts them all. */
export interface UpdateTimeline {
  kind: 'updates';
  updates: TimelineUpdate[];
  total: number;
  /** Counts of the updates that were read, before thinning. */
  read?: { updates: number; repeats: number; failures: number };
}

export type Timeline = VersionTimeline | UpdateTimeline;

export const FIELDS_KEPT = 5;
