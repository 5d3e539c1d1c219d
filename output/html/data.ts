import { resourceKey } from '../../core/model/finding';
import type { ListedFinding, Report } from '../../core/model/report';
import type { Timeline } from '../../core/model/timeline';
import type { Some } from '../../core/util/collections';
import { byResource } from '../alerts/grouping';
import type { Reach } from './verdict';

export type PageFinding = Omit<ListedFinding, 'timeline'>;

/** A timeline and the time up to which it is known. That of a resolved finding is `past`. */
export type DatedTimeline<T extends Timeline = Timeline> = T & { until: number; past?: true };

/** A resource's findings, the worst first. */
export interface Group {
  /** Names the resource in the page's address, and is the same in every report. */
  key: string;
  findings: Some<PageFinding>;
  timeline?: DatedTimeline;
}

/** What a report embeds for its script to draw. */
export interface PageData extends Reach {
  groups: Group[];
}

const newestEntry = (timeline: Timeline): number =>
  Math.max(0, ...(timeline.kind === 'versions' ? timeline.points : timeline.updates).map(({ at }) => at));

function dated({ timeline, status, lastSeen }: ListedFinding, asOf: string): DatedTimeline[] {
  if (!timeline || !newestEntry(timeline)) return [];
  const until = Math.max(Date.parse(lastSeen ?? asOf), newestEntry(timeline));
  // A resolved finding's forecast no longer holds.
  return [{ ...timeline, until, ...(status === 'resolved' && { past: true, fullAt: undefined }) }];
}

const newestTimeline = (findings: ListedFinding[], asOf: string): DatedTimeline | undefined =>
  findings
    .flatMap((finding) => dated(finding, asOf))
    .sort((a, b) => newestEntry(b) - newestEntry(a) || b.until - a.until)[0];

export const pageData = ({ findings, ...report }: Report): PageData => ({
  ...report,
  groups: byResource(findings).map((group) => ({
    key: [group[0].account, group[0].region, resourceKey(group[0].resource)].join('/'),
    findings: group.map(({ timeline: _, ...finding }) => finding) as Some<PageFinding>,
    timeline: newestTimeline(group, report.asOf),
  })),
});
