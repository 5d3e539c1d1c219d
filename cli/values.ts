/** Parsers for the values of options. Each error says what to give instead. */
import { InvalidArgumentError } from 'commander';
import { uniq } from 'es-toolkit';
import { RULE_IDS } from '../core/model/finding';
import { REGION_CODE } from '../core/model/links';
import { globMatcher } from '../core/model/mutes';
import { suggest } from '../core/util/suggest';
import { DAY, HOUR, MINUTE, parseTime } from '../core/util/time';

/** Lets an option be given several times, or once with commas. */
export const several =
  <T>(parse: (value: string) => T, separator = /\s*,\s*/) =>
  (value: string, earlier: T[] = []): T[] => {
    const parts = value.split(separator).filter(Boolean);
    if (parts.length === 0) throw new InvalidArgumentError('It is empty.');
    return uniq([...earlier, ...parts.map((part) => parse(part.trim()))]);
  };

const shaped = (pattern: RegExp, wanted: string) => (value: string) => {
  if (!pattern.test(value)) throw new InvalidArgumentError(`Give ${wanted}.`);
  return value;
};

export const regionCode = shaped(REGION_CODE, 'a region code such as us-east-1');
export const accountId = shaped(/^\d{12}$/, 'a 12-digit account id');
export const roleArn = shaped(
  /^arn:[\w-]+:iam::\d{12}:role\/\S+$/,
  'an ARN such as arn:aws:iam::111122223333:role/audit',
);
/** A role's name may hold a comma. */
export const roleArns = several(roleArn, /\s*,\s*(?=arn:|$)/);
export const roleName = shaped(/^[\w+=,.@-]+(\/[\w+=,.@-]+)*$/, "a role's name such as ltaudit-reader, not its ARN");
export const regionsOrAll = several((value) => (value === 'all' ? value : regionCode(value)));
export const topicArn = shaped(
  /^arn:[\w-]+:sns:[\w-]+:\d{12}:\S+$/,
  'an ARN such as arn:aws:sns:us-east-1:111122223333:alerts',
);

export function rulePattern(value: string): string {
  if (!RULE_IDS.some(globMatcher(value)))
    throw new InvalidArgumentError(`There is no such rule. ${suggest(value, RULE_IDS)}`);
  return value;
}

export function instant(value: string): number {
  const time = parseTime(value);
  if (time === undefined)
    throw new InvalidArgumentError('Give a date, or a time with its zone, such as 2026-12-01T12:00:00Z.');
  return time;
}

const UNITS: [RegExp, number][] = [
  [/^min(ute)?s?$/i, MINUTE],
  [/^(h|hours?|hrs?)$/i, HOUR],
  [/^(d|days?)$/i, DAY],
  [/^(w|weeks?)$/i, 7 * DAY],
];

/** A duration such as 90min, 12h, 7d or 2w. Duration libraries guess at `6m` and at a bare number, so none is used. */
function parseDuration(value: string): number | undefined {
  const [, amount, unit = ''] = value.trim().match(/^(\d+(?:\.\d+)?) ?([a-z]+)$/i) ?? [];
  if (/^m$/i.test(unit))
    throw new InvalidArgumentError(
      `That could mean minutes or months. Write ${amount}min for minutes, or ${Math.round(Number(amount) * 30)}d for months.`,
    );
  const [, length] = UNITS.find(([spelling]) => spelling.test(unit)) ?? [];
  return length && Number(amount) * length;
}

/** A time that may be given as a duration from now. For saved input, "now" is when that was read. */
export type RelativeTime = (now: number) => number;

/** A time, or a duration, which counts backwards when `direction` is -1. */
function instantOrDuration(value: string, direction: 1 | -1): RelativeTime {
  const duration = parseDuration(value);
  if (duration !== undefined) return (now) => now + direction * duration;
  const time = parseTime(value);
  if (time === undefined)
    throw new InvalidArgumentError(
      'Give a duration such as 90min, 12h, 7d or 2w, a date such as 2026-12-01, or a time with its zone.',
    );
  return () => time;
}

/** A time, or how long ago. */
export const pastTime = (value: string): RelativeTime => instantOrDuration(value, -1);

export const instantOrAge = (value: string): number => pastTime(value)(Date.now());

/** A future time, or how long from now. */
export function futureInstant(value: string): number {
  const time = instantOrDuration(value, 1)(Date.now());
  if (time <= Date.now()) throw new InvalidArgumentError('That is in the past. A date alone means its start, in UTC.');
  if (time > Date.now() + 100 * 365 * DAY) throw new InvalidArgumentError('That is over 100 years away.');
  return time;
}

export function positiveCount(value: string): number {
  const digits = value.trim().replace(/,(?=\d{3}\b)/g, '');
  if (!/^0*[1-9]\d*$/.test(digits)) throw new InvalidArgumentError('Give a whole number of 1 or more.');
  return Number(digits);
}

export function rate(value: string): number {
  if (!(Number(value) > 0 && Number.isFinite(Number(value)))) throw new InvalidArgumentError('Give a number above 0.');
  return Number(value);
}
