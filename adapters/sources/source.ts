/** What every source provides, and what it is given. A source is one kind of record from AWS, such as node groups. */

import type * as z from 'zod';
import type { Digester } from '../../core/launch/digester';
import type { Inventory, Nodegroup, Refresh } from '../../core/model/inventory';
import type { Read, SourceRead } from '../../core/model/read';
import type { Source } from '../../core/model/sources';
import type { Version } from '../../core/model/version';
import type { Context } from '../../core/usage/context';
import type { Some } from '../../core/util/collections';
import type { Attempt } from '../aws/gaps';
import type { Scan } from '../aws/scan';

/** Every item is known by its id or, where AWS gives it none, by its name. */
export interface Named {
  id?: string;
  name?: string;
}

export const isNamed = (template: Named, { id, name }: Named): boolean =>
  id ? id === template.id : name === template.name;

export const idOrName = ({ id, name = '' }: Named): string => id ?? name;

export interface TemplateVersions {
  id: string;
  name?: string;
  defaultVersion?: number;
  versions: Version[];
  read: Read;
  /** The template was deleted while it was being read. */
  isGone?: boolean;
}

export interface NodegroupUpdates extends Pick<Nodegroup, 'name' | 'updates' | 'read' | 'listedAt'> {
  /** The node group was deleted while it was being read. */
  isGone?: boolean;
}

export interface GroupRefreshes {
  name: string;
  refreshes: Refresh[];
}

/** Each source's items. The inventory keeps versions, updates and refreshes inside what they belong to. */
export interface Items extends Pick<Inventory, Source & keyof Inventory> {
  versions: TemplateVersions[];
  updates: NodegroupUpdates[];
  refreshes: GroupRefreshes[];
}

/** One saved file, as a source sees it. A record that does not fit its schema stops the scan, with a message. */
export interface SavedJson {
  /** The record under this top-level key, if there is one. */
  one<T>(key: string, record: z.ZodType<T>): T | undefined;
  /** The records under this top-level key, without those for which the schema gives nothing. */
  list<T>(key: string, record: z.ZodType<T | undefined>): T[];
  digester: Digester;
  isSnapshot: boolean;
}

/** One live read of a source. */
export interface Job<Item> {
  source: Source;
  scan: Scan;
  /** When set, only these resources are wanted, as they are now and not as remembered. */
  only?: Named[];
  /** By id or name, what this scan has read of the source so far. The read adds to it. */
  items: Map<string, Item>;
  put(items: Iterable<Item>): void;
  /** The records that AWS answered with, in the inventory's form. */
  parse<T>(schema: z.ZodType<T | undefined>, records: unknown[] | undefined): T[];
  /** Runs some calls, and gives whether they worked. If not, that is a gap. `action` defaults to the source's first. */
  attempt(work: () => Promise<unknown>, about?: Partial<Pick<Attempt, 'action' | 'resource'>>): Promise<boolean>;
  /** Another source's items. If all of that source is being read, this waits for it. */
  itemsOf<S extends Source>(source: S): Promise<Items[S]>;
  /** All that has been read so far, after waiting for the full reads of these sources. */
  context(...waitFor: Source[]): Promise<Context>;
  /** Reads some resources of another source now. */
  read(source: Source, only: Named[]): Promise<boolean>;
  /** Postpones work until all the sources that are being read side by side are done. */
  afterwards(work: () => Promise<void>): void;
}

export interface SourceAdapter<Item> {
  /** Reads from AWS what is due, and the rest from memory. It says how much was read, unless that is everything. */
  read(job: Job<Item>): Promise<SourceRead | undefined>;
  /** What a live scan's report says about the limits of that read. */
  notes?(inventory: Inventory): string[];
  /** The items in a file that the AWS CLI printed, or in a snapshot. */
  load(file: SavedJson): Item[];
  /** Its top-level keys in a snapshot, from which `load` gives the items again. */
  save(inventory: Inventory): object;
  /** Makes one item of several saved copies of it. Their order must not matter. Default: any one of them. */
  merge?(copies: Some<Item>): Item;
  /** Default: by id or name. */
  order?(a: Item, b: Item): number;
}
