import type { Thresholds } from '../model/settings';
import { isSome, last, pairs, type Some } from '../util/collections';
import { DAY, iso, MINUTE, SECOND } from '../util/time';

/** The time that things are judged at, and by what measure. */
export interface Present {
  now: number;
  thresholds: Thresholds;
}

export interface Dated {
  at: number;
}

export interface Loop {
  count: number;
  first: number;
  last: number;
  /** A day divided by the usual gap. */
  perDay: number;
}

export const windowMs = ({ thresholds }: Present): number => thresholds.windowDays * DAY;

export const recent = <T extends Dated>(items: readonly T[], present: Present): T[] =>
  items.filter(({ at }) => at >= present.now - windowMs(present));

/** The median gap between items that come oldest first. AWS gives times to the second. */
export function usualGap(items: readonly Dated[]): number {
  const gaps = pairs(items)
    .map(([earlier, later]) => later.at - earlier.at)
    .sort((a, b) => a - b);
  const [lower = 0, upper = 0] = [gaps[(gaps.length - 1) >> 1], gaps[gaps.length >> 1]];
  return Math.max((lower + upper) / 2, SECOND);
}

export const hasStopped = (lastAt: number, gap: number, { now, thresholds }: Present): boolean =>
  now - lastAt >= Math.max(thresholds.stoppedMinutes * MINUTE, thresholds.stoppedGaps * gap);

export const lastedLongEnough = ({ count, first, last }: Loop, { thresholds }: Present): boolean =>
  count >= thresholds.loopCount && last - first >= thresholds.loopMinutes * MINUTE;

/** The loop that these items make, oldest first, with those of them that belong to it. */
export function findLoop<T extends Dated>(
  all: readonly T[],
  present: Present,
): (Loop & { items: Some<T> }) | undefined {
  const items = recent(all, present);
  if (!isSome(items)) return undefined;
  const gap = usualGap(items);
  const loop = { items, count: items.length, first: items[0].at, last: last(items).at, perDay: DAY / gap };
  return lastedLongEnough(loop, present) && !hasStopped(loop.last, gap, present) ? loop : undefined;
}

export const isFast = (perDay: number, { thresholds }: Present): boolean => perDay >= thresholds.fastPerDay;

export const loopSeverity = ({ perDay }: Loop, present: Present) => (isFast(perDay, present) ? 'high' : 'medium');

export const tenths = (value: number): number => Math.round(value * 10) / 10;

export type LoopEvidence = { count: number; perDay: number; firstAt: string; lastAt: string };

export const loopEvidence = (loop: Loop): LoopEvidence => ({
  count: loop.count,
  perDay: tenths(loop.perDay),
  firstAt: iso(loop.first),
  lastAt: iso(loop.last),
});
