import { DAY, HOUR } from '../util/time';
import { type Dated, gapsBetween, hasStopped, type Pace, type Present, recent, usualGap } from './loops';

/** The nth write. Numbers also count the writes whose result has been deleted since. */
export interface Write extends Dated {
  number: number;
}

/** The pace by the numbers, from one write to a later one. */
export function riseBetween(first: Write, newest: Write): Pace {
  const writes = newest.number - first.number;
  return {
    count: writes,
    first: first.at,
    last: newest.at,
    perDay: (writes * DAY) / Math.max(newest.at - first.at, 1),
  };
}

/**
 * The current pace of writes that have lasted at least `span` and have not stopped. It is a mean, so bursts count in
 * full. One old write followed by a burst is not a trend: no silence may be longer than a quarter of the whole.
 */
export function findTrend(all: readonly Write[], span: number, present: Present): Pace | undefined {
  const writes = recent(all, present);
  const newest = writes.at(-1);
  if (!newest) return undefined;
  const start = writes.findLastIndex(
    ({ at, number }) => newest.at - at >= span && newest.number - number + 1 >= present.thresholds.trendWrites,
  );
  const first = writes[start];
  if (!first) return undefined;
  const run = writes.slice(start);
  const longestSilence = Math.max(HOUR, (newest.at - first.at) / 4);
  const isSteady = gapsBetween(run).every((gap) => gap <= longestSilence);
  return isSteady && !hasStopped(newest.at, usualGap(run), present) ? riseBetween(first, newest) : undefined;
}
