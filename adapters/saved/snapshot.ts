/** Writes an inventory in the saved-input format. It is built from the inventory, so it cannot hold what that does not. */
import type { Inventory } from '../../core/model/inventory';
import { lacksSome } from '../../core/model/read';
import { SOURCE_NAMES } from '../../core/model/sources';
import { iso } from '../../core/util/time';
import { adapterFor } from '../sources';
import { SNAPSHOT_FORMAT } from './snapshot-header';

export function toSnapshot(inventory: Inventory): object {
  const { target, now, templates, reads, gaps, notes } = inventory;
  const partialTemplates = templates.filter(({ read }) => lacksSome(read)).map(({ id }) => id);
  const header = {
    Account: target.account,
    Region: target.region,
    CapturedAt: iso(now),
    Snapshot: { format: SNAPSHOT_FORMAT, gaps, notes, reads, partialTemplates },
  };
  return Object.assign(header, ...SOURCE_NAMES.map((source) => adapterFor(source).save(inventory)));
}
