/** The alert that one scan sends. Programs that subscribe to the topic get it as JSON. */
import { countBy, partition } from 'es-toolkit';
import type { Severity, Target } from '../../core/model/finding';
import type { Gap } from '../../core/model/report';
import { type Group, groupByResource } from '../view/groups';
import { mostUrgentFirst } from '../view/urgency';
import type { News } from './news';

export interface Digest extends Target {
  schemaVersion: 1;
  type: 'ltaudit.digest';
  sentAt: string;
  /** A sample from `ltaudit test-alert`. */
  test?: true;
  /** How many findings changed, by severity. Resolved ones count as `over`. `news` may hold fewer. */
  counts: Partial<Record<Severity | 'over', number>>;
  /** By resource, the most urgent first and the resolved ones last. */
  news: News[];
  gaps: Gap[];
  /** The command that lists every finding. */
  listCommand: string;
}

export const isOver = ({ change }: News): boolean => change === 'over';

export function groupNews(news: readonly News[]): Group<News>[] {
  const [over, open] = partition(news.toSorted(mostUrgentFirst), isOver);
  return groupByResource([...open, ...over], (item) => !isOver(item));
}

export const countNews = (news: readonly News[]): Digest['counts'] =>
  countBy(news, (item) => (isOver(item) ? 'over' : item.severity));
