/** Matches each resource of the new side with the same one on the old side. */
import type { FileGap } from '../../../core/changes/change';
import { groupBy } from '../../../core/util/collections';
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

/** `unread` holds the files of either side that were not read whole, where a resource may only seem to be missing. */
export function pairManifests(oldOnes: readonly Manifest[], newOnes: readonly Manifest[], unread = new Set<string>()) {
  const [before, after] = [oldOnes.filter(({ read }) => read), newOnes.filter(({ read }) => read)];
  const [oldSide, newSide] = [groupBy(before, ({ identity }) => identity), groupBy(after, ({ identity }) => identity)];
  const pairs: Pair[] = [];
  const gaps: FileGap[] = [];
  for (const [identity, fresh] of newSide) {
    const old = oldSide.get(identity);
    if (!old) {
      for (const manifest of fresh) pairs.push({ after: manifest, isUncompared: unread.has(manifest.file) });
    } else if (old.length === 1 && fresh.length === 1) {
      pairs.push({ before: old[0], after: fresh[0] });
    } else {
      const matched = matchNamesakes(old, fresh);
      for (const pair of matched.pairs) pairs.push(pair);
      for (const manifest of matched.leftOver) gaps.push(ambiguity(manifest));
    }
  }
  for (const manifest of before) {
    if (!newSide.has(manifest.identity) && !unread.has(manifest.file)) pairs.push({ before: manifest });
  }
  return { pairs, gaps };
}
