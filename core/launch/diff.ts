import { uniq } from 'es-toolkit';
import { stringify } from 'safe-stable-stringify';
import type { LaunchData } from '../model/version';
import { byText, isRecord } from '../util/collections';
import { byKey, join } from './fields';

export interface Difference {
  /** Such as `BlockDeviceMappings[/dev/xvda].Ebs.VolumeSize`. */
  field: string;
  before?: unknown;
  after?: unknown;
}

/** Every field in which the two differ, exactly as given: empty only when they are equal. */
export const diff = (before: LaunchData, after: LaunchData): Difference[] => visit(before, after, '', '');

function visit(before: unknown, after: unknown, field: string, path: string): Difference[] {
  if (stringify(before) === stringify(after)) return [];
  const inside =
    withinRecords(before ?? {}, after ?? {}, field, path) ?? withinLists(before ?? [], after ?? [], field, path);
  return inside?.length ? inside : [{ field, before, after }];
}

function withinRecords(before: unknown, after: unknown, field: string, path: string): Difference[] | undefined {
  if (!isRecord(before) || !isRecord(after)) return undefined;
  const [old, fresh] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return allKeys(old, fresh).flatMap((name) =>
    visit(old.get(name), fresh.get(name), join(field, name), join(path, name)),
  );
}

function withinLists(before: unknown, after: unknown, field: string, path: string): Difference[] | undefined {
  if (!Array.isArray(before) || !Array.isArray(after)) return undefined;
  const [old, fresh] = [byKey(path, before), byKey(path, after)];
  if (!old || !fresh) return undefined;
  const [oldOrder, freshOrder] = [old, fresh].map((side) =>
    [...side.keys()].filter((key) => old.has(key) && fresh.has(key)),
  );
  const elements = allKeys(old, fresh).flatMap((key) => {
    const [was, is] = [old.get(key), fresh.get(key)];
    const element = `${field}[${key}]`;
    return was && is ? visit(was, is, element, `${path}[]`) : [{ field: element, before: was, after: is }];
  });
  return [...visit(oldOrder, freshOrder, field, ''), ...elements];
}

const allKeys = (a: Map<string, unknown>, b: Map<string, unknown>): string[] =>
  uniq([...a.keys(), ...b.keys()]).sort(byText);
