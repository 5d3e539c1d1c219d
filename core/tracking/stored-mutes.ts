/** The mutes that `ltaudit mute` stores in a deployment's table. */
import * as z from 'zod';
import type { Selector } from '../model/mutes';
import { hashValue } from '../util/hash';
import { selectsEverything } from './mutes';

export const MOST_MUTES = 1000;
export const LONGEST = { pattern: 300, reason: 500 };

const text = (most: number) => z.string().min(1).max(most);
const time = z.iso.datetime({ offset: true });

export const muteSchema = z.object({
  findingId: text(1200).optional(),
  rule: text(LONGEST.pattern).optional(),
  resource: text(LONGEST.pattern).optional(),
  account: text(LONGEST.pattern).optional(),
  region: text(LONGEST.pattern).optional(),
  reason: z.string().trim().min(1).max(LONGEST.reason),
  until: time.optional(),
  mutedBy: text(1000),
  mutedAt: time,
});

export type StoredMute = z.output<typeof muteSchema> & { id: string };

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
