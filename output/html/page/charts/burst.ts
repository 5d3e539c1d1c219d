import { last, type Some } from '../../../../core/util/collections';

/** How many versions or updates there were at a time. */
export interface Tally {
  at: number;
  stored: number;
}

/** A burst gets a chart of its own when it has this many entries and would fill under this much of the width. */
const MIN_ENTRIES = 10;
const MAX_WIDTH = 0.25;
/** Steady growth also deviates from a straight line, by less than this share of the total. */
const TOLERANCE = 0.2;

/** Where slow growth turns into fast: the point furthest below the straight line from the first to the last. */
export function turningPoint(points: Some<Tally>): Tally {
  const [first] = points;
  const end = last(points);
  const lag = ({ at, stored }: Tally) =>
    (at - first.at) / (end.at - first.at) - (stored - first.stored) / (end.stored - first.stored);
  return points.filter((point) => lag(point) > TOLERANCE).sort((a, b) => lag(b) - lag(a))[0] ?? first;
}

/** The start of a final stretch of growth that would be too narrow to read in a chart of everything up to `until`. */
export function burstStart(points: Some<Tally>, until: number): Tally | undefined {
  const start = turningPoint(points);
  const end = last(points);
  return end.stored - start.stored >= MIN_ENTRIES && end.at - start.at < MAX_WIDTH * (until - points[0].at)
    ? start
    : undefined;
}
