/** The edits between the two sides of one resource, and where in the files each one is. */

import { omit, uniqBy } from 'es-toolkit';
import { type Edit, findEdits } from '../../../core/changes/edits';
import type { Path, Subject } from '../../../core/changes/model';
import { hashBytes } from '../../../core/util/hash';
import { perObject } from '../../../core/util/per-object';
import type { DeclaredGroup, DeclaredTemplate, Manifest } from './manifest';
import type { Pair } from './pairs';

export type Declared = DeclaredTemplate | DeclaredGroup;

/** A pair with what its sides declare. `now` is the new side, or the old one of a removed resource. */
export interface Read<T extends Declared> {
  pair: Pair;
  manifest: Manifest;
  now: T;
  old?: T;
}

/** Many resources share a source, such as a whole CloudFormation template or a kro graph's schema, so each digest is kept. */
const digestOf = perObject((source: object) => hashBytes(JSON.stringify(source)));

const digestsOf = ({ sources }: Manifest): string => sources.map(digestOf).join();

export const isUnedited = (before: Manifest | undefined, after: Manifest | undefined): boolean =>
  before === after || (!!before && !!after && digestsOf(before) === digestsOf(after));

const partAt = ({ parts = {} }: Declared, [key = '']: Path): Manifest | undefined =>
  Object.hasOwn(parts, key) ? parts[key] : undefined;

/** A finding about a part's field points at that part's file, which is the one that was edited. */
export function placesOf({ manifest, now }: Read<Declared>): Pick<Subject, 'locate' | 'directives'> {
  return {
    locate(path) {
      const part = partAt(now, path);
      return part ? part.locate([...part.settings.path, ...path.slice(1)]) : manifest.locate(path);
    },
    directives: () => [manifest, ...Object.values(now.parts ?? {})].flatMap((one) => one?.directives() ?? []),
  };
}

/** A sensitive field keeps only the name of its top-level setting, since the keys below that may be secret too. */
function withoutSensitive(edit: Edit, { pair, old, now }: Required<Read<Declared>>): Edit {
  const [oldPart, newPart] = [partAt(old, edit.path), partAt(now, edit.path)];
  const depth = oldPart || newPart ? 2 : 1;
  const setting = edit.path.slice(0, depth);
  const isSensitive = [oldPart ?? pair.before, newPart ?? pair.after].some((owner) =>
    owner?.isSensitive?.([...owner.settings.path, ...setting.slice(depth - 1)]),
  );
  return isSensitive ? { ...edit, field: setting.join('.'), before: undefined, after: undefined } : edit;
}

const missingPart = (key: string): Edit => ({
  field: key,
  path: [key],
  effect: 'may-roll',
  reason: `The files hold its ${key} only before or only after the change, so that was not compared.`,
});

/** It has both sides, and its controller may update it. */
export const isComparable = <T extends Declared>(read: Read<T>): read is Required<Read<T>> =>
  !!read.old && !!read.pair.after && read.manifest.updates;

export function editsOf(read: Read<Declared>): Edit[] {
  if (!isComparable(read)) return [];
  const { pair, manifest, now, old } = read;
  const keys = Object.keys(now.parts ?? {});
  if (isUnedited(pair.before, pair.after) && keys.every((key) => isUnedited(partAt(old, [key]), partAt(now, [key]))))
    return [];
  const missing = keys.filter((key) => !partAt(old, [key]) !== !partAt(now, [key]));
  const edits = findEdits(now.table, omit(old.values(), missing), omit(now.values(), missing))
    .filter(({ field }) => !pair.isRenamed || !now.namesOfParts?.includes(field))
    .map((edit) => withoutSensitive(edit, read))
    .map((edit) => ({
      ...edit,
      path: now.pathOf?.(edit.path) ?? (partAt(now, edit.path) ? edit.path : [...manifest.settings.path, ...edit.path]),
    }));
  return [...uniqBy(edits, ({ field }) => field), ...missing.map(missingPart)];
}
