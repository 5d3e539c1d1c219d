import { uniqBy } from 'es-toolkit';
import { fixFor } from '../advice/by-tool';
import { type Deployment, deploymentsOf } from '../attribution/deployments';
import { windowMs } from '../history/loops';
import { isScaling, repeatLoops } from '../history/update-loops';
import type { Cause, Resource } from '../model/finding';
import type { Resize } from '../model/inventory';
import type { Context } from '../usage/context';
import { activitiesOf, scalingResources } from '../usage/groups';
import { isSome, last } from '../util/collections';
import { count, duration, formatTime } from '../util/text';
import { HOUR, iso, MINUTE } from '../util/time';
import type { Rule } from './rule';

type ResetEvidence = { count: number; lastAt: string; from: number; to: number; restoredTo: number };

interface Reset extends Resize {
  cause: Cause;
  restoredTo: number;
}

const FEWEST_RESETS = 2;
const SMALLEST_CUT = 2;
/** EKS takes a little while to pass a new size on to its Auto Scaling group. */
const CALL_TO_RESIZE = 5 * MINUTE;
/** A rolling update adds instances first, and takes them away when it ends. */
const LONGEST_ROLL = 6 * HOUR;

const LEAVE_IT = 'Set the desired size only when the group is created, and leave it to the autoscaler from then on.';

function findResets(resource: Resource, deployments: Deployment[], context: Context): Reset[] {
  const resizes = uniqBy(
    activitiesOf(resource, context).flatMap((activity) => activity.resizes ?? []),
    ({ at, from, to }) => `${at} ${from} ${to}`,
  ).sort((a, b) => a.at - b.at);
  const deployerOf = ({ at, by }: Resize) =>
    by === 'update'
      ? deployments.findLast((call) => call.at <= at + MINUTE && at - call.at <= CALL_TO_RESIZE)?.cause
      : undefined;

  let ownRise = { size: 0, at: 0 };
  return resizes.flatMap((resize, index) => {
    const { at, from, to } = resize;
    const cause = deployerOf(resize);
    if (!cause) return [];
    const added = at - ownRise.at <= LONGEST_ROLL ? ownRise.size : 0;
    ownRise = { size: Math.max(added + to - from, 0), at };
    const cut = from - to - added;
    if (cut < SMALLEST_CUT || cut < from / 4) return [];

    const byScaler = resizes
      .slice(index + 1)
      .filter((later) => later.at - at <= HOUR && (later.by === 'policy' || later.by === 'set'));
    let [regained, most] = [0, 0];
    for (const later of byScaler) {
      regained += later.to - later.from;
      most = Math.max(most, regained);
    }
    return most >= cut / 2 ? [{ ...resize, cause, restoredTo: to + most }] : [];
  });
}

function isExplainedByLoop(resource: Resource, context: Context): boolean {
  const nodegroup = context.nodegroupOf(resource);
  if (!nodegroup || !context.runs('nodegroup-update-loop')) return false;
  return repeatLoops(nodegroup, context).some(({ items }) => isScaling(items[0]));
}

export const sizeReset: Rule<ResetEvidence> = {
  id: 'size-reset',
  on: 'Auto Scaling group, node group',
  severities: 'medium; in `check`, low on a namespaced Crossplane NodeGroup',
  summary: 'Deployments undo what the autoscaler did.',
  means:
    'Twice in the last 7 days, Terraform, CloudFormation, Pulumi or a controller cut the desired size by at least 2 and by a quarter, and a scaling policy or an autoscaler restored half of the cut within an hour. A tool that takes back its own increase, as a rolling update does, does not count. `ltaudit check` reports a plan that lowers a size which something else raised, and a manifest that fixes the size of a group with Cluster Autoscaler tags.',
  matters:
    'Each deployment terminates instances that are busy, and the service is short of capacity until they are replaced.',
  confirm: ['aws autoscaling describe-scaling-activities --auto-scaling-group-name GROUP --max-items 20'],
  fix: LEAVE_IT,
  needs: [['activities'], ['events']],

  *check(context) {
    for (const resource of scalingResources(context)) {
      const resets = findResets(resource, deploymentsOf(resource, context), context);
      const oldestThatCounts = resets.at(-FEWEST_RESETS);
      if (!oldestThatCounts || !isSome(resets) || isExplainedByLoop(resource, context)) continue;
      const { at, from, to, restoredTo, cause } = last(resets);
      yield {
        resource,
        severity: 'medium',
        title: `${count(resets.length, 'deployment')} in the last ${duration(windowMs(context))} cut its desired size, which then had to be scaled up again. The newest, at ${formatTime(at)}, cut it from ${from} to ${to}.`,
        evidence: { count: resets.length, lastAt: iso(at), from, to, restoredTo },
        cause,
        fix: {
          repair: fixFor(cause, resource.type === 'nodegroup' ? 'autoscaler-fight' : 'size-reset', LEAVE_IT),
          verify: 'The next deployment should leave the desired size as it is.',
        },
        since: resets[0].at,
        outlook: 'The next deployment terminates busy instances again.',
        agesOutAt: oldestThatCounts.at + windowMs(context),
        dependsOn: ['groups', 'activities', 'events'],
      };
    }
  },
};
