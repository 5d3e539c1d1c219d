/** Mutes from `ltaudit mute`. People write these items, not the function, so every one is checked when it is read. */
import { DeleteCommand, PutCommand } from '@aws-sdk/lib-dynamodb';
import {
  isTooWide,
  MOST_MUTES,
  muteId,
  muteSchema,
  type StoredMute,
  type StoredMutes,
} from '../../core/tracking/stored-mutes';
import { clip, count, formatNumber, list } from '../../core/util/text';
import { DAY } from '../../core/util/time';
import { MUTE_PARTITION } from './names';
import { expiresAfter, type Item, type Table } from './table';

const MUTE_FORMAT = 1;
/** A page is 1 MB. `MOST_MUTES` mutes of the greatest length fit in fewer pages than this. */
const MOST_PAGES = 10;
/** How long `mute --list` still shows a mute that has ended. */
const KEPT_AFTER_END = 30 * DAY;

/** The mute in an item, or what is wrong with it. */
function openMute({ pk, sk, format, expiresAt, ...fields }: Item): StoredMute | string {
  if (format !== MUTE_FORMAT) return 'its format is unknown';
  // An attribute that is not understood may have been meant to narrow it.
  const { data, error } = muteSchema.strict().safeParse(fields);
  if (!data) return `its ${error.issues[0]?.path[0]?.toString() ?? 'list of attributes'} is not valid`;
  return isTooWide(data) ? 'it selects every finding' : { ...data, id: sk };
}

export async function loadMutes(table: Table): Promise<StoredMutes> {
  const stored: StoredMutes = { mutes: [], refused: [] };
  for (const item of await table.partition(MUTE_PARTITION, { mostPages: MOST_PAGES })) {
    const opened =
      stored.mutes.length < MOST_MUTES ? openMute(item) : `there are over ${formatNumber(MOST_MUTES)} mutes`;
    if (typeof opened === 'string') stored.refused.push({ id: item.sk, problem: opened });
    else stored.mutes.push(opened);
  }
  return stored;
}

export function refusedMuteNotes({ refused }: StoredMutes): string[] {
  const named = refused.map(({ id, problem }) => `${clip(id, 40)} (${problem})`);
  return named.length > 0 ? [`Ignored ${count(named.length, 'stored mute')}: ${list(named, 3)}.`] : [];
}

export async function saveMute(table: Table, mute: Omit<StoredMute, 'id'>): Promise<void> {
  const expiresAt = mute.until && expiresAfter(mute.until, KEPT_AFTER_END);
  const Item = { pk: MUTE_PARTITION, sk: muteId(mute), format: MUTE_FORMAT, ...muteSchema.parse(mute), expiresAt };
  await table.client.send(new PutCommand({ TableName: table.name, Item }));
}

export async function deleteMute(table: Table, id: string): Promise<void> {
  await table.client.send(new DeleteCommand({ TableName: table.name, Key: { pk: MUTE_PARTITION, sk: id } }));
}
