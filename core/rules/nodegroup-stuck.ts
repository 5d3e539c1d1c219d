import { command } from '../advice/commands';
import { awsSays, repairLaunch } from '../advice/failures';
import { causeOfEvents, causeOfUpdates, UNKNOWN } from '../attribution/culprit';
import { diagnose } from '../errors/diagnose';
import { CANNOT_LAUNCH, failedLaunches } from '../history/failed-launches';
import { isFailingInLoop } from '../history/failures';
import { recent, windowMs } from '../history/loops';
import { troubleOfUpdate } from '../history/suspects';
import { neighbours } from '../history/updates';
import type { Failure, Nodegroup, Update } from '../model/inventory';
import { hasHealth, nodegroupResource } from '../model/resources';
import type { Context } from '../usage/context';
import { danglingUses } from '../usage/dangling';
import { isOn } from '../usage/groups';
import { duration, formatTime } from '../util/text';
import { HOUR, iso } from '../util/time';
import { errorEvidence, type FailureEvidence, type FailureObservation, withSuspect } from './failure';
import type { Rule } from './rule';

type StuckEvidence = FailureEvidence & {
  updateId?: string;
  updateType?: string;
  startedAt?: string;
  hoursInProgress?: number;
};

const UNBLOCK =
  'Either old pods cannot be evicted or new nodes do not come. If new nodes show in `kubectl get nodes`, look for a disruption budget that allows no eviction, with `kubectl get pdb -A`. If none do, read the scaling activities of its Auto Scaling group.';

const OF_OTHER_RULES =
  /^(Ec2LaunchTemplate(Version)?MaxLimitExceeded|AutoScalingGroupRateLimitExceeded|IamThrottling)$/;

function belongsToAnotherRule({ code }: Failure, nodegroup: Nodegroup, context: Context): boolean {
  const isOwn = isOn(nodegroupResource(nodegroup));
  if (code === 'SourceEc2LaunchTemplateNotFound') return context.shared(danglingUses).some(isOwn);
  const failedToCreate = nodegroup.status === 'CREATE_FAILED' && context.shared(failedLaunches).some(isOwn);
  return failedToCreate || CANNOT_LAUNCH.has(code) || OF_OTHER_RULES.test(code);
}

/** What the finding says of an update, whether it hangs or has failed. */
const aboutUpdate = (update: Update, nodegroup: Nodegroup, context: Context) => ({
  resource: nodegroupResource(nodegroup),
  severity: 'medium' as const,
  evidence: { updateId: update.id, updateType: update.type, startedAt: iso(update.at) },
  cause: causeOfUpdates([update], nodegroup, context),
  since: update.at,
  dependsOn: ['nodegroups' as const, 'updates' as const],
  trouble: troubleOfUpdate(update, nodegroup, context),
});

function* observe(nodegroup: Nodegroup, context: Context): Generator<FailureObservation<StuckEvidence>> {
  const { now, thresholds, target } = context;
  const resource = nodegroupResource(nodegroup);

  const hanging = nodegroup.updates.find(
    ({ status, at }) => status === 'InProgress' && now - at >= thresholds.stuckHours * HOUR,
  );
  if (hanging) {
    const common = aboutUpdate(hanging, nodegroup, context);
    const [cluster = '', name = ''] = nodegroup.name.split('/');
    const flags = ['--name', cluster, '--nodegroup-name', name, '--update-id', hanging.id];
    yield {
      ...common,
      title: `A ${hanging.type} has been in progress for ${duration(now - hanging.at)}.`,
      evidence: { ...common.evidence, hoursInProgress: Math.floor((now - hanging.at) / HOUR) },
      fix: {
        repair: UNBLOCK,
        verify: ['Check the status of the update:', command(target, 'aws', 'eks', 'describe-update', ...flags)],
      },
      outlook: 'No other update can start until this one ends.',
    };
  }

  const newest = recent(neighbours(nodegroup), context).at(-1);
  if (newest?.status === 'Failed' && !isFailingInLoop(resource, context)) {
    const common = aboutUpdate(newest, nodegroup, context);
    const { code, message } = newest.failure ?? {};
    const repair = repairLaunch(diagnose({ code, message }), resource, context);
    yield {
      ...common,
      title: `Its newest update, a ${newest.type} at ${formatTime(newest.at)}, failed${code ? ` with ${code}` : ''}.`,
      evidence: { ...common.evidence, ...errorEvidence(newest.failure) },
      fix: { repair: [awsSays(message), repair ?? "Correct what AWS's message names, then update again."] },
      outlook: 'The nodes keep their old settings until an update succeeds.',
      agesOutAt: newest.at + windowMs(context),
    };
  }

  const mismatch = hasHealth(nodegroup, 'Ec2LaunchTemplateVersionMismatch');
  if (mismatch) {
    const edits = context.succeeded(nodegroup.name, 'UpdateAutoScalingGroup');
    yield {
      resource,
      severity: 'medium',
      title: 'Its Auto Scaling group does not use the template version that EKS set.',
      evidence: errorEvidence(mismatch),
      cause: causeOfEvents(edits.filter(({ invokedBy }) => !invokedBy?.startsWith('eks'))),
      fix: {
        repair:
          "Set the Auto Scaling group back to the version that EKS expects. Change the node group through EKS, never through EKS's own group or template.",
      },
      outlook: 'Updates fail until the versions agree.',
      dependsOn: ['nodegroups'],
      trouble: { isNotTheTemplate: true },
    };
  }

  for (const issue of nodegroup.health) {
    if (belongsToAnotherRule(issue, nodegroup, context)) continue;
    const diagnosis = diagnose(issue);
    yield {
      resource,
      severity: 'low',
      title: `Its health reports ${issue.code}${diagnosis ? `: ${diagnosis.says}` : ''}.`,
      evidence: errorEvidence(issue),
      cause: UNKNOWN,
      fix: { repair: [awsSays(issue.message), diagnosis?.repair ?? "Correct what AWS's message names."] },
      outlook: 'Updates and launches may fail for as long as EKS reports this.',
      dependsOn: ['nodegroups'],
      trouble: { diagnosis },
    };
  }
}

export const nodegroupStuck: Rule<StuckEvidence> = {
  id: 'nodegroup-stuck',
  on: 'node group',
  severities: 'medium; low for a health issue that no other rule covers',
  summary: "A node group's update hangs or has failed, or EKS reports it unhealthy.",
  means:
    "An update has been in progress for 12 hours, or the newest one failed in the last 7 days, or someone moved the node group's Auto Scaling group off the version that EKS set. Any other health issue that no other rule covers is reported here too. Updates that fail again and again are `failing-loop` instead.",
  matters: 'The nodes do not run what their owner believes they run.',
  confirm: [
    'aws eks describe-update --name CLUSTER --nodegroup-name GROUP --update-id UPDATE_ID',
    'aws eks describe-nodegroup --cluster-name CLUSTER --nodegroup-name GROUP --query nodegroup.health',
  ],
  fix: UNBLOCK,
  needs: [['nodegroups']],

  *check(context) {
    for (const nodegroup of context.inventory.nodegroups)
      for (const seen of observe(nodegroup, context)) yield withSuspect(seen, context);
  },
};
