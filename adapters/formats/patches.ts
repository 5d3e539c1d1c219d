import type { Patch } from '../../core/changes/field';
import { asList, asText, at } from './values';

/** `spec.tags[a.b/c]` and `spec.blocks[0].size`, less the list positions. */
const fieldPathKeys = (fieldPath: string): string[] =>
  (fieldPath.match(/\[[^[\]]*\]|[^.[\]]+/g) ?? [])
    .map((step) => (step.startsWith('[') ? step.replace(/^\[["']?|["']?\]$/g, '') : step))
    .filter((key) => !/^(\d+|\*)$/.test(key));

function incoming(patch: unknown): Patch[] {
  const target = asText(at(patch, 'toFieldPath') ?? at(patch, 'fromFieldPath'));
  if (!target || /^(Combine)?To/.test(asText(at(patch, 'type')) ?? '')) return [];
  const policy = at(patch, 'policy');
  const merges = /Merge/.test(asText(at(policy, 'toFieldPath')) ?? '') || at(policy, 'mergeOptions') !== undefined;
  return [{ keys: fieldPathKeys(target), required: at(policy, 'fromFieldPath') === 'Required', merges }];
}

/** Gives the patches that write into an entry's base, those of the patch sets that it names included. */
export function patchReader(patchSets: unknown): (entry: unknown) => Patch[] {
  const sets = new Map(asList(patchSets).map((set) => [at(set, 'name'), asList(at(set, 'patches')).flatMap(incoming)]));
  return (entry) => {
    const own = asList(at(entry, 'patches'));
    const named = new Set(own.map((patch) => at(patch, 'patchSetName')));
    return [
      ...own.flatMap(incoming),
      ...[...named].flatMap((name) => (name === undefined ? [] : (sets.get(name) ?? []))),
    ];
  };
}

const MANIFEST = ['spec', 'forProvider', 'manifest'];

/** What writes into the manifest of a provider-kubernetes Object: its own references, and patches onto the Object. */
export function manifestPatches(object: unknown, outer: readonly Patch[]): Patch[] {
  const referenced = asList(at(object, 'spec', 'references')).flatMap((reference) => {
    const source = asText(at(reference, 'patchesFrom', 'fieldPath'));
    return source ? [{ keys: fieldPathKeys(asText(at(reference, 'toFieldPath')) ?? source), required: true }] : [];
  });
  const inherited = outer
    .filter(({ keys }) => keys.slice(0, MANIFEST.length).every((key, index) => key === MANIFEST[index]))
    .map((patch) => ({ ...patch, keys: patch.keys.slice(MANIFEST.length) }));
  return [...referenced, ...inherited];
}
