/** The table of sources, and how their items make an inventory. */

import { mapValues } from 'es-toolkit';
import type { Inventory } from '../../core/model/inventory';
import type { Source } from '../../core/model/sources';
import { maskDeep, maskForComparing, maskSecrets } from '../../core/secrets/mask';
import { byText } from '../../core/util/collections';
import { activities } from './activities';
import { computeEnvironments } from './compute-environments';
import { events } from './events';
import { fleets, spotFleets } from './fleets';
import { groups } from './groups';
import { images } from './images';
import { instances } from './instances';
import { keyPairs } from './key-pairs';
import { nodegroups } from './nodegroups';
import { refreshes } from './refreshes';
import { securityGroups } from './security-groups';
import { type Items, idOrName, type Named, type SourceAdapter } from './source';
import { templates } from './templates';
import { updates } from './updates';
import { versions } from './versions';

const ADAPTERS: { [S in Source]: SourceAdapter<Items[S][number]> } = {
  templates,
  versions,
  nodegroups,
  updates,
  groups,
  refreshes,
  activities,
  fleets,
  spotFleets,
  computeEnvironments,
  instances,
  images,
  keyPairs,
  securityGroups,
  events,
};

/** For code that treats every source alike, and hands each only its own items. */
export const adapterFor = (source: Source) => ADAPTERS[source] as SourceAdapter<Named>;

/**
 * Every record passes through here, from AWS or from a file, so no output or table can show a credential from one.
 * Versions are masked when they are digested. Updates are compared, so different credentials must stay different.
 */
export const withoutSecrets = <T>(source: Source, records: T[]): T[] =>
  source === 'versions' ? records : maskDeep(records, '', source === 'updates' ? maskForComparing : maskSecrets);

export const mapSources = (items: (source: Source) => Named[]) =>
  mapValues(ADAPTERS, (_, source) => items(source)) as Items;

const byIdOrName = (a: Named, b: Named): number => byText(idOrName(a), idOrName(b));

export const inOrder = (source: Source, items: Named[]): Named[] => items.sort(adapterFor(source).order ?? byIdOrName);

/** Puts versions, updates and refreshes inside what they belong to. */
export function nest(items: Items): Pick<Inventory, Source & keyof Inventory> {
  const { versions, updates, refreshes, ...lists } = items;
  const versionsOf = new Map(versions.map((item) => [item.id, item]));
  const updatesOf = new Map(updates.map((item) => [item.name, item]));
  const refreshesOf = new Map(refreshes.map((item) => [item.name, item]));
  return {
    ...lists,
    templates: lists.templates.flatMap((template) => {
      const own = versionsOf.get(template.id);
      if (!own) return template;
      const defaultVersion = template.defaultVersion ?? own.defaultVersion;
      return own.isGone ? [] : { ...template, defaultVersion, versions: own.versions, read: own.read };
    }),
    nodegroups: lists.nodegroups.flatMap((nodegroup) => {
      const own = updatesOf.get(nodegroup.name);
      return own?.isGone ? [] : { ...nodegroup, ...own };
    }),
    groups: lists.groups.map((group) => ({ ...group, ...refreshesOf.get(group.name) })),
  };
}
