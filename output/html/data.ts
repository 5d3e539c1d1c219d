/** What a report embeds for its script to draw: the view, with each finding and each timeline only once. */
import { orderBy } from 'es-toolkit';
import type { ListedFinding, Remarks } from '../../core/model/report';
import type { Timeline } from '../../core/model/timeline';
import type { Some } from '../../core/util/collections';
import type { View } from '../view';
import { describeRemarks } from '../view/wording';

export type PageFinding = Omit<ListedFinding, 'timeline'>;

/** A timeline and the time up to which it is known. It is outdated when the last scan did not confirm it. */
export type DatedTimeline<T extends Timeline = Timeline> = T & { until: number; isOutdated?: true };

export interface Group {
  /** Names the resource in the page's address, and is the same in every report. */
  key: string;
  findings: Some<PageFinding>;
  timeline?: DatedTimeline;
}

export interface PageData extends Omit<View, 'findings' | 'groups' | keyof Remarks>, Required<Remarks> {
  groups: Group[];
}

const newestEntry = (timeline: Timeline): number =>
  Math.max(0, ...(timeline.kind === 'versions' ? timeline.points : timeline.updates).map(({ at }) => at));

function dated({ timeline, status, unconfirmed, lastSeen }: ListedFinding, asOf: string): DatedTimeline[] {
  if (!timeline || !newestEntry(timeline)) return [];
  const until = Math.max(Date.parse(lastSeen ?? asOf), newestEntry(timeline));
  const isCurrent = status === 'open' && !unconfirmed;
  return [{ ...timeline, until, ...(!isCurrent && { isOutdated: true, fullAt: undefined }) }];
}

/** Of a resource's timelines: one that is current if there is one, and then the one that reaches furthest. */
const newestTimeline = (findings: ListedFinding[], asOf: string): DatedTimeline | undefined =>
  orderBy(
    findings.flatMap((finding) => dated(finding, asOf)),
    [({ isOutdated }) => !isOutdated, newestEntry, 'until'],
    ['desc'],
  )[0];

export const pageData = ({ findings: _, ...view }: View): PageData => ({
  ...view,
  ...describeRemarks(view),
  groups: view.groups.map(({ key, findings }) => ({
    key,
    findings: findings.map(({ timeline: _, ...finding }) => finding) as Some<PageFinding>,
    timeline: newestTimeline(findings, view.asOf),
  })),
});
