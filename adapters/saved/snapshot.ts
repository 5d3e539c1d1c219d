/** A snapshot is saved input with a header, which says what the live scan knew about the limits of its own read. */
import * as z from 'zod';
import type { Inventory } from '../../core/model/inventory';
import { lacksSome, type Reads, sampled, WHOLE } from '../../core/model/read';
import { GAP_REASONS } from '../../core/model/report';
import { SOURCE_NAMES } from '../../core/model/sources';
import { iso } from '../../core/util/time';
import { adapterFor } from '../sources';
import { time } from '../sources/common/values';

const SNAPSHOT_FORMAT = 3;

const read = z.union([
  z.object({ extent: z.literal('whole') }),
  z.object({
    extent: z.literal('part'),
    why: z.literal('sampled'),
    exactSince: z.number(),
    total: z.int().optional(),
    skippedBefore: z.number().optional(),
  }),
  z.object({ extent: z.literal('part'), why: z.enum(['filtered', 'failed']) }),
  z.object({ extent: z.literal('none'), why: z.enum(['not given', 'left out']) }),
]);

const common = z.object({
  gaps: z.array(
    z.object({
      source: z.enum(SOURCE_NAMES),
      reason: z.enum(GAP_REASONS),
      message: z.string(),
      action: z.string().optional(),
      resources: z.array(z.string()).optional(),
    }),
  ),
  notes: z.array(z.string()),
  partialTemplates: z.array(z.string()),
});

const formats = [
  common.extend({ format: z.literal(1), eventsSince: z.record(z.string(), time) }),
  common.extend({
    format: z.literal([2, SNAPSHOT_FORMAT]),
    reads: z.partialRecord(z.enum(SOURCE_NAMES), read.and(z.object({ byKey: z.record(z.string(), read).optional() }))),
  }),
] as const;

export const snapshotHeader = z
  .discriminatedUnion('format', formats, 'This snapshot is from a newer ltaudit')
  .transform((header): z.output<typeof common> & { format: number; reads: Partial<Reads> } => {
    if (header.format !== 1) return header;
    const samples = Object.entries(header.eventsSince).map(([action, since]) => [action, sampled(since)]);
    return { ...header, reads: { events: { ...WHOLE, byKey: Object.fromEntries(samples) } } };
  });

/** It is built from the inventory, so it cannot hold what that does not. */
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
