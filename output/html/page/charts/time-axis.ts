import { DAY, HOUR, MINUTE } from '../../../../core/util/time';

const MONTH = 30 * DAY;
const YEAR = 12 * MONTH;
const STEPS = [
  ...[1, 5, 15, 30].map((minutes) => minutes * MINUTE),
  ...[1, 2, 3, 6, 12].map((hours) => hours * HOUR),
  ...[1, 2, 4, 7, 14].map((days) => days * DAY),
  ...[1, 2, 3, 6].map((months) => months * MONTH),
  ...[1, 2, 5].map((years) => years * YEAR),
];

const format = (options: Intl.DateTimeFormatOptions) =>
  new Intl.DateTimeFormat('en-US', { timeZone: 'UTC', ...options }).format;
const asMonth = format({ month: 'short', year: 'numeric' });
const asDay = format({ month: 'short', day: 'numeric' });
const asClock = format({ hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });

function multiples(from: number, to: number, step: number): number[] {
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, index) => (first + index) * step);
}

const monthIndex = (time: number): number => new Date(time).getUTCFullYear() * 12 + new Date(time).getUTCMonth();

/** Round times in UTC, about `most` at most. Chart.js's own time scale needs a date library and shows local time. */
export function timeTicks(from: number, to: number, most: number): { value: number; label: string }[] {
  const step = STEPS.find((size) => (to - from) / size <= most) ?? 10 * YEAR;
  if (step >= MONTH) {
    return multiples(monthIndex(from - 1) + 1, monthIndex(to), step / MONTH)
      .map((month) => Date.UTC(Math.floor(month / 12), month % 12))
      .map((value) => ({ value, label: asMonth(value) }));
  }
  return multiples(from, to, step).map((value) => ({ value, label: value % DAY ? asClock(value) : asDay(value) }));
}
