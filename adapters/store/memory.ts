import type { Target } from '../../core/model/finding';
import { groupBy } from '../../core/util/collections';
import type { MemoryStore } from '../aws/memory/memory';
import { partitionKey, type Table } from './table';

/** An entry of any size is cut into items that stay far from DynamoDB's 400 KB. */
const PART_BYTES = 128 * 1024;

const slotIn = (sortKey: string): string => sortKey.replace(/#.*/, '');

export function tableStore(table: Table, target: Target): MemoryStore {
  const pk = partitionKey('MEMORY', target);
  const sortKey = (slot: string, part: number) => `${slot}#${String(part).padStart(4, '0')}`;
  /** The parts that the table may have, so that an entry that shrinks leaves none behind. */
  let storedKeys = new Set<string>();
  return {
    async load() {
      const items = await table.partition(pk);
      const slots = [...groupBy(items, ({ sk }) => slotIn(sk))];
      storedKeys = new Set(items.map(({ sk }) => sk));
      return new Map(
        slots.map(([slot, parts]) => [
          slot,
          Buffer.concat(parts.flatMap(({ bytes }) => (ArrayBuffer.isView(bytes) ? [bytes as Uint8Array] : []))),
        ]),
      );
    },
    async save(written, deleted) {
      const items = [...written].flatMap(([slot, bytes]) =>
        Array.from({ length: Math.ceil(bytes.length / PART_BYTES) }, (_, part) => ({
          pk,
          sk: sortKey(slot, part),
          bytes: bytes.subarray(part * PART_BYTES, (part + 1) * PART_BYTES),
        })),
      );
      const slots = new Set([...written.keys(), ...deleted]);
      const current = new Set(items.map(({ sk }) => sk));
      const stale = [...storedKeys].filter((sk) => slots.has(slotIn(sk)) && !current.has(sk)).map((sk) => ({ pk, sk }));
      // Noted first, since a write that fails may still leave some of its parts.
      for (const sk of current) storedKeys.add(sk);
      await table.write(items, stale);
    },
  };
}
