export type Some<T> = [T, ...T[]];

export const isSome = <T>(items: T[]): items is Some<T> => items.length > 0;

export const last = <T>(items: Readonly<Some<T>>): T => items.at(-1) as T;

/** Orders by code unit, which is the same on every machine. */
export const byText = (a: string, b: string): number => Number(a > b) - Number(a < b);

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, Some<T>> {
  const groups = new Map<K, Some<T>>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Groups, the largest first; of equal ones, the one that started earlier. */
export const commonest = <T, K>(items: Iterable<T>, keyOf: (item: T) => K): Some<T>[] =>
  [...groupBy(items, keyOf).values()].sort((a, b) => b.length - a.length);

/** Each item with the one before it. */
export const pairs = <T>(items: readonly T[]): [T, T][] =>
  items.slice(1).map((item, index) => [items[index] as T, item]);

/** The items in their order, with neighbours that have the same key in one run. */
export function runsBy<T>(items: readonly T[], keyOf: (item: T) => string | boolean): Some<T>[] {
  const runs: Some<T>[] = [];
  let previous: string | boolean | undefined;
  for (const item of items) {
    const key = keyOf(item);
    if (key === previous) runs.at(-1)?.push(item);
    else runs.push([item]);
    previous = key;
  }
  return runs;
}
