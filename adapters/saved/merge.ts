/** Joins the items of saved files. A record may come twice, and the order of files and records changes nothing. */
import { differenceBy, uniq } from 'es-toolkit';
import { FAILED, NOT_GIVEN } from '../../core/model/read';
import { byText, groupBy } from '../../core/util/collections';
import { UserError } from '../../core/util/errors';
import { adapterFor, inOrder, mapSources } from '../sources';
import { distinct } from '../sources/common/distinct';
import { type Items, idOrName, type Named } from '../sources/source';
import type { SavedDocument } from './document';

/** Gives each update that names no node group to the one that is described in its folder, if there is one. */
export function assignLooseUpdates(documents: SavedDocument[]): void {
  for (const folder of groupBy(documents, (document) => document.folder).values()) {
    const names = uniq(folder.flatMap(({ items }) => items.nodegroups.map(({ name }) => name))).sort(byText);
    for (const { name: file, items } of folder) {
      const loose = items.updates.find(({ name }) => name === '');
      if (loose && names.length > 1)
        throw new UserError(
          `${file} holds an update, which names no node group, and its folder describes ${names.length}: ${names.slice(0, 3).join(', ')}.\nPut each node group in a folder of its own, with its updates.`,
        );
      if (loose) loose.name = names[0] ?? '';
    }
  }
}

/** Versions and refreshes may be saved without their template or group, of which only the name is known then. */
function addImpliedOwners({ templates, versions, groups, refreshes }: Items): void {
  for (const { id, name = id } of differenceBy(versions, templates, (item) => item.id))
    templates.push({ id, name, tags: {}, managed: false, versions: [], read: NOT_GIVEN });
  for (const { name } of differenceBy(refreshes, groups, (item) => item.name))
    groups.push({ name, tags: {}, references: [], launchOptions: [], refreshes: [] });
}

export function mergeItems(documents: SavedDocument[]): Items {
  const merged = mapSources((source) => {
    const copies = documents.flatMap(({ items }): Named[] => items[source]);
    return distinct(copies, idOrName, adapterFor(source).merge);
  });
  addImpliedOwners(merged);
  const partial = new Set(
    documents.flatMap(({ truncated, items, Snapshot }) => [
      ...(truncated ? items.versions.map(({ id }) => id) : []),
      ...(Snapshot?.partialTemplates ?? []),
    ]),
  );
  for (const item of [...merged.templates, ...merged.versions]) if (partial.has(item.id)) item.read = FAILED;
  return mapSources((source) => inOrder(source, merged[source]));
}
