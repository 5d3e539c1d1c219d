/** The users of templates as rules see them, whatever their kind. */
import { type Resource, resourceKey } from '../model/finding';
import type { Inventory, Reference } from '../model/inventory';
import type { Read } from '../model/read';
import type { Source } from '../model/sources';
import { USER_KIND_NAMES, USER_KINDS, type UserRecord } from './user-kinds';

/** The sources from which a scan reads users. */
export const USER_SOURCES: Source[] = USER_KIND_NAMES.filter((kind) => USER_KINDS[kind].judged);

export interface User extends UserRecord {
  /** The resource that its findings are on. For an Auto Scaling group that a service manages, that is its owner. */
  resource: Resource;
  /** The source and id of the record that it comes from. */
  source: Source;
  id: string;
  /** A user that a service manages launches from a copy, which is made again only when the user is updated. */
  resolves: 'at each launch' | 'at its next update';
  isBeingDeleted: boolean;
}

/** One user's reference to a template. */
export interface Use extends User {
  reference: Reference;
}

/** Whether this read is complete enough to prove that something which the user names does not exist. */
export const provesAbsence = (read: Read, { resource }: User): boolean =>
  read.extent === 'whole' && (read.isForUser?.(resourceKey(resource)) ?? true);

export const usersIn = (inventory: Inventory): User[] =>
  USER_KIND_NAMES.flatMap((source) => {
    const { judged, manager } = USER_KINDS[source];
    return (judged?.users(inventory) ?? []).map((record) => ({
      ...record,
      source,
      id: record.resource.id,
      resolves: manager ? 'at its next update' : 'at each launch',
      isBeingDeleted: /^delet/i.test(record.status ?? ''),
    }));
  });
