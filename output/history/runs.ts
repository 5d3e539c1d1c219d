import { type Dated, tenths, usualGap } from '../../core/history/loops';
import type { Some } from '../../core/util/collections';
import { DAY } from '../../core/util/time';

/** The items in their order, with neighbours that have the same key in one run. */
export function runsBy<T>(items: readonly T[], keyOf: (item: T) => string | boolean): Some<T>[] {
  const runs: Some<T>[] = [];
  let previous: string | boolean | undefined;
  for (const item of items) {
    const key = keyOf(item);
    if (key === previous) runs.at(-1)?.push(item);
    else runs.push([item]);
    previous = key;
  }
  return runs;
}

/** How many come in a day. Two are too few to tell. */
export const paceOf = (run: readonly Dated[]): number | undefined =>
  (run.length > 2 && tenths(DAY / usualGap(run))) || undefined;
