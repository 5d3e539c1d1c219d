/**
 * In a manifest, a value that is not known until it is applied stays in the data as text, such as `${IMAGE}` or
 * `{{ .Values.image }}`. Written alike on both sides, it is unchanged. Written differently, it may still be the same.
 */
import { stringify } from 'safe-stable-stringify';
import { hashValue } from '../util/hash';

const PLACEHOLDER = /\{\{[^{}]{0,500}\}\}|\$\{[^{}]{0,500}\}|\$\([^()]{0,500}\)|"\$(?!Latest"|Default")[A-Za-z_]\w*"/g;
const FINGERPRINT = / (?:lookup)?#[\w-]{8}(?=\}\}|>)/g;
const LOOKUP_FINGERPRINT = / lookup#[\w-]{8}(?=\}\})/g;

const fingerprint = (source: unknown): string => hashValue(source).slice(0, 8);
const withoutBraces = (label: string): string => label.replace(/[{}]/g, '').slice(0, 300);

/** Stands for an unknown value that may change whenever `source` does. Only the label is printed. */
export const placeholder = (label: string, source: unknown): string =>
  `{{${withoutBraces(label)} #${fingerprint(source)}}}`;

/** Stands for a value that is looked up again at each deploy. `deploy` is anything that differs when there is one. */
export const lookupPlaceholder = (label: string, deploy: unknown): string =>
  `{{${withoutBraces(label)} lookup#${fingerprint(deploy)}}}`;

/** Stands for an unknown value that surely changes whenever the label or `source` does, such as a resource's id. */
export const reference = (label: string, source: unknown): string => `<${label} #${fingerprint(source)}>`;

const asJson = (value: unknown): string => stringify(value) ?? '';

const placeholdersIn = (value: unknown): string => asJson(value).match(PLACEHOLDER)?.sort().join() ?? '';

export const hasPlaceholder = (value: unknown): boolean =>
  placeholdersIn(value) !== '' || / #[\w-]{8}>/.test(asJson(value));

/**
 * For two values that are written differently. With the same placeholders, the rest must differ. A script has many
 * variables that only look like placeholders, so there it is enough that the text around them differs.
 */
export function surelyDiffers(before: unknown, after: unknown): boolean {
  if (placeholdersIn(before) === placeholdersIn(after)) return true;
  const [old, fresh] = [asJson(before).replace(PLACEHOLDER, ''), asJson(after).replace(PLACEHOLDER, '')];
  return old !== fresh && old.includes('\\n') && fresh.includes('\\n');
}

export const withoutLookups = (value: unknown): string => asJson(value).replace(LOOKUP_FINGERPRINT, '');

export const differsOnlyInLookups = (before: unknown, after: unknown): boolean =>
  withoutLookups(before) === withoutLookups(after);

export const readable = (text: string): string => text.replace(FINGERPRINT, '');
