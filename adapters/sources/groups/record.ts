import * as z from 'zod';
import type { Group, Instance } from '../../../core/model/inventory';
import {
  launchChoice,
  readChoice,
  specification,
  toReference,
  toSpecification,
  writeChoice,
} from '../common/launch-choice';
import { optional, sizes, tagList, text, time, writeTags, writeTime } from '../common/values';

const instance = z
  .object({
    InstanceId: optional(text),
    LifecycleState: optional(text),
    ProtectedFromScaleIn: optional(z.boolean()),
    LaunchTemplate: specification,
    WeightedCapacity: optional(z.coerce.number()),
  })
  .transform(({ LifecycleState = 'Unknown', LaunchTemplate, WeightedCapacity: weight, ...record }): Instance => {
    const hasNumber = /^\d+$/.test(LaunchTemplate?.Version ?? '');
    return {
      id: record.InstanceId,
      state: LifecycleState,
      isProtected: record.ProtectedFromScaleIn || undefined,
      weight,
      reference: hasNumber ? toReference(LaunchTemplate, 'direct') : undefined,
    };
  });

const suspension = z
  .object({ ProcessName: text, SuspensionReason: optional(text) })
  .transform(({ ProcessName, SuspensionReason }) => ({ process: ProcessName, reason: SuspensionReason }));

const references = z.array(
  z.object({
    id: optional(text),
    name: optional(text),
    version: text,
    place: z.enum(['direct', 'mixed policy', 'override']),
  }),
);

/** Only a snapshot has these. */
const setup = z.object({
  firstSeenAt: time,
  lastSeenAt: time,
  launches: references,
  runs: references,
  policy: optional(text),
  subnets: optional(text),
});

export const groupRecord = launchChoice
  .extend({
    AutoScalingGroupName: text,
    AutoScalingGroupARN: optional(text),
    CreatedTime: optional(time),
    Status: optional(text),
    Tags: tagList,
    MinSize: optional(z.int()),
    MaxSize: optional(z.int()),
    DesiredCapacity: optional(z.int()),
    Operator: optional(z.object({ Principal: optional(text) })),
    HealthCheckType: optional(text),
    HealthCheckGracePeriod: optional(z.int()),
    Instances: optional(z.array(instance)),
    SuspendedProcesses: optional(z.array(suspension)),
    Setups: optional(z.array(setup)),
  })
  .transform(
    (record): Group => ({
      name: record.AutoScalingGroupName,
      arn: record.AutoScalingGroupARN,
      createdAt: record.CreatedTime,
      status: record.Status,
      tags: record.Tags,
      ...readChoice(record),
      sizes: sizes(record.MinSize, record.MaxSize, record.DesiredCapacity),
      operator: record.Operator?.Principal || undefined,
      healthCheckType: record.HealthCheckType,
      gracePeriodSeconds: record.HealthCheckGracePeriod,
      instances: record.Instances,
      suspended: record.SuspendedProcesses,
      setups: record.Setups,
      refreshes: [],
    }),
  );

export const writeGroup = (group: Group) => ({
  AutoScalingGroupName: group.name,
  AutoScalingGroupARN: group.arn,
  CreatedTime: writeTime(group.createdAt),
  Status: group.status,
  Tags: writeTags(group.tags),
  ...writeChoice(group),
  MinSize: group.sizes?.min,
  MaxSize: group.sizes?.max,
  DesiredCapacity: group.sizes?.desired,
  Operator: group.operator ? { Principal: group.operator } : undefined,
  HealthCheckType: group.healthCheckType,
  HealthCheckGracePeriod: group.gracePeriodSeconds,
  Instances: group.instances?.map(({ id, state, isProtected, weight, reference }) => ({
    InstanceId: id,
    LifecycleState: state,
    ProtectedFromScaleIn: isProtected,
    WeightedCapacity: weight?.toString(),
    LaunchTemplate: toSpecification(reference),
  })),
  SuspendedProcesses: group.suspended?.map(({ process, reason }) => ({
    ProcessName: process,
    SuspensionReason: reason,
  })),
  Setups: group.setups?.map((seen) => ({
    ...seen,
    firstSeenAt: writeTime(seen.firstSeenAt),
    lastSeenAt: writeTime(seen.lastSeenAt),
  })),
});
