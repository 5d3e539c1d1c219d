import * as z from 'zod';
import type { Nodegroup, Update } from '../../core/model/inventory';
import { NOT_GIVEN } from '../../core/model/read';
import { groupBy } from '../../core/util/collections';
import { failure, listOf, optional, sizes, time, versionName } from './values';

const maybeText = optional(z.string());
const maybeCount = optional(z.int());

export const nodegroupRecord = z
  .object({
    clusterName: z.string(),
    nodegroupName: z.string(),
    nodegroupArn: maybeText,
    createdAt: optional(time),
    modifiedAt: optional(time),
    status: maybeText,
    tags: optional(z.record(z.string(), z.string())),
    labels: optional(z.record(z.string(), z.string())),
    launchTemplate: optional(z.object({ id: maybeText, name: maybeText, version: optional(versionName) })),
    scalingConfig: optional(z.object({ minSize: maybeCount, maxSize: maybeCount, desiredSize: maybeCount })),
    resources: optional(z.object({ autoScalingGroups: listOf(z.object({ name: maybeText })) })),
    health: optional(
      z.object({ issues: listOf(z.object({ code: maybeText, message: maybeText, resourceIds: listOf(z.string()) })) }),
    ),
  })
  .transform(({ launchTemplate, scalingConfig, ...record }): Nodegroup => {
    const { id, name, version } = launchTemplate ?? {};
    return {
      name: `${record.clusterName}/${record.nodegroupName}`,
      arn: record.nodegroupArn,
      createdAt: record.createdAt,
      modifiedAt: record.modifiedAt,
      status: record.status,
      tags: record.tags ?? {},
      labels: record.labels,
      template: id || name ? { id, name, version: version || '$Default', place: 'direct' } : undefined,
      sizes: sizes(scalingConfig?.minSize, scalingConfig?.maxSize, scalingConfig?.desiredSize),
      groups: record.resources?.autoScalingGroups.flatMap((group) => group.name ?? []) ?? [],
      health: (record.health?.issues ?? []).map(({ code, message, resourceIds }) => ({
        ...failure(code, message),
        resourceIds,
      })),
      updates: [],
      read: NOT_GIVEN,
    };
  });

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
    const values = [...groupBy(params, (param) => param.type ?? '')].map(([name, given]) => [
      name,
      given
        .map(({ value = '' }) => value)
        .sort()
        .join(' '),
    ]);
    return {
      id,
      type,
      status,
      at: createdAt,
      params: Object.fromEntries(values),
      failure: error && failure(error.errorCode, error.errorMessage),
    };
  });
