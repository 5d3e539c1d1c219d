/** One entry of a plan's `resource_changes`. */
import { uniq } from 'es-toolkit';
import * as z from 'zod';
import type { Action } from '../../../core/changes/change';
import type { Path } from '../../../core/changes/model';
import type { Resource } from '../../../core/model/finding';
import { isRecord } from '../../../core/util/collections';
import { Unreadable } from '../../files/limits';
import { asList, asMembers, at, type Members } from '../values';

export const RESOURCE_TYPES = new Map<unknown, Resource['type']>([
  ['aws_launch_template', 'launch-template'],
  ['aws_eks_node_group', 'nodegroup'],
  ['aws_autoscaling_group', 'auto-scaling-group'],
]);

/** Stands for a value that is not known until the apply. */
export const UNKNOWN = Symbol('unknown');

export interface PlanEntry {
  address: string;
  previousAddress?: string;
  /** The address of its module's instance. Empty in the root module. */
  module: string;
  type: string;
  name: string;
  action: Action;
  /** Empty when the resource does not exist on that side. */
  before: Members;
  after: Members;
  replacePaths: Path[];
  /** A replacement without `create_before_destroy`. */
  deletesFirst: boolean;
  /** For a group that is deleted and created at two addresses: the old address, or the new one. */
  renamedFrom?: string;
  swappedFor?: string;
  /** Whether the value at this path, or a part of it, is marked sensitive on either side. */
  isSensitive(...path: Path): boolean;
}

const values = z.custom<Members>(isRecord).nullish();
const entrySchema = z.object({
  address: z.string(),
  previous_address: z.string().optional(),
  module_address: z.string().default(''),
  type: z.string(),
  name: z.string(),
  change: z.object({
    actions: z.array(z.string()),
    before: values,
    after: values,
    after_unknown: z.unknown().optional(),
    before_sensitive: z.unknown().optional(),
    after_sensitive: z.unknown().optional(),
    replace_paths: z.array(z.array(z.union([z.string(), z.number()]))).default([]),
  }),
});

/** Whether this value, or any inside it, is `wanted`. */
export const contains = (value: unknown, wanted: unknown): boolean =>
  value === wanted ||
  (typeof value === 'object' && !!value && Object.values(value).some((part) => contains(part, wanted)));

type Replace = (path: Path) => unknown;

/** A copy of `value` in which `replace` gives each part where `marks` has the mark. */
function replaceMarked(value: unknown, marks: unknown, mark: unknown, replace: Replace, path: Path = []): unknown {
  if (marks === mark) return replace(path);
  if (!contains(marks, mark)) return value;
  const part = (step: string | number) =>
    replaceMarked(at(value, step), at(marks, step), mark, replace, [...path, step]);
  if (Array.isArray(marks))
    return Array.from({ length: Math.max(marks.length, asList(value).length) }, (_, index) => part(index));
  const marked = Object.keys(asMembers(marks)).filter((key) => contains(at(marks, key), mark));
  return { ...asMembers(value), ...Object.fromEntries(marked.map((key) => [key, part(key)])) };
}

export const replaceUnknowns = (value: unknown, replace: Replace): unknown =>
  replaceMarked(value, value, UNKNOWN, replace);

/** Like `at`, but all that lies inside an unknown value is unknown. */
export const valueAt = (value: unknown, ...path: Path): unknown =>
  path.reduce((parent, step) => (parent === UNKNOWN ? parent : at(parent, step)), value);

const isMarked = (marks: unknown, path: Path): boolean =>
  contains(
    path.reduce((parent, step) => (parent === true ? parent : at(parent, step)), marks),
    true,
  );

function actionFrom(actions: string[]): Action {
  if (actions.includes('create')) return actions.length > 1 ? 'replace' : 'create';
  if (actions.includes('delete')) return 'delete';
  return actions.includes('update') ? 'update' : 'keep';
}

/** The changes to resources of these types. Deposed and forgotten objects are left out. */
export function readEntries(entries: unknown, types: Map<unknown, unknown> = RESOURCE_TYPES): PlanEntry[] {
  if (!Array.isArray(entries ?? []))
    throw new Unreadable('its list of changes is no list, so it is not a plan as Terraform prints it.');
  return asList(entries).flatMap((entry, index) => {
    if (!types.has(at(entry, 'type')) || at(entry, 'mode') === 'data' || at(entry, 'deposed')) return [];
    const { data, error } = entrySchema.safeParse(entry);
    if (!data) {
      const where = error.issues[0]?.path.join('.');
      throw new Unreadable(`${where} of change ${index + 1} is not as Terraform prints it.`);
    }
    const { change } = data;
    if (change.actions.join() === 'forget') return [];
    return {
      address: data.address,
      previousAddress: data.previous_address,
      module: data.module_address,
      type: data.type,
      name: data.name,
      action: actionFrom(change.actions),
      before: change.before ?? {},
      // The tree of unknowns also holds `{}`, `[]` and `false`. Only `true` counts.
      after: asMembers(replaceMarked(change.after, change.after_unknown, true, () => UNKNOWN)),
      replacePaths: change.replace_paths,
      deletesFirst: change.actions.join() === 'delete,create',
      isSensitive: (...path) => isMarked(change.before_sensitive, path) || isMarked(change.after_sensitive, path),
    };
  });
}

/** State writes these for what is not set, where a new block has null. */
export const isUnset = (value: unknown): boolean =>
  !value || (typeof value === 'object' && Object.keys(value).length === 0);

export type Differs = 'yes' | 'maybe' | 'no';

export const anyDiffers = (answers: Differs[]): Differs =>
  answers.includes('yes') ? 'yes' : answers.includes('maybe') ? 'maybe' : 'no';

/** `maybe`: they differ in unknown values only. */
export function differs(before: unknown, after: unknown): Differs {
  if (after === UNKNOWN) return 'maybe';
  if (before === after || (isUnset(before) && isUnset(after))) return 'no';
  if (typeof before !== 'object' || typeof after !== 'object' || !before || !after) return 'yes';
  if (Array.isArray(before) && before.length !== asList(after).length)
    return contains(after, UNKNOWN) ? 'maybe' : 'yes';
  const keys = uniq([...Object.keys(before), ...Object.keys(after)]);
  return anyDiffers(keys.map((key) => differs(at(before, key), at(after, key))));
}
