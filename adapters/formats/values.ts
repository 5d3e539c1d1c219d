/** Reading parsed files, whose every part may be missing or of another type. */
import { type Path, scalarText } from '../../core/changes/model';
import type { Tags } from '../../core/model/inventory';
import { REGION_CODE } from '../../core/model/links';
import { isRecord } from '../../core/util/collections';

export type Members = Record<string, unknown>;

export function at(start: unknown, ...path: Path): unknown {
  let value = start;
  for (const step of path) {
    if (typeof value !== 'object' || !value || !Object.hasOwn(value, step)) return undefined;
    value = (value as Members)[step];
  }
  return value;
}

export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const asMembers = (value: unknown): Members => (isRecord(value) ? value : {});
/** A placeholder may stand for a whole block. It is then kept under `name`, so that an edit of it still shows. */
export const asBlock = (value: unknown, name: string): Members =>
  typeof value === 'string' ? { [name]: value } : asMembers(value);
export const asText = (value: unknown): string | undefined =>
  typeof value === 'string' && value !== '' ? value : undefined;
/** A whole number, also when it is written as text, as a group's version is. */
export const asNumber = (value: unknown): number | undefined =>
  /^\d+$/.test(scalarText(value)) ? Number(value) : undefined;
export const asRegion = (value: unknown): string | undefined => asText(value)?.match(REGION_CODE)?.[0];

/** From a map, or from a list of keys and values. */
export function asTags(value: unknown): Tags {
  const entries = Array.isArray(value)
    ? value.map((tag) => [at(tag, 'key') ?? at(tag, 'Key'), at(tag, 'value') ?? at(tag, 'Value')])
    : Object.entries(asMembers(value));
  return Object.fromEntries(entries.filter((entry) => entry.every((part) => typeof part === 'string')));
}
