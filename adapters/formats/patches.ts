/** The patches of a Crossplane Composition, which write values into a resource that no file shows. */
import type { Patch } from '../../core/changes/field';
import { keysOnly, type Path, scalarText } from '../../core/changes/model';
import { placeholder } from '../../core/changes/placeholders';
import { isRecord } from '../../core/util/collections';
import { MAX_YAML_NESTING } from '../files/limits';
import { asBlock, asList, asText, at } from './values';

export interface IncomingPatch extends Patch {
  /** The target, with its list positions. -1 stands for every position. */
  path: Path;
  /** All that decides the value. When it is edited, the value may change. */
  definition: unknown;
}

/** For `spec.tags[a.b/c]` and `spec.blocks[0].size`. */
function parseFieldPath(fieldPath: string): Path {
  const steps = fieldPath.includes('[') ? (fieldPath.match(/\[[^[\]]*\]|[^.[\]]+/g) ?? []) : fieldPath.split('.');
  return steps.slice(0, MAX_YAML_NESTING).map((written) => {
    const step = written.startsWith('[') ? written.replace(/^\[["']?|["']?\]$/g, '') : written;
    return step === '*' ? -1 : /^\d+$/.test(step) ? Number(step) : step;
  });
}

const onto = (path: Path) => ({ path, keys: keysOnly(path) });

const isOutgoing = (patch: unknown): boolean => /^(Combine)?To/.test(scalarText(at(patch, 'type')));

/** A patch reads or writes either the composite resource or the environment. */
const sharedField = (patch: unknown, fieldPath: string): string =>
  `${scalarText(at(patch, 'type')).includes('Environment') ? 'environment.' : ''}${fieldPath}`;

function incoming(patch: unknown): IncomingPatch[] {
  const from = asText(at(patch, 'fromFieldPath'));
  const target = asText(at(patch, 'toFieldPath')) ?? from;
  if (!target || isOutgoing(patch)) return [];
  const policy = at(patch, 'policy');
  const source = from && sharedField(patch, from);
  const path = parseFieldPath(target);
  return [
    {
      path,
      keys: keysOnly(path),
      required: at(policy, 'fromFieldPath') === 'Required',
      merges: /Merge/.test(scalarText(at(policy, 'toFieldPath'))) || at(policy, 'mergeOptions') !== undefined,
      source,
      definition: [source, at(patch, 'combine'), at(patch, 'transforms')],
    },
  ];
}

function outgoing(patch: unknown): [target: string, own: string][] {
  const from = asText(at(patch, 'fromFieldPath'));
  if (!from || !isOutgoing(patch)) return [];
  return [[sharedField(patch, asText(at(patch, 'toFieldPath')) ?? from), parseFieldPath(from).join('.')]];
}

/** Gives the patches into and out of an entry's base, those of the patch sets that it names included. */
export function patchReader(patchSets: unknown) {
  const sets = new Map(asList(patchSets).map((set) => [at(set, 'name'), asList(at(set, 'patches'))]));
  return (entry: unknown) => {
    const own = asList(at(entry, 'patches'));
    const named = new Set(own.flatMap((patch) => at(patch, 'patchSetName') ?? []));
    const all = [...[...named].flatMap((name) => sets.get(name) ?? []), ...own];
    return { patches: all.flatMap(incoming), published: new Map(all.flatMap(outgoing)) };
  };
}

const MANIFEST = ['spec', 'forProvider', 'manifest'];

/** What writes into the manifest of a provider-kubernetes Object: its own references, and patches onto the Object. */
export function manifestPatches(object: unknown, outer: readonly IncomingPatch[]): IncomingPatch[] {
  const referenced = asList(at(object, 'spec', 'references')).flatMap((reference) => {
    const from = asText(at(reference, 'patchesFrom', 'fieldPath'));
    const target = from && parseFieldPath(asText(at(reference, 'toFieldPath')) ?? from);
    return target ? [{ ...onto(target), required: true, definition: reference }] : [];
  });
  const inherited = outer
    .filter(({ keys }) => keys.slice(0, MANIFEST.length).every((key, index) => key === MANIFEST[index]))
    .map((patch) => ({ ...patch, ...onto(patch.path.slice(MANIFEST.length)) }));
  return [...referenced, ...inherited];
}

/** An optional patch leaves the base in force when its source has no value, so then an edit of the base counts too. */
function patchedValue(base: unknown, { source, definition, required, merges }: IncomingPatch): unknown {
  const label = source ?? 'a patch';
  const added = placeholder(label, definition);
  if (merges && Array.isArray(base)) return [...base, added];
  if (merges && isRecord(base)) return { ...base, [label]: added };
  if (required || base === undefined) return added;
  return placeholder(scalarText(base) ? `${label}, or else ${scalarText(base)}` : label, [definition, base]);
}

function write(value: unknown, [step, ...rest]: Path, patch: IncomingPatch): unknown {
  if (step === undefined) return patchedValue(value, patch);
  if (typeof step === 'string') {
    // An earlier patch may have given the whole of what this one writes into.
    return { ...asBlock(value, '*'), [step]: write(at(value, step), rest, patch) };
  }
  const items = [value ?? []].flat();
  if (step >= items.length) return [...items, write(undefined, rest, patch)];
  return items.map((item, index) => (step === index || step < 0 ? write(item, rest, patch) : item));
}

/** A copy of the resource with a placeholder at each patch's target. */
export const withPatches = (object: unknown, patches: readonly IncomingPatch[]): unknown =>
  patches.reduce((value, patch) => write(value, patch.path, patch), object);
