/** The mutes that `ltaudit mute` stores in a deployment's table. */
import type { Selector } from '../model/mutes';
import { hashValue } from '../util/hash';
import { selectsEverything } from './mutes';

export const MOST_MUTES = 1000;

export interface StoredMute extends Omit<Selector, 'tag'> {
  id: string;
  reason: string;
  until?: string;
  mutedBy: string;
  mutedAt: string;
}

export interface StoredMutes {
  mutes: StoredMute[];
  /** Items among the mutes that are not valid, and are ignored. */
  refused: { id: string; problem: string }[];
}

/** A table may serve only one account and region, so naming those does not narrow a mute. */
export const isTooWide = ({ findingId, rule, resource }: Selector): boolean =>
  selectsEverything({ findingId, rule, resource });

/** The same selection gives the same id, so muting it again replaces the reason and the end date. */
export const muteId = ({ findingId, rule, resource, account, region }: Selector): string =>
  Buffer.from(hashValue({ findingId, rule, resource, account, region }), 'base64url').toString('hex', 0, 6);
