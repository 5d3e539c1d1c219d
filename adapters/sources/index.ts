import { groupBy } from '../../core/util/collections';
import { distinct } from '../records/distinct';
import { activities } from './activities';
import { computeEnvironments } from './compute-environments';
import { fleets, spotFleets } from './fleets';
import { images } from './images';
import { instances } from './instances';
import { keyPairs } from './key-pairs';
import { securityGroups } from './security-groups';
import type { ListName, ListSource, Lists } from './source';

const LISTS: { [Name in ListName]: ListSource<Lists[Name][number]> } = {
  activities,
  computeEnvironments,
  fleets,
  images,
  instances,
  keyPairs,
  securityGroups,
  spotFleets,
};

export const LIST_NAMES = Object.keys(LISTS) as ListName[];

/** For code that treats every list alike, and hands each source only its own items. */
export const listSource = (name: ListName) => LISTS[name] as ListSource<unknown>;

export const mapLists = (items: (name: ListName) => unknown[]) =>
  Object.fromEntries(LIST_NAMES.map((name) => [name, items(name)])) as Lists;

/** Each item once, in the inventory's order. */
export function distinctItems(name: ListName, items: unknown[]): unknown[] {
  const { key, progress, order, join } = listSource(name);
  const joined = join ? [...groupBy(items, key).values()].map((parts) => parts.reduce(join)) : items;
  const kept = distinct(joined, key, progress);
  return order ? kept.sort(order) : kept;
}
