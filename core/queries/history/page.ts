/** Fits a template's history on one page, however long it is. */
import { perDayOf } from '../../history/loops';
import type { Difference } from '../../launch/diff';
import type { Cause } from '../../model/finding';
import { last, type Some } from '../../util/collections';
import { PAGE } from './selection';
import type { Entry, TemplateHistory } from './template';

/** Changes to the same fields in a row, with the no-ops among them. */
export interface Series extends Pick<Entry, 'from' | 'to' | 'firstAt' | 'lastAt' | 'perDay'> {
  kind: 'series';
  changes: number;
  noops: number;
  causes: Cause[];
  /** Those of its newest change. */
  differences: Difference[];
}

/** Fewer changes of one kind in a row are more likely a person's than a loop's. */
const SHORTEST_SERIES = 4;

function toSeries(run: Some<Entry>): (Entry | Series)[] {
  const changes = run.filter(({ kind }) => kind === 'change');
  if (changes.length < SHORTEST_SERIES) return run;
  const [{ from, firstAt }, { to, lastAt }] = [run[0], last(run)];
  const series: Series = {
    kind: 'series',
    from,
    to,
    firstAt,
    lastAt,
    perDay: perDayOf(changes.map((change) => ({ at: Date.parse(change.firstAt) }))),
    changes: changes.length,
    noops: to - from + 1 - changes.length,
    causes: changes.map(({ cause }) => cause),
    differences: changes.at(-1)?.differences ?? [],
  };
  return [series];
}

function foldSeries(entries: Entry[]): (Entry | Series)[] {
  const runs: Some<Entry>[] = [];
  let fields: string | undefined;
  for (const entry of entries) {
    const own = entry.kind === 'change' ? entry.differences?.map(({ field }) => field).join() : undefined;
    if (fields !== undefined && (entry.kind === 'no-change' || own === fields)) runs.at(-1)?.push(entry);
    else {
      runs.push([entry]);
      fields = own;
    }
  }
  return runs.flatMap(toSeries);
}

/** A history that is too long has its series folded, so that any other edit stands out, and keeps its newest page. */
export function onePage({ entries, omitted }: TemplateHistory, limit = PAGE) {
  const page = entries.length <= limit ? entries : foldSeries(entries).slice(-PAGE);
  const firstShown = page[0]?.from ?? 0;
  return { entries: page, omitted: omitted + entries.filter(({ from }) => from < firstShown).length };
}
