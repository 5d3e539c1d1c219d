import { median } from 'es-toolkit';
import type { Advice } from '../advice/steps';
import { UNKNOWN } from '../attribution/culprit';
import { type Churn, type EarlyEnd, findChurn } from '../history/churn';
import { kindOfEnd } from '../history/lifetimes';
import type { Resource } from '../model/finding';
import type { Group } from '../model/inventory';
import type { Context } from '../usage/context';
import { scalingResources } from '../usage/groups';
import { last } from '../util/collections';
import { count, duration } from '../util/text';
import { MINUTE, SECOND } from '../util/time';
import { type FailureEvidence, type FailureObservation, withSuspect } from './failure';
import type { Rule } from './rule';

type ChurnEvidence = FailureEvidence & {
  launched: number;
  /** The median time from launch to termination. */
  lifetimeSeconds: number;
  endReason?: string;
  healthCheckType?: string;
  gracePeriodSeconds?: number;
};

const READ_THE_LOGS = "Read a new instance's console output and logs before it is terminated.";

function repair(end: EarlyEnd, lifetime: number, group: Group | undefined): Advice {
  if (kindOfEnd(end) === 'unclear')
    return `${READ_THE_LOGS} Something on it shuts it down or reports it unhealthy, which did not happen with the version before.`;
  const grace = group?.gracePeriodSeconds;
  // The check fails a little after the grace period ends, so an instance that lives far longer had time to start.
  const mayBeTooShort = grace !== undefined && lifetime <= grace * SECOND + 5 * MINUTE;
  const isByLoadBalancer = /ELB|Lattice/i.test(end.endReason ?? '');
  return [
    grace === 0 &&
      'Its health check grace period is 0, so instances are judged while they are still starting. Raise `HealthCheckGracePeriod` above the time that one takes to start, such as 300 seconds. If they still fail, the cause is on the instance.',
    grace !== 0 &&
      mayBeTooShort &&
      `If an instance needs more than ${count(grace, 'second')} to start, raise the health check grace period (\`HealthCheckGracePeriod\`).`,
    READ_THE_LOGS,
    isByLoadBalancer
      ? "Check that the application answers on the health check's port and path, and that the security group lets the load balancer in."
      : 'A failed status check points to the image, its kernel, its volumes or a lack of memory.',
  ];
}

function observe(
  resource: Resource,
  { loop, launched, began }: Churn,
  context: Context,
): FailureObservation<ChurnEvidence> {
  const newest = last(loop.items);
  const group = context.group(newest.group);
  const lifetime = median(loop.items.map(({ at, launchedAt }) => at - launchedAt));
  return {
    resource,
    severity: 'high',
    title: `${loop.count} of its ${launched} newest instances were terminated about ${duration(lifetime)} after their launch, in response to ${newest.endReason}.`,
    evidence: {
      launched,
      lifetimeSeconds: Math.round(lifetime / SECOND),
      endReason: newest.endReason,
      healthCheckType: group?.healthCheckType,
      gracePeriodSeconds: group?.gracePeriodSeconds,
    },
    cause: UNKNOWN,
    fix: { repair: repair(newest, lifetime, resource.type === 'nodegroup' ? undefined : group) },
    loop,
    since: began,
    outlook: 'Each replacement fails in the same way.',
    dependsOn: ['groups', 'activities'],
    trouble: { began },
  };
}

export const instanceChurn: Rule<ChurnEvidence> = {
  id: 'instance-churn',
  on: 'Auto Scaling group, node group',
  severities: 'high',
  summary: 'New instances keep failing their health checks, and are replaced.',
  means:
    'In the last 2 hours, over 30 minutes or more, a health check ended at least 4 instances within 30 minutes of their launch, and those are at least half of the instances launched. Instances that report themselves unhealthy or shut down count only if the version before ran for a day without that, since build machines do both on purpose. Spot interruptions, scale-in, refreshes, rebalancing and warm pools never count.',
  matters:
    'Every launch succeeds and the group looks full, but its new instances never do any work. You pay for them, and when an old instance is lost, nothing takes over its work.',
  confirm: ['aws autoscaling describe-scaling-activities --auto-scaling-group-name GROUP --max-items 20'],
  fix: `${READ_THE_LOGS} If it only starts slowly, raise the health check grace period.`,
  needs: [['activities']],

  *check(context) {
    for (const resource of scalingResources(context)) {
      const churn = findChurn(resource, context);
      if (churn) yield withSuspect(observe(resource, churn, context), context);
    }
  },
};
