import { stringify } from 'safe-stable-stringify';
import { byTime, isUnderway, type Refresh, type Update } from '../../../core/model/inventory';
import { byText, groupBy, type Some } from '../../../core/util/collections';

/** Picks the copy of a record with the highest `progress`, which was saved last. A tie is broken by content. */
export const newestCopy =
  <T>(progress: (record: T) => number = () => 0) =>
  (copies: Some<T>): T =>
    copies.reduce((a, b) =>
      (progress(a) - progress(b) || byText(stringify(a) ?? '', stringify(b) ?? '')) >= 0 ? a : b,
    );

/** One record for each key, in the order of the keys. */
export const distinct = <T>(records: T[], key: (record: T) => string, merge = newestCopy<T>()): T[] =>
  [...groupBy(records, key)].sort(([a], [b]) => byText(a, b)).map(([, copies]) => merge(copies));

/** Each update or refresh once, oldest first. A copy that has ended is newer than one that is underway. */
export function asHistory<T extends Update | Refresh>(records: T[]): T[] {
  const endedCopy = newestCopy<T>((record) => Number(!isUnderway(record)));
  return distinct(records, ({ id }) => id, endedCopy).sort(byTime);
}
