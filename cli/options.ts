import { type Command, InvalidArgumentError, Option } from 'commander';
import { uniq } from 'es-toolkit';
import { loadSettings } from '../adapters/config/file';
import { RULE_IDS, SEVERITIES } from '../core/model/finding';
import { REGION_CODE } from '../core/model/links';
import type { Settings } from '../core/model/settings';
import { globMatcher } from '../core/tracking/mutes';
import { suggest } from '../core/util/suggest';
import { DAY, HOUR, MINUTE, parseTime } from '../core/util/time';
import { say } from './terminal';

export interface AccountOptions {
  region?: string;
  profile?: string;
  roleArn?: string;
}

export interface ReadOptions extends AccountOptions {
  config?: string;
  maxRate?: number;
}

/** Lets an option be given several times, or once with commas. */
export const several =
  <T>(parse: (value: string) => T, separator = /\s*,\s*/) =>
  (value: string, earlier: T[] = []): T[] => {
    const parts = value.split(separator).filter(Boolean);
    // An unset shell variable must not stand for everything, or for nothing.
    if (parts.length === 0) throw new InvalidArgumentError('It is empty.');
    return uniq([...earlier, ...parts.map((part) => parse(part.trim()))]);
  };

/** For an option that takes one value, where a second would silently drop the first. */
export const once =
  (parse: (value: string) => string = String) =>
  (value: string, earlier?: string): string => {
    if (value.trim() === '') throw new InvalidArgumentError('It is empty.');
    if (earlier !== undefined && earlier !== value) throw new InvalidArgumentError('This command takes only one.');
    return parse(value);
  };

/** For an option that scripts override by giving it again. The last value wins, but not in silence. */
const lastWins =
  (parse: (value: string) => string = String) =>
  (value: string, earlier?: string): string => {
    const parsed = parse(value);
    if (earlier && earlier !== parsed) say(`This command reads one account and region, so ${earlier} is left out.`);
    return parsed;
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
export const roleName = once(
  shaped(/^[\w+=,.@-]+(\/[\w+=,.@-]+)*$/, "a role's name such as ltaudit-reader, not its ARN"),
);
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

const UNITS: Record<string, number> = { m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY };

/** A time that may be given as a span from now. For saved input, "now" is when that was read. */
export type RelativeTime = (now: number) => number;

/** A time, or a span such as 90m, 12h, 7d or 2w, which counts backwards when `direction` is -1. */
function instantOrSpan(value: string, direction: 1 | -1): RelativeTime {
  const [, amount, unit = ''] = value.match(/^(\d+(?:\.\d+)?) ?(m|h|d|w)(?:in(?:ute)?|our|ay|eek)?s?$/) ?? [];
  if (amount) return (now) => now + direction * Number(amount) * (UNITS[unit] ?? 0);
  const time = parseTime(value);
  if (time === undefined)
    throw new InvalidArgumentError('Give an age such as 12h or 7d, a date, or a time with its zone.');
  return () => time;
}

/** A time, or how long ago. */
export const pastTime = (value: string): RelativeTime => instantOrSpan(value, -1);

export const instantOrAge = (value: string): number => pastTime(value)(Date.now());

/** A time to come, or how long from now. */
export function futureInstant(value: string): number {
  const time = instantOrSpan(value, 1)(Date.now());
  if (time <= Date.now()) throw new InvalidArgumentError('That is in the past. A date alone means its start, in UTC.');
  if (time > Date.now() + 100 * 365 * DAY) throw new InvalidArgumentError('That is over 100 years away.');
  return time;
}

export function positiveCount(value: string): number {
  const digits = value.trim().replace(/,(?=\d{3}\b)/g, '');
  if (!/^0*[1-9]\d*$/.test(digits)) throw new InvalidArgumentError('Give a whole number of 1 or more.');
  return Number(digits);
}

function rate(value: string): number {
  if (!(Number(value) > 0 && Number.isFinite(Number(value)))) throw new InvalidArgumentError('Give a number above 0.');
  return Number(value);
}

export const severityOption = (flags: string, description: string) =>
  new Option(flags, description).choices(SEVERITIES);
export const failOnOption = () =>
  severityOption('--fail-on <severity>', 'exit with 1 for an open finding of at least this severity');
export const regionOption = (description = 'the region to read') =>
  new Option('--region <region>', description).argParser(lastWins(regionCode));
export const fromOption = () =>
  new Option(
    '--from <path...>',
    'read saved AWS CLI output in place of AWS: files, folders, or - for standard input',
  ).conflicts(['profile', 'roleArn']);
export const textOrJsonOption = () =>
  new Option('--format <format>', 'how to print it').choices(['table', 'json']).default('table');

export const withCredentials = (command: Command): Command =>
  command
    .optionsGroup('Account and settings:')
    .option('--profile <name>', 'the AWS profile to use', lastWins())
    .option('--role-arn <arn>', 'a role to assume first', lastWins(roleArn))
    .optionsGroup('Options:');

export const withSettings = (command: Command): Command =>
  command
    .optionsGroup('Account and settings:')
    .option('--config <file>', 'the settings (default: ltaudit.config.json, if it is there)')
    .option('--max-rate <n>', 'calls a second to EC2; the other services scale with it (default: 5)', rate)
    .optionsGroup('Options:');

/** The options of a command that reads the audited services of one account. */
export const withReading = (command: Command): Command => withSettings(withCredentials(command));

export function settingsFrom({ config, maxRate }: Pick<ReadOptions, 'config' | 'maxRate'>): Settings {
  const settings = loadSettings(config);
  return { ...settings, maxRate: maxRate ?? settings.maxRate };
}
