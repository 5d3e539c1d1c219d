/** The fields that an edit changes, and the table in which each tool says what it does about them. */
import { uniq } from 'es-toolkit';
import { stringify } from 'safe-stable-stringify';
import { maskDeep, maskSecrets } from '../secrets/mask';
import { isRecord } from '../util/collections';
import { clip } from '../util/text';
import { dotted, keysOnly, type Path, words } from './model';
import { differsOnlyInLookups, readable, surelyDiffers } from './placeholders';

export type Effect =
  /** The template gets a new version. */
  | 'writes-version'
  /** The same, though the tool may find no difference and write none. */
  | 'may-write-version'
  /** The group gets new launch settings, and replaces its nodes if it has a rollout. */
  | 'rolls'
  /** Nodes may be replaced, with or without a rollout. */
  | 'may-roll'
  /** The tool makes a new resource and deletes this one. */
  | 'replaces'
  | 'refused'
  /** The tool accepts the edit, and it never reaches the running nodes. */
  | 'never-arrives'
  /** It starts no roll, but it is a real change if something else starts one. */
  | 'carried'
  /** The same, and by itself it is an edit that never reaches the running nodes. */
  | 'waits-for-roll'
  /** It has nothing to do with running nodes. */
  | 'ignored';

export interface Treatment {
  effect: Effect;
  /** What new nodes gain by it, unless that is a real change. */
  gain?: 'tags' | 'nothing';
  /** A sentence for the finding, on why the tool does this. */
  reason?: string;
  /** Replaces the usual fix. */
  fix?: string;
  /** Only users' reports say that it is refused. */
  isUnconfirmed?: boolean;
  /** The effect depends on something that no file shows. `reason` says what. */
  isPossible?: boolean;
}

/** A field with its old and new value as they may be printed. Neither is there for user data or a sensitive value. */
export type FieldChange = { field: string; before?: string; after?: string };

export interface Edit extends FieldChange, Treatment {
  path: Path;
  /** `unknown`: a value is not known yet and may be the same. `lookup`: it is only looked up again at each deploy. */
  doubt?: 'unknown' | 'lookup';
  /** Only one side gives the field, so the value may be the default. */
  isOneSided?: boolean;
}

type Entry = Effect | Treatment;

/** A function is for a field whose effect depends on its two values. */
export type Rule = Entry | ((before: unknown, after: unknown) => Entry);

/** How one tool treats the fields of one kind of resource. */
export interface FieldTable {
  /**
   * By dotted path, without list positions. An entry covers all below it, and the longest path wins. A function gets
   * both values whole. One under `path.*` is asked about each value below that path instead.
   */
  fields: Record<string, Rule>;
  /** For any other field. By default it may roll. */
  otherwise?: Rule;
}

/** Entries of a table for several fields, whose names are separated by spaces. */
export const each = (names: string, entry: Rule): FieldTable['fields'] =>
  Object.fromEntries(words(names).map((name) => [name, entry]));

export const isSame = (a: unknown, b: unknown): boolean => stringify(a) === stringify(b);

/** The same for two lists with the same items. Any other value stays as it is. */
export const inAnyOrder = (value: unknown): unknown =>
  Array.isArray(value) ? value.map((item) => stringify(item)).sort() : value;

const entryOf = (rule: Rule, before: unknown, after: unknown): Entry =>
  typeof rule === 'function' ? rule(before, after) : rule;

/** For a list whose order the tool ignores, or treats as `whenReordered` says. */
export const unordered =
  (rule: Rule, whenReordered: Effect = 'ignored'): Rule =>
  (before, after) =>
    isSame(inAnyOrder(before), inAnyOrder(after)) ? whenReordered : entryOf(rule, before, after);

export const NEW_SUBNETS = unordered({
  effect: 'may-roll',
  reason: 'Auto Scaling may move instances to the new subnets.',
});

/** `reason` says what the roll depends on, which no file shows. */
export const rollsPossibly = (reason: string): Treatment => ({ effect: 'rolls', isPossible: true, reason });

export const NOT_IN_TABLE: Treatment = {
  effect: 'may-roll',
  reason: 'ltaudit does not know what an edit of that field does.',
};

function ruleFor({ fields, otherwise = NOT_IN_TABLE }: FieldTable, path: Path): Rule {
  const keys = keysOnly(path);
  const names = keys
    .flatMap((_, depth) => [[...keys.slice(0, depth), '*'], keys.slice(0, depth + 1)])
    .map((steps) => steps.join('.'));
  const longest = names.findLast((name) => Object.hasOwn(fields, name));
  return (longest && fields[longest]) || otherwise;
}

export function treatmentOf(table: FieldTable, path: Path, before?: unknown, after?: unknown): Treatment {
  const entry = entryOf(ruleFor(table, path), before, after);
  return typeof entry === 'string' ? { effect: entry } : entry;
}

const MOST_CHARACTERS = 120;
const USER_DATA = /user_?data/i;

export const isAbsent = (value: unknown): boolean =>
  value === undefined || value === null || (typeof value === 'object' && Object.keys(value).length === 0);

function showValue(value: unknown, field: string): string {
  if (isAbsent(value)) return 'not set';
  const masked = maskDeep(value, field);
  const text = typeof masked === 'string' && masked !== '' ? masked : JSON.stringify(masked);
  return clip(readable(text), MOST_CHARACTERS);
}

/** The field with both values, unless one of them is or holds user data. */
export function withValues(field: string, before: unknown, after: unknown): FieldChange {
  if (USER_DATA.test(`${field}${stringify([before, after])}`)) return { field: maskSecrets(field) };
  return { field: maskSecrets(field), before: showValue(before, field), after: showValue(after, field) };
}

/** "image_id (ami-1 → ami-2)". */
export const describeChange = ({ field, before, after }: FieldChange): string =>
  before === after ? field : `${field} (${before} → ${after})`;

/** A block that is written as a list of one is compared member by member too. */
function stepsInto(before: unknown, after: unknown): Path {
  const sides = [before, after].filter((side) => !isAbsent(side));
  if (sides.every(isRecord)) return uniq(sides.flatMap((side) => Object.keys(side)));
  return sides.every((side) => Array.isArray(side) && side.length === 1 && isRecord(side[0])) ? [0] : [];
}

const child = (value: unknown, step: string | number): unknown =>
  typeof value === 'object' && value && Object.hasOwn(value, step) ? Reflect.get(value, step) : undefined;

/** The edits between two sides of a resource that are plain data, with placeholders for what is not known yet. */
export function findEdits(table: FieldTable, before: unknown, after: unknown, path: Path = []): Edit[] {
  if (before === after || isSame(before ?? null, after ?? null)) return [];
  const field = dotted(path);
  if (typeof child(table.fields, field) !== 'function') {
    const steps = stepsInto(before, after);
    if (steps.length > 0 || (isAbsent(before) && isAbsent(after)))
      return steps.flatMap((step) => findEdits(table, child(before, step), child(after, step), [...path, step]));
  }
  const treatment = treatmentOf(table, path, before, after);
  if (treatment.effect === 'ignored') return [];
  const doubt = differsOnlyInLookups(before, after) ? 'lookup' : 'unknown';
  return [
    {
      ...withValues(field, before, after),
      ...treatment,
      path,
      doubt: surelyDiffers(before, after) && !treatment.isPossible ? undefined : doubt,
      isOneSided: isAbsent(before) || isAbsent(after),
    },
  ];
}
