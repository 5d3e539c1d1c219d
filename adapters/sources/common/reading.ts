/** The two usual ways to read a source from AWS. */

import type { Filter } from '@aws-sdk/client-ec2';
import { chunk, partition, uniqBy } from 'es-toolkit';
import type * as z from 'zod';
import { FILTERED, type SourceRead, WHOLE } from '../../../core/model/read';
import { needsToLookUp } from '../../../core/usage/launch-needs';
import { USER_SOURCES } from '../../../core/usage/users';
import { groupBy } from '../../../core/util/collections';
import { HOUR } from '../../../core/util/time';
import type { Kind } from '../../aws/memory/memory';
import type { Scan } from '../../aws/scan';
import type { Job, Named } from '../source';

/** For a source that is listed whole on every scan. */
export const listed =
  <Item>(record: z.ZodType<Item | undefined>, list: (scan: Scan) => Promise<unknown[]>) =>
  async ({ scan, items, attempt, parse, put }: Job<Item>): Promise<undefined> => {
    await attempt(async () => {
      const found = parse(record, await list(scan));
      items.clear();
      put(found);
    });
  };

interface Lookup<Item> {
  /** EC2's filters for an id and for a name. A filter leaves out what is gone, where a list of ids would fail. */
  filters: { id?: string; name?: string };
  describe(filters: Filter[], scan: Scan): Promise<unknown[]>;
  isUsable?(item: Item): boolean;
  /** What to keep of an item that an earlier scan saw, once it is gone. */
  onceGone?(item: Item): Item;
}

type Key = { by: keyof Named; value: string };

/** EC2 refuses 200 filter values in a call, and one of over 255 characters. */
const MOST_VALUES = 199;
const MOST_CHARACTERS = 255;
/** For how long what was found usable is taken to be so still. */
const TRUSTED_FOR = HOUR;

const toKey = ({ id, name = '' }: Named): Key => (id ? { by: 'id', value: id } : { by: 'name', value: name });
const escapeWildcards = (value: string): string => value.replace(/[*?\\]/g, '\\$&');
const label = ({ by, value }: Key): string => `${by} ${value}`;
const labelsOf = ({ id, name }: Named): string[] => [`id ${id}`, `name ${name}`];

function matching(keys: Key[]): (item: Named) => boolean {
  const wanted = new Set(keys.map(label));
  return (item) => labelsOf(item).some((own) => wanted.has(own));
}

async function wantedKeys<Item>({ source, context, only }: Job<Item>): Promise<Key[]> {
  const keys = (only ?? (await context()).shared(needsToLookUp).filter((need) => need.source === source)).map(toKey);
  return uniqBy(keys, label).filter(({ value }) => escapeWildcards(value).length <= MOST_CHARACTERS);
}

const mayHaveMissedNeeds = ({ gaps }: Scan): boolean =>
  gaps.list().some(({ source }) => ['templates', 'versions', ...USER_SOURCES].includes(source));

/**
 * For images, key pairs and security groups. Only those that launches need are asked about: all of them hourly, and
 * on every scan those that are new or were not usable.
 * The read is whole for each key that was answered, and says nothing of any other.
 */
export const lookedUp =
  <Item extends Named>(record: z.ZodType<Item>, { filters, describe, isUsable = () => true, onceGone }: Lookup<Item>) =>
  async (job: Job<Item>): Promise<SourceRead> => {
    const { source, scan, only } = job;
    const kind: Kind<{ readAt: number; items: Item[] }> = { name: source, scheme: '1' };
    const remembered = scan.memory.get(kind, '') ?? { readAt: 0, items: [] };
    const age = scan.now - remembered.readAt;
    const isTrusted = age >= 0 && age < TRUSTED_FOR;
    const keys = await wantedKeys(job);
    const [needed, unneeded] = partition(remembered.items, matching(keys));
    let items = only ? [...job.items.values()] : needed;

    const trusted = isTrusted && !only ? items.filter(isUsable) : [];
    const usable = new Set(trusted.flatMap(labelsOf));
    const [answered, unknown] = partition(keys, (key) => usable.has(label(key)));
    for (const [by, alike] of groupBy(unknown, (key) => key.by)) {
      for (const batch of chunk(alike, MOST_VALUES)) {
        await job.attempt(async () => {
          const Values = batch.map(({ value }) => escapeWildcards(value));
          const found = job.parse(record, await describe([{ Name: filters[by], Values }], scan));
          const [wasAsked, wasFound] = [matching(batch), matching(found.map(toKey))];
          const others = items.filter((item) => !wasFound(item));
          items = [...others.flatMap((item) => (wasAsked(item) ? (onceGone?.(item) ?? []) : item)), ...found];
          answered.push(...batch);
        });
      }
    }

    const readAt = !isTrusted && answered.length === keys.length ? scan.now : remembered.readAt;
    // An unread template or user may still need these. Keeping them as gone makes a later scan ask about them again.
    const kept = onceGone && mayHaveMissedNeeds(scan) ? [...unneeded.map(onceGone), ...items] : items;
    if (!only && kept.length + remembered.items.length > 0) scan.memory.set(kind, '', { readAt, items: kept });
    job.items.clear();
    job.put(items);
    return { ...FILTERED, byKey: Object.fromEntries(answered.map(({ value }) => [value, WHOLE])) };
  };
