import { difference } from 'es-toolkit';
import { groupBy } from '../../core/util/collections';

/**
 * Matches removed resources with the added ones that take their place. Each key is tried in turn, and gives a match
 * where exactly one on each side has it. A resource whose key is undefined is not matched by that key.
 */
export function findRenames<T>(removed: T[], added: T[], keys: ((resource: T) => string | undefined)[]): Map<T, T> {
  const oldOf = new Map<T, T>();
  for (const keyOf of removed.length > 0 && added.length > 0 ? keys : []) {
    const candidates = groupBy(difference(removed, [...oldOf.values()]), keyOf);
    for (const [key, [fresh, rival]] of groupBy(difference(added, [...oldOf.keys()]), keyOf)) {
      const [old, other] = candidates.get(key) ?? [];
      if (key !== undefined && old && !other && !rival) oldOf.set(fresh, old);
    }
  }
  return oldOf;
}
