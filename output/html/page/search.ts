import { perObject } from '../../../core/util/per-object';
import { toSafeLine } from '../../../core/util/text';
import { findingState } from '../../view/verdict';
import type { DatedTimeline, Group, PageFinding } from '../data';
import { select } from './filter';
import { allGroups } from './report';
import { timelineFigure } from './timeline';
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

const findingText = cachedText((finding: PageFinding) => [
  finding,
  findingState(finding),
  describeAge(finding),
  resourceDetails(finding),
  facts(finding).map(({ text }) => text),
  readable(finding.evidence),
]);

const historyText = cachedText((timeline: DatedTimeline) => {
  const { caption, table } = timelineFigure(timeline);
  return [caption, table.rows];
});

/** The groups with only the findings that have every word: as shown, as in JSON, or in the history of their resource. */
export function search(query = ''): Group[] {
  const words = comparable(query).match(/\S+/g) ?? [];
  return select(allGroups, (finding, { timeline }) =>
    words.every((word) => findingText(finding).includes(word) || (timeline && historyText(timeline).includes(word))),
  );
}
