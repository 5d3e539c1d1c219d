import type * as z from 'zod';
import type { Inventory } from '../../../core/model/inventory';
import { SOURCES, type Source } from '../../../core/model/sources';
import type { SourceAdapter } from '../source';

type ListName = Source & keyof Inventory;

/** `load` and `save` for a source that is saved as one list. `record` gives nothing for a record that no rule reads. */
export function savedList<S extends ListName, Item extends Inventory[S][number] = Inventory[S][number]>(
  source: S,
  record: z.ZodType<Item | undefined>,
  write: (item: Item) => object | object[],
): Pick<SourceAdapter<Item>, 'load' | 'save'> {
  const [key] = SOURCES[source].savedKeys;
  return {
    load: (file) => file.list(key, record),
    save: (inventory) => ({ [key]: (inventory[source] as Item[]).flatMap(write) }),
  };
}
