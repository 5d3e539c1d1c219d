import { onGroup } from '../advice/commands';
import { awsSays, FIND_THE_BLOCKER, repairRefresh } from '../advice/failures';
import { causeOfRefreshes } from '../attribution/culprit';
import { isFailingInLoop } from '../history/failures';
import { windowMs } from '../history/loops';
import { type DatedRefresh, datedRefreshes, hasFailedRefresh } from '../history/refreshes';
import { troubleOfRefresh } from '../history/suspects';
import { type Group, isUnderway } from '../model/inventory';
import { groupResource } from '../model/resources';
import type { Context } from '../usage/context';
import { duration, formatTime } from '../util/text';
import { HOUR, iso } from '../util/time';
import { type FailureEvidence, type FailureObservation, withSuspect } from './failure';
import type { Rule } from './rule';

type RefreshEvidence = FailureEvidence & {
  refreshId: string;
  status: string;
  startedAt: string;
  hoursInProgress?: number;
};

function* observe(group: Group, context: Context): Generator<FailureObservation<RefreshEvidence>> {
  const resource = groupResource(group);
  const about = (refresh: DatedRefresh) => ({
    resource,
    severity: 'medium' as const,
    evidence: {
      refreshId: refresh.id,
      status: refresh.status,
      startedAt: iso(refresh.at),
      errorMessage: refresh.reason,
    },
    cause: causeOfRefreshes([refresh], resource, context),
    since: refresh.at,
    dependsOn: ['groups' as const, 'refreshes' as const],
    trouble: troubleOfRefresh(refresh),
  });
  const repair = ({ reason }: DatedRefresh) => [
    awsSays(reason),
    repairRefresh(reason),
    'Then start another refresh. The activities show what happened to each instance:',
    onGroup(context.target, group, 'describe-scaling-activities', '--max-items', 20),
  ];

  const refreshes = datedRefreshes(group, context);
  const isOverdue = ({ at, plannedWait = 0 }: DatedRefresh) =>
    context.now - at - plannedWait >= context.thresholds.stuckHours * HOUR;
  const hanging = refreshes.find(
    (refresh) => isUnderway(refresh) && refresh.status !== 'Cancelling' && isOverdue(refresh),
  );
  if (hanging) {
    const common = about(hanging);
    yield {
      ...common,
      title: `An instance refresh is still ${hanging.status} after ${duration(context.now - hanging.at)}.`,
      evidence: { ...common.evidence, hoursInProgress: Math.floor((context.now - hanging.at) / HOUR) },
      fix: {
        stop: ['Cancel it:', onGroup(context.target, group, 'cancel-instance-refresh')],
        repair: repair(hanging),
      },
      outlook: 'No other refresh can start until this one ends.',
    };
  }

  const newest = refreshes.at(-1);
  const isSuperseded = group.refreshes.some((refresh) => isUnderway(refresh) && refresh.id !== newest?.id);
  if (!newest || isSuperseded || !hasFailedRefresh(newest) || isFailingInLoop(resource, context)) return;
  const agesOutAt = (newest.endedAt ?? newest.at) + windowMs(context);
  if (agesOutAt < context.now) return;
  const ending =
    { Failed: 'failed', RollbackFailed: 'failed, and so did its rollback' }[newest.status] ?? 'was rolled back';
  yield {
    ...about(newest),
    title: `Its newest instance refresh, started ${formatTime(newest.at)}, ${ending}.`,
    fix: { repair: repair(newest) },
    outlook: 'Some or all instances keep their old settings until a refresh succeeds.',
    agesOutAt,
  };
}

export const refreshStuck: Rule<RefreshEvidence> = {
  id: 'refresh-stuck',
  on: 'Auto Scaling group',
  severities: 'medium',
  summary: "A group's instance refresh hangs or has failed.",
  means:
    'A refresh is still going 12 hours beyond its bake time and checkpoint delays, or the newest one failed or was rolled back in the last 7 days. One that a person cancelled is not reported, and refreshes that fail again and again are `failing-loop` instead.',
  matters: 'Most tools start a refresh and do not wait for it, so the apply looks fine while the change never arrives.',
  confirm: ['aws autoscaling describe-instance-refreshes --auto-scaling-group-name GROUP --max-items 3'],
  fix: `${FIND_THE_BLOCKER} The refresh's status reason tells which. Fix that, then start another refresh.`,
  needs: [['refreshes']],

  *check(context) {
    for (const group of context.ownGroups)
      if (!context.isBeingDeleted(groupResource(group)))
        for (const seen of observe(group, context)) yield withSuspect(seen, context);
  },
};
