import * as z from 'zod';
import type { Nodegroup } from '../../../core/model/inventory';
import { NOT_GIVEN } from '../../../core/model/read';
import { failure, listOf, optional, sizes, time, versionName, writeTime } from '../common/values';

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

export function writeNodegroup({ name, template, sizes, ...nodegroup }: Nodegroup) {
  const [clusterName, nodegroupName] = name.split('/');
  return {
    clusterName,
    nodegroupName,
    nodegroupArn: nodegroup.arn,
    createdAt: writeTime(nodegroup.createdAt),
    modifiedAt: writeTime(nodegroup.modifiedAt),
    status: nodegroup.status,
    tags: nodegroup.tags,
    labels: nodegroup.labels,
    launchTemplate: template && { id: template.id, name: template.name, version: template.version },
    scalingConfig: sizes && { minSize: sizes.min, maxSize: sizes.max, desiredSize: sizes.desired },
    resources: { autoScalingGroups: nodegroup.groups.map((group) => ({ name: group })) },
    health: { issues: nodegroup.health },
  };
}
