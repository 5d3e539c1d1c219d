import { perObject } from '../../../core/util/per-object';
import { toSafeLine } from '../../../core/util/text';
import { findingState } from '../../view/verdict';
import type { Group, PageFinding } from '../data';
import { timelineFigure } from './charts';
import type { Page } from './context';
import { describeAge, facts, readable, resourceDetails } from './wording';

const texts = (value: unknown): string[] => {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(texts) : [];
};

/** Without backticks, since the page shows code in another font instead. */
const comparable = (text: string): string => toSafeLine(text).replaceAll('`', '').toLowerCase();

function cachedText<K extends object>(describe: (key: K) => unknown): (key: K) => string {
  return perObject((key: K) => comparable(texts(describe(key)).join(' ')));
}

export type Search = (query: string) => (finding: PageFinding, group: Group) => boolean;

/** Every word must occur in the finding, as shown or as in JSON, or in the history of its resource. */
export function searcher(page: Pick<Page, 'asOf' | 'accountLabel'>): Search {
  const findingText = cachedText((finding: PageFinding) => [
    finding,
    findingState(finding),
    describeAge(finding, page.asOf),
    resourceDetails(finding, page),
    facts(finding, page.asOf).map(({ text }) => text),
    readable(finding.evidence),
  ]);
  const historyText = cachedText((timeline: NonNullable<Group['timeline']>) => {
    const { caption, table } = timelineFigure(timeline);
    return [caption, table.rows];
  });
  return (query) => {
    const words = comparable(query).match(/\S+/g) ?? [];
    return (finding, { timeline }) =>
      words.every((word) => findingText(finding).includes(word) || (timeline && historyText(timeline).includes(word)));
  };
}
