import { DAY, HOUR, iso, MINUTE, SECOND } from './time';

export const formatNumber = (value: number): string => value.toLocaleString('en-US');

/** "1 version", "1,200 versions". */
export const count = (value: number, noun: string): string => `${formatNumber(value)} ${noun}${value === 1 ? '' : 's'}`;

const UNITS = Object.entries({ day: DAY, hour: HOUR, minute: MINUTE });

/** "1 hour", "90 minutes", "40 hours", "6.4 days": a unit is used for exactly one of it, and from two on. */
export function duration(span: number): string {
  const [unit, size] = UNITS.find(([, length]) => span >= 1.95 * length || Math.abs(span / length - 1) < 0.01) ?? [
    'second',
    SECOND,
  ];
  const amount = Math.max(span / size, 1);
  return count(Number(amount.toFixed(unit === 'day' && amount < 10 ? 1 : 0)), unit);
}

/** "one a minute", "one every 13 hours". */
export function cadence(perDay: number): string {
  const gap = duration(DAY / perDay);
  if (!gap.startsWith('1 ')) return `one every ${gap}`;
  return gap === '1 hour' ? 'one an hour' : `one a ${gap.slice(2)}`;
}

/** "2026-12-01 11:59 UTC". */
export const formatTime = (time: number): string => `${iso(time).slice(0, 16).replace('T', ' ')} UTC`;

/** "a, b and c", or "a, b, c and 4 more". */
export function list(items: readonly string[], most = 5): string {
  const shown = items.length > most ? [...items.slice(0, most), `${formatNumber(items.length - most)} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}

/** At most `most` UTF-16 units, with no character cut in half. */
export const clip = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most - 1).replace(/\p{Surrogate}$/u, '')}…` : text;

/** Users' text on one line, without the characters that steer a terminal or reverse what follows. */
export const toSafeLine = (text: string): string => text.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu, ' ');

/** Ascending numbers as ["1-3", "7"]. */
export function ranges(numbers: readonly number[]): string[] {
  const starts = numbers.filter((number, index) => numbers[index - 1] !== number - 1);
  const ends = numbers.filter((number, index) => numbers[index + 1] !== number + 1);
  return starts.map((start, index) => (start === ends[index] ? `${start}` : `${start}-${ends[index]}`));
}

/** Joins sentences, leaving out those that do not apply. */
export const sentences = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');
