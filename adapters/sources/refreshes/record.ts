import * as z from 'zod';
import type { Group, Refresh } from '../../../core/model/inventory';
import { SECOND } from '../../../core/util/time';
import { launchChoice, readChoice, writeChoice } from '../common/launch-choice';
import { listOf, optional, safeMessage, text, time, writeTime } from '../common/values';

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
