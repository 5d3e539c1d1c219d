/** Matches each resource of the new side with the same one on the old side. */
import type { FileGap } from '../../../core/changes/change';
import { groupBy } from '../../../core/util/collections';
import { findRenames } from '../renames';
import type { Manifest } from './manifest';

/** With only `after`, it is added. With only `before`, it is removed. */
export interface Pair {
  before?: Manifest;
  after?: Manifest;
  /** Nothing is known about its old side. */
  isUncompared?: boolean;
  isRenamed?: boolean;
}

const soleIn = (byFile: Map<string, Manifest[]>, file: string): Manifest | undefined =>
  byFile.get(file)?.length === 1 ? byFile.get(file)?.[0] : undefined;

function ambiguity(manifest: Manifest): FileGap {
  const location = manifest.locate([]);
  const message = `${manifest.resource.name} in ${location.file} was not compared with the base: several resources have its kind and name, and their paths do not show which is which. Check one overlay or stack at a time, or check the rendered output.`;
  return { source: 'file', reason: 'failed', message, location };
}

/** Several with one identity, as in `dev/` and `prod/`, are matched by path. */
function matchNamesakes(before: Manifest[], after: Manifest[]): { pairs: Pair[]; leftOver: Manifest[] } {
  const unmatched = new Set(before);
  const [oldByFile, newByFile] = [groupBy(before, ({ file }) => file), groupBy(after, ({ file }) => file)];
  const pairs = after.map((manifest): Pair => {
    // A file that has not changed gives both sides the same objects.
    const old = unmatched.has(manifest)
      ? manifest
      : soleIn(newByFile, manifest.file) && soleIn(oldByFile, manifest.file);
    if (old) unmatched.delete(old);
    return { before: old, after: manifest, isUncompared: !old };
  });
  return { pairs, leftOver: [...pairs.flatMap((pair) => (pair.isUncompared && pair.after) || []), ...unmatched] };
}

/** The old side of each resource whose file has another name now. */
function inRenamedFiles(before: Manifest[], after: Manifest[]): Map<Manifest, Manifest> {
  const onlyIn = (side: Manifest[], other: Manifest[]) => {
    const files = new Set(other.map(({ file }) => file));
    const identities = new Set(other.map(({ identity }) => identity));
    return side.filter(({ file, identity }) => !files.has(file) && !identities.has(identity));
  };
  return findRenames(onlyIn(before, after), onlyIn(after, before), [({ identityInFile }) => identityInFile]);
}

/** `unread` holds the files of either side that were not read whole, where a resource may only seem to be missing. */
export function pairManifests(oldOnes: readonly Manifest[], newOnes: readonly Manifest[], unread = new Set<string>()) {
  const [before, after] = [oldOnes.filter(({ read }) => read), newOnes.filter(({ read }) => read)];
  const [oldSide, newSide] = [groupBy(before, ({ identity }) => identity), groupBy(after, ({ identity }) => identity)];
  const moved = inRenamedFiles(before, after);
  const wasMoved = new Set(moved.values());
  const pairs: Pair[] = [];
  const gaps: FileGap[] = [];
  for (const [identity, fresh] of newSide) {
    const old = oldSide.get(identity);
    if (!old) {
      for (const manifest of fresh) {
        const origin = moved.get(manifest);
        pairs.push({ before: origin, after: manifest, isUncompared: !origin && unread.has(manifest.file) });
      }
    } else if (old.length === 1 && fresh.length === 1) {
      pairs.push({ before: old[0], after: fresh[0] });
    } else {
      const matched = matchNamesakes(old, fresh);
      for (const pair of matched.pairs) pairs.push(pair);
      for (const manifest of matched.leftOver) gaps.push(ambiguity(manifest));
    }
  }
  for (const manifest of before) {
    if (!newSide.has(manifest.identity) && !unread.has(manifest.file) && !wasMoved.has(manifest))
      pairs.push({ before: manifest });
  }
  return { pairs, gaps };
}
