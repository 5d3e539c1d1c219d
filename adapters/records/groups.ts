import * as z from 'zod';
import type { Group, Instance, Refresh } from '../../core/model/inventory';
import { SECOND } from '../../core/util/time';
import { launchChoice, readChoice, specification, toReference, toSpecification, writeChoice } from './launch-choice';
import { listOf, optional, safeMessage, sizes, tagList, text, time, writeTags, writeTime } from './values';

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

const DEFAULT_CHECKPOINT_SECONDS = 3600;

const preferences = z
  .object({
    BakeTime: optional(z.number()),
    CheckpointDelay: optional(z.number()),
    CheckpointPercentages: listOf(z.number()),
    SkipMatching: optional(z.boolean()),
    ScaleInProtectedInstances: optional(text),
    StandbyInstances: optional(text),
  })
  .transform(({ BakeTime = 0, CheckpointDelay = DEFAULT_CHECKPOINT_SECONDS, CheckpointPercentages, ...rest }) => ({
    plannedWait: (BakeTime + CheckpointDelay * CheckpointPercentages.length) * SECOND || undefined,
    skipsMatching: rest.SkipMatching || undefined,
    protectedInstances: rest.ScaleInProtectedInstances,
    standbyInstances: rest.StandbyInstances,
  }));

export const refreshRecord = z
  .object({
    InstanceRefreshId: text,
    AutoScalingGroupName: text,
    Status: text,
    StatusReason: optional(text),
    StartTime: optional(time),
    EndTime: optional(time),
    FirstSeenTime: optional(time),
    InstancesToUpdate: optional(z.int()),
    Preferences: optional(preferences),
    DesiredConfiguration: optional(launchChoice.transform(readChoice)),
  })
  .transform(({ DesiredConfiguration: desired, ...record }): { group: string; refresh: Refresh } => ({
    group: record.AutoScalingGroupName,
    refresh: {
      id: record.InstanceRefreshId,
      status: record.Status,
      at: record.StartTime,
      endedAt: record.EndTime,
      firstSeenAt: record.FirstSeenTime,
      ...record.Preferences,
      instancesLeft: record.InstancesToUpdate,
      reason: record.StatusReason && safeMessage(record.StatusReason),
      desired: desired?.references.length ? { references: desired.references, policy: desired.policy } : undefined,
    },
  }));

export const writeRefreshes = ({ name, refreshes }: Group) =>
  refreshes.map((refresh) => ({
    InstanceRefreshId: refresh.id,
    AutoScalingGroupName: name,
    Status: refresh.status,
    StatusReason: refresh.reason,
    StartTime: writeTime(refresh.at),
    EndTime: writeTime(refresh.endedAt),
    FirstSeenTime: writeTime(refresh.firstSeenAt),
    Preferences: {
      BakeTime: refresh.plannedWait && refresh.plannedWait / SECOND,
      SkipMatching: refresh.skipsMatching,
      ScaleInProtectedInstances: refresh.protectedInstances,
      StandbyInstances: refresh.standbyInstances,
    },
    InstancesToUpdate: refresh.instancesLeft,
    DesiredConfiguration: refresh.desired && writeChoice(refresh.desired),
  }));
