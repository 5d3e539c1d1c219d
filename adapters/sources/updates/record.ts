import * as z from 'zod';
import type { Nodegroup, Update } from '../../../core/model/inventory';
import { FILTERED, sampled, sampleIn } from '../../../core/model/read';
import { groupBy, isRecord } from '../../../core/util/collections';
import { iso } from '../../../core/util/time';
import { failure, listOf, optional, time, versionName, writeTime } from '../common/values';
import type { NodegroupUpdates } from '../source';

const maybeText = optional(z.string());

export const updateRecord = z
  .object({
    id: z.string(),
    type: z.string(),
    status: z.string(),
    createdAt: time,
    params: listOf(z.object({ type: maybeText, value: optional(versionName) })),
    errors: listOf(z.object({ errorCode: maybeText, errorMessage: maybeText })),
  })
  .transform(({ id, type, status, createdAt, params, errors: [error] }): Update => {
    const values = [...groupBy(params, (param) => param.type ?? '')].map(([name, given]) => {
      const texts = given.map(({ value = '' }) => value);
      return [name, texts.sort().join(' ')];
    });
    const failed = error && failure(error.errorCode, error.errorMessage);
    return { id, type, status, at: createdAt, params: Object.fromEntries(values), failure: failed };
  });

const writeUpdate = ({ id, type, status, at, params, failure }: Update) => ({
  id,
  type,
  status,
  createdAt: iso(at),
  params: Object.entries(params).map(([name, value]) => ({ type: name, value })),
  errors: failure ? [{ errorCode: failure.code, errorMessage: failure.message }] : [],
});

export const nodegroupName = z
  .object({ clusterName: z.string(), nodegroupName: z.string() })
  .transform((record) => `${record.clusterName}/${record.nodegroupName}`);

/** An entry of `Nodegroups`. Only a snapshot has `listedAt` and `sample`. */
export const historyRecord = z
  .object({
    nodegroup: nodegroupName,
    updates: listOf(z.preprocess((value) => (isRecord(value) && value.update) || value, updateRecord)),
    listedAt: optional(time),
    sample: optional(z.object({ total: z.int(), exactSince: time })),
  })
  .transform(
    ({ nodegroup: name, updates, listedAt, sample }): NodegroupUpdates => ({
      name,
      updates,
      listedAt,
      read: sample ? sampled(sample.exactSince, sample.total) : FILTERED,
    }),
  );

export function writeHistory({ updates, listedAt, read }: Nodegroup) {
  const sample = sampleIn(read);
  return {
    updates: updates.map(writeUpdate),
    listedAt: writeTime(listedAt),
    sample: sample && { total: sample.total, exactSince: iso(sample.exactSince) },
  };
}
