/** Hides credentials in text that comes from an account or a file: tags, labels, names and error messages. */
import { isRecord } from '../util/collections';
import { hashBytes } from '../util/hash';
import { Recent } from '../util/recent';
import { CREDENTIAL_WORD } from './assignments';
import { Unzipper } from './gzip';
import type { Match } from './match';
import { search } from './search';

/** The text with each match replaced by the name of its kind. The matches are in order, and can overlap. */
export function replaceMatches(text: string, matches: readonly Match[], suffix = ''): string {
  let masked = '';
  let shownUpTo = 0;
  for (const { kind, start, end } of matches) {
    if (start >= shownUpTo) masked += `${text.slice(shownUpTo, start)}[masked ${kind}${suffix}]`;
    shownUpTo = Math.max(shownUpTo, end);
  }
  return masked + text.slice(shownUpTo);
}

/** Most of an account's text is a short word, a resource id, a UUID or a time, and searching those would slow a scan. */
const HOLDS_NO_CREDENTIAL = /^(?:.{0,7}|[a-z]+-[\da-f]{8,17}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\d:.TZ+-]+)$/;

const recentMatches = new Recent<Match[]>(5000);

/** Unlike user data, a message is prose, where "key: NAME" is rarely a credential. So mere guesses stay readable. */
function credentialsIn(text: string): Match[] {
  if (HOLDS_NO_CREDENTIAL.test(text)) return [];
  return recentMatches.get(text, () =>
    search(text, { unzipper: new Unzipper(), masking: true }).matches.filter(
      ({ reported, isUnmistakable }) => reported || isUnmistakable,
    ),
  );
}

/** `name` is the tag or field that has this value. It can be all that gives a password away, as `db_password` does. */
function credentialsInValue(text: string, name: string): Match[] {
  const inText = credentialsIn(text);
  if (inText.length > 0 || !CREDENTIAL_WORD.test(name)) return inText;
  const [named] = credentialsIn(`${name}='${text}'`).filter(({ start }) => start > name.length);
  return named ? [{ ...named, start: 0, end: text.length }] : [];
}

export const maskSecrets = (text: string, name = ''): string => replaceMatches(text, credentialsInValue(text, name));

/** For text that is compared. The mask ends with a hash of the text, so one credential replacing another is a change. */
export function maskForComparing(text: string, name = ''): string {
  const matches = credentialsInValue(text, name);
  return matches.length > 0 ? replaceMatches(text, matches, ` #${hashBytes(text).slice(0, 10)}`) : text;
}

/** Masks every key and string of plain data, at any depth. A part that holds no credential is kept, and not copied. */
export function maskDeep<T>(value: T, name = '', mask = maskSecrets): T {
  if (typeof value === 'string') return mask(value, name) as T;
  if (Array.isArray(value)) {
    const items = value.map((item) => maskDeep(item, name, mask));
    return items.every((item, index) => item === value[index]) ? value : (items as T);
  }
  if (!isRecord(value)) return value;
  const nameOf = (key: string) => (key === 'Value' && typeof value.Key === 'string' ? value.Key : key);
  const entries = Object.entries(value).map(([key, item]) => [mask(key), maskDeep(item, nameOf(key), mask)] as const);
  const isUnchanged = entries.every(([key, item]) => Object.hasOwn(value, key) && item === value[key]);
  return isUnchanged ? value : (Object.fromEntries(entries) as T);
}
