import { stringify } from 'safe-stable-stringify';
import { isUnderway } from '../../../core/model/inventory';
import { byText, groupBy, type Some } from '../../../core/util/collections';

/** Picks the copy of a record with the highest `progress`, which was saved last. A tie is broken by content. */
export const newestCopy =
  <T>(progress: (record: T) => number = () => 0) =>
  (copies: Some<T>): T =>
    copies.reduce((a, b) =>
      (progress(a) - progress(b) || byText(stringify(a) ?? '', stringify(b) ?? '')) >= 0 ? a : b,
    );

export const finishedCopy = <T extends { status: string }>(copies: Some<T>): T =>
  newestCopy<T>((record) => Number(!isUnderway(record)))(copies);

/** One record for each key, in the order of the keys. */
export const distinct = <T>(records: T[], key: (record: T) => string, merge = newestCopy<T>()): T[] =>
  [...groupBy(records, key)].sort(([a], [b]) => byText(a, b)).map(([, copies]) => merge(copies));
