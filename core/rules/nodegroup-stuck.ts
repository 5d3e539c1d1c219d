import { command } from '../advice/commands';
import { awsSays, repairLaunch } from '../advice/failures';
import { scanAgain } from '../advice/steps';
import { causeOfEvents, UNKNOWN } from '../attribution/culprit';
import { causeOfUpdates } from '../attribution/updates';
import { diagnose } from '../errors/diagnose';
import { CANNOT_LAUNCH, failedLaunches } from '../history/failed-launches';
import { isFailingInLoop } from '../history/failures';
import { recent, windowMs } from '../history/loops';
import { troubleOfUpdate } from '../history/suspects';
import { neighbours } from '../history/updates';
import type { Resource } from '../model/finding';
import type { Failure, Nodegroup, Update } from '../model/inventory';
import { hasHealth, nodegroupResource } from '../model/resources';
import type { Context } from '../usage/context';
import { danglingUses } from '../usage/dangling';
import { duration, formatTime } from '../util/text';
import { HOUR, iso } from '../util/time';
import { type FailureEvidence, withSuspect } from './failure';
import type { Observation, Rule } from './rule';

type StuckEvidence = FailureEvidence & {
  updateId?: string;
  updateType?: string;
  startedAt?: string;
  hoursInProgress?: number;
  errorCode?: string;
  errorMessage?: string;
};

const UNBLOCK =
  'Either old pods cannot be evicted or new nodes do not come. If new nodes show in `kubectl get nodes`, look for a disruption budget that allows no eviction, with `kubectl get pdb -A`. If none do, read the scaling activities of its Auto Scaling group.';

const OF_OTHER_RULES =
  /^(Ec2LaunchTemplate(Version)?MaxLimitExceeded|AutoScalingGroupRateLimitExceeded|IamThrottling)$/;

function belongsToAnotherRule({ code }: Failure, nodegroup: Nodegroup, context: Context): boolean {
  const isOwn = ({ resource }: { resource: Resource }) =>
    resource.type === 'nodegroup' && resource.id === nodegroup.name;
  if (code === 'SourceEc2LaunchTemplateNotFound') return context.shared(danglingUses).some(isOwn);
  const failedToCreate = nodegroup.status === 'CREATE_FAILED' && context.shared(failedLaunches).some(isOwn);
  return failedToCreate || CANNOT_LAUNCH.has(code) || OF_OTHER_RULES.test(code);
}

function* observe(nodegroup: Nodegroup, context: Context): Generator<Observation<StuckEvidence>> {
  const [cluster = '', name = ''] = nodegroup.name.split('/');
  const verify = ({ id }: Update) => [
    'Check the status of the update:',
    command(
      context.target,
      'aws',
      'eks',
      'describe-update',
      '--name',
      cluster,
      '--nodegroup-name',
      name,
      '--update-id',
      id,
    ),
  ];
  const common = { resource: nodegroupResource(nodegroup), severity: 'medium' } as const;
  const about = (update: Update): Pick<Observation, 'cause' | 'since' | 'dependsOn'> => ({
    cause: causeOfUpdates([update], nodegroup, context),
    since: update.at,
    dependsOn: ['nodegroups', 'updates'],
  });

  const overdue = context.now - context.thresholds.stuckHours * HOUR;
  const hanging = nodegroup.updates.find(({ status, at }) => status === 'InProgress' && at <= overdue);
  if (hanging) {
    const hours = Math.floor((context.now - hanging.at) / HOUR);
    yield withSuspect(
      {
        ...common,
        ...about(hanging),
        title: `A ${hanging.type} has been in progress for ${duration(context.now - hanging.at)}.`,
        evidence: {
          updateId: hanging.id,
          updateType: hanging.type,
          startedAt: iso(hanging.at),
          hoursInProgress: hours,
        },
        fix: { repair: UNBLOCK, verify: verify(hanging) },
        outlook: 'No other update can start until this one ends.',
      },
      troubleOfUpdate(hanging, nodegroup, context),
      context,
    );
  }

  const newest = recent(neighbours(nodegroup), context).at(-1);
  if (newest?.status === 'Failed' && !isFailingInLoop(common.resource, context)) {
    const { code, message } = newest.failure ?? {};
    yield withSuspect(
      {
        ...common,
        ...about(newest),
        title: `Its newest update, a ${newest.type} at ${formatTime(newest.at)}, failed${code ? ` with ${code}` : ''}.`,
        evidence: {
          updateId: newest.id,
          updateType: newest.type,
          startedAt: iso(newest.at),
          errorCode: code,
          errorMessage: message,
        },
        fix: {
          repair: [
            awsSays(message),
            repairLaunch(diagnose({ code, message }), common.resource, context) ??
              "Correct what AWS's message names, then update again.",
          ],
          verify: scanAgain(context.target),
        },
        outlook: 'The nodes keep their old settings until an update succeeds.',
        agesOutAt: newest.at + windowMs(context),
      },
      troubleOfUpdate(newest, nodegroup, context),
      context,
    );
  }

  const mismatch = hasHealth(nodegroup, 'Ec2LaunchTemplateVersionMismatch');
  if (mismatch) {
    yield withSuspect(
      {
        ...common,
        title: 'Its Auto Scaling group does not use the template version that EKS set.',
        evidence: { errorCode: mismatch.code, errorMessage: mismatch.message },
        cause: causeOfEvents(
          context
            .succeeded(nodegroup.name, 'UpdateAutoScalingGroup')
            .filter(({ invokedBy }) => !invokedBy?.startsWith('eks')),
        ),
        fix: {
          repair:
            "Set the Auto Scaling group back to the version that EKS expects. Change the node group through EKS, never through EKS's own group or template.",
          verify: scanAgain(context.target),
        },
        outlook: 'Updates fail until the versions agree.',
        dependsOn: ['nodegroups'],
      },
      { isNotTheTemplate: true },
      context,
    );
  }

  for (const { code, message } of nodegroup.health.filter(
    (issue) => !belongsToAnotherRule(issue, nodegroup, context),
  )) {
    const diagnosis = diagnose({ code, message });
    yield withSuspect(
      {
        ...common,
        severity: 'low',
        title: `Its health reports ${code}${diagnosis ? `: ${diagnosis.says}` : ''}.`,
        evidence: { errorCode: code, errorMessage: message },
        cause: UNKNOWN,
        fix: {
          repair: [awsSays(message), diagnosis?.repair ?? "Correct what AWS's message names."],
          verify: scanAgain(context.target),
        },
        outlook: 'Updates and launches may fail for as long as EKS reports this.',
        dependsOn: ['nodegroups'],
      },
      { diagnosis },
      context,
    );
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
    for (const nodegroup of context.inventory.nodegroups) yield* observe(nodegroup, context);
  },
};
