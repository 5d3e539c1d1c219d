/** What counts as a loop, whatever it is that repeats. */
import { median } from 'es-toolkit';
import type { Thresholds } from '../model/settings';
import type { Source } from '../model/sources';
import { countWhile } from '../util/bisect';
import { isSome, last, pairs, type Some } from '../util/collections';
import { cadence, duration } from '../util/text';
import { DAY, iso, MINUTE, SECOND } from '../util/time';

/** The time at which things are judged, and the thresholds to judge them by. */
export interface Present {
  now: number;
  thresholds: Thresholds;
}

export interface Dated {
  at: number;
}

/** How often something happened, and between which times. */
export interface Pace {
  count: number;
  first: number;
  last: number;
  perDay: number;
  /** The numbers are scaled up from a sample, which seldom includes the newest occurrence. */
  estimated?: true;
}

/** Something that keeps happening to one resource. */
export interface Loop extends Pace {
  /** The input that shows it. */
  source: Source;
  /**
   * All the resource's records of the kind that repeats, oldest first, whether or not they are part of the loop.
   * `verify` uses them to see bursts, and a loop that continues in another form.
   */
  records: readonly Dated[];
}

/** A loop with its occurrences, oldest first. */
export type LoopOf<T> = Loop & { items: Some<T> };

export const windowMs = ({ thresholds }: Present): number => thresholds.windowDays * DAY;

export const windowStart = (present: Present): number => present.now - windowMs(present);

export const recent = <T extends Dated>(items: readonly T[], present: Present): T[] =>
  items.filter(({ at }) => at >= windowStart(present));

/** The newest of these items, which come oldest first, that had happened by that time. */
export const newestBy = <T extends Dated>(items: readonly T[], time: number): T | undefined =>
  items[countWhile(items, ({ at }) => at <= time) - 1];

export const gapsBetween = (items: readonly Dated[]): number[] =>
  pairs(items).map(([earlier, later]) => later.at - earlier.at);

/** The median gap between items that come oldest first. It is at least a second, since AWS gives times to the second. */
export const usualGap = (items: readonly Dated[]): number => Math.max(median(gapsBetween(items)) || 0, SECOND);

/** How long a loop with this usual gap must be silent before a scan says that it has stopped. */
export const silenceToStop = (gap: number, { thresholds }: Present): number =>
  Math.max(thresholds.stoppedMinutes * MINUTE, thresholds.stoppedGaps * gap);

export const hasStopped = (lastAt: number, gap: number, present: Present): boolean =>
  present.now - lastAt >= silenceToStop(gap, present);

export const lastedLongEnough = ({ count, first, last }: Omit<Pace, 'perDay'>, { thresholds }: Present): boolean =>
  count >= thresholds.loopCount && last - first >= thresholds.loopMinutes * MINUTE;

/** The running loop that these occurrences make, if any. They come oldest first. Its pace is a day divided by its usual gap. */
export function findLoop<T extends Dated>(
  source: Source,
  occurrences: readonly T[],
  present: Present,
  records: readonly Dated[] = occurrences,
): LoopOf<T> | undefined {
  const items = recent(occurrences, present);
  if (!isSome(items)) return undefined;
  const gap = usualGap(items);
  const pace = { count: items.length, first: items[0].at, last: last(items).at, perDay: DAY / gap };
  const isRunning = lastedLongEnough(pace, present) && !hasStopped(pace.last, gap, present);
  return isRunning ? { ...pace, source, records, items } : undefined;
}

export const isFast = (perDay: number, { thresholds }: Present): boolean => perDay >= thresholds.fastPerDay;

export const loopSeverity = ({ perDay }: Pace, present: Present) => (isFast(perDay, present) ? 'high' : 'medium');

/** "in 6 hours (one a minute)". */
export const describePace = ({ first, last, perDay }: Pace): string =>
  `in ${duration(last - first)} (${cadence(perDay)})`;

export const tenths = (value: number): number => Math.round(value * 10) / 10;

/** The keys that every finding about a loop has in its evidence. */
export const loopEvidence = (loop: Pace) => ({
  count: loop.count,
  perDay: tenths(loop.perDay),
  firstAt: iso(loop.first),
  lastAt: iso(loop.last),
  estimated: loop.estimated,
});

/** How many of these happen in a day. Two are too few to give a pace. */
export const perDayOf = (items: readonly Dated[]): number | undefined =>
  (items.length > 2 && tenths(DAY / usualGap(items))) || undefined;
