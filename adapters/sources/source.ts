import type * as z from 'zod';
import type { Inventory } from '../../core/model/inventory';
import type { Reread, SourceRead } from '../../core/model/read';
import type { Source } from '../../core/model/sources';
import type { Context } from '../../core/usage/context';
import type { Scan } from '../aws/scan';

/** The sources that are a plain list in the inventory. The others nest, and have readers of their own. */
export type ListName = Exclude<Source & keyof Inventory, 'templates' | 'nodegroups' | 'groups' | 'events'>;
export type Lists = Pick<Inventory, ListName>;

export interface Listing<Item> {
  items: Item[];
  read: SourceRead;
}

/** One live read of a source. */
export interface Job<Item> {
  source: ListName;
  scan: Scan;
  /** The templates and their users, for a source that asks only about what those need. */
  context(): Context;
  /** What this scan has read of it so far. */
  before?: Listing<Item>;
  /** When set, just these are wanted, and not from memory. */
  afresh?: Reread[];
  /** Runs some calls. When they fail, that is a gap, and it gives false. */
  attempt(work: () => Promise<unknown>): Promise<boolean>;
  /** The items among these records of AWS's. */
  parse(records: unknown[] | undefined): Item[];
}

/** All that the adapters need to know about one such source. */
export interface ListSource<Item> {
  /** Takes a record as the SDK gives it or the AWS CLI prints it. Gives nothing for one that no rule reads. */
  record: z.ZodType<Item | undefined>;
  /** The record that a snapshot holds, from which `record` gives the item again. */
  write(item: Item): object | object[];
  /** Reads it from AWS. `listed` and `lookedUp` in reading.ts make the usual two kinds. */
  read(job: Job<Item>): Promise<Listing<Item>>;
  /** What tells one item from another. */
  key(item: Item): string;
  /** Of two copies of an item, the one with the higher number counts. */
  progress?(item: Item): number;
  /** For an item that comes in several records: makes one of two. */
  join?(a: Item, b: Item): Item;
  /** Default: by key. */
  order?(a: Item, b: Item): number;
}
