import { groupBy } from '../../../lambda/collections';

const NONE = [];

function same(items, snapshot) {
  if (items.length !== snapshot.length) return false;
  for (let index = 0; index < items.length; index++) if (items[index] !== snapshot[index]) return false;
  return true;
}

/**
 * Remembers what `build` makes of a list, until the list gains, loses or swaps an item. Comparing references takes
 * microseconds on the largest list, and an index holds the records themselves, so edits to their fields show too.
 */
export function derived<T>(build: (items, variant?) => T) {
  const cache = new WeakMap<object, { snapshot: unknown[]; variant: unknown; value: T }>();
  return (items = NONE, variant?: unknown): T => {
    const known = cache.get(items);
    if (known && known.variant === variant && same(items, known.snapshot)) return known.value;
    const value = build(items, variant);
    cache.set(items, { snapshot: [...items], variant, value });
    return value;
  };
}

export const groupedBy = (keyOf) => derived((items) => groupBy(items, keyOf));

export const keyedBy = (keyOf) => derived((items) => new Map(items.map((item) => [keyOf(item), item])));
