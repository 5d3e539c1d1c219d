/** Groups, node groups and compute environments whose last launches failed, and that still lack instances. */

import { sum, takeRightWhile } from 'es-toolkit';
import type { Resource } from '../model/finding';
import type { Activity, Failure, Nodegroup } from '../model/inventory';
import { environmentResource, nodegroupResource } from '../model/resources';
import type { Source } from '../model/sources';
import type { Context } from '../usage/context';
import { capacityInService, groupsUnder, hasEnded, hasFailedActivity, isGone, launchSuspension } from '../usage/groups';
import { groupBy, isSome, last, type Some } from '../util/collections';
import { count, duration } from '../util/text';

export interface FailedLaunches {
  resource: Resource;
  seenIn: 'health' | 'status' | 'activities' | 'suspension';
  failure: Partial<Failure>;
  /** The attempts since the last that worked, oldest first. */
  attempts?: Some<Activity>;
  /** A launch that began after the first of them has not ended yet. */
  isTrying?: boolean;
  desired?: number;
  inService?: number;
  dependsOn: Source[];
}

/** Of EKS's health codes, those that mean that no new node can start. */
export const CANNOT_LAUNCH = new Set([
  'AmiIdNotFound',
  'AsgInstanceLaunchFailures',
  'AutoScalingGroupNotFound',
  'AutoScalingGroupOptInRequired',
  'Ec2InstanceTypeDoesNotExist',
  'Ec2LaunchTemplateInvalidConfiguration',
  'Ec2LaunchTemplateNotFound',
  'Ec2SecurityGroupNotFound',
  'Ec2SubnetMissingIpv6Assignment',
  'Ec2SubnetNotFound',
  'IamInstanceProfileNotFound',
  'IamNodeRoleNotFound',
  'InstanceLimitExceeded',
  'InsufficientFreeAddresses',
  'NodeCreationFailure',
]);

/** Undefined unless there are some, and all are known. */
function sumIfKnown(numbers: (number | undefined)[]): number | undefined {
  const known = numbers.filter((number) => number !== undefined);
  return known.length > 0 && known.length === numbers.length ? sum(known) : undefined;
}

/** An autoscaler resizes a node group's Auto Scaling group directly, so that group's number is more recent. */
export function headcount(resource: Resource, context: Context): Pick<FailedLaunches, 'desired' | 'inService'> {
  const groups = groupsUnder(resource, context);
  return {
    desired: sumIfKnown(groups.map(({ sizes }) => sizes?.desired)) ?? context.usersUnder(resource)[0]?.sizes?.desired,
    inService: sumIfKnown(groups.map(capacityInService)),
  };
}

function* fromHealth(nodegroup: Nodegroup): Generator<FailedLaunches> {
  const { health, status } = nodegroup;
  const common = { resource: nodegroupResource(nodegroup), dependsOn: ['nodegroups'] as Source[] };
  const blocking = health.filter(({ code }) => CANNOT_LAUNCH.has(code));
  for (const { code, message } of blocking) yield { ...common, seenIn: 'health', failure: { code, message } };
  // At creation, a code that would only degrade a running group is fatal too.
  if (status === 'CREATE_FAILED' && blocking.length === 0)
    yield { ...common, seenIn: 'status', failure: { code: health[0]?.code, message: health[0]?.message } };
}

/** Batch launches nothing for an invalid environment, and a disabled one is not meant to launch. */
const fromEnvironments = ({ inventory }: Context): FailedLaunches[] =>
  inventory.computeEnvironments
    .filter(({ status, state }) => status === 'INVALID' && state !== 'DISABLED')
    .map((environment) => ({
      resource: environmentResource(environment),
      seenIn: 'status',
      failure: { message: environment.statusReason },
      desired: environment.sizes?.desired,
      dependsOn: ['computeEnvironments'],
    }));

function* fromGroup(name: string, activities: Activity[], context: Context): Generator<FailedLaunches> {
  const group = context.group(name);
  const resource = context.groupOrOwner(name);
  const failed = takeRightWhile(activities, ({ status }) => status !== 'Successful').filter(hasFailedActivity);
  const attempts = isSome(failed) ? failed : undefined;
  const message = failed.findLast((attempt) => attempt.message)?.message;
  const isTrying = activities.some((launch) => !hasEnded(launch) && launch.at >= (attempts?.[0].at ?? 0));
  const common = { resource, attempts, isTrying, dependsOn: ['groups', 'activities'] as Source[] };

  const suspension = launchSuspension(group);
  if (suspension?.by === 'aws')
    yield { ...common, seenIn: 'suspension', failure: { message: message ?? suspension.reason } };
  else if (attempts) yield { ...common, seenIn: 'activities', failure: { message } };
}

/** Health and activities both go stale: a failure stays visible until a later launch works, even if none is needed. */
function isStillShort({ resource, failure, desired, inService }: FailedLaunches, context: Context): boolean {
  if (desired === 0) return false;
  // Instances that never join the cluster are in service all the same.
  const status = context.nodegroupOf(resource)?.status;
  if (status === 'CREATE_FAILED' || (failure.code === 'NodeCreationFailure' && status !== 'ACTIVE')) return true;
  return desired === undefined || inService === undefined || inService < desired;
}

/** Each sign of failed launches that no working launch has followed, however brief or old. A resource can show several. */
export function failedLaunches(context: Context): FailedLaunches[] {
  const { nodegroups, groups, activities } = context.inventory;
  const byGroup = groupBy(
    activities.filter(({ kind }) => kind === 'launch'),
    ({ group }) => group,
  );
  const names = new Set([...groups.map(({ name }) => name), ...byGroup.keys()]);
  const ofGroups = [
    ...nodegroups.flatMap((nodegroup) => [...fromHealth(nodegroup)]),
    ...[...names].flatMap((name) => [...fromGroup(name, byGroup.get(name) ?? [], context)]),
  ]
    .filter(({ resource }) => resource.type !== 'compute-environment' && !isGone(resource, context))
    .map((failed) => ({ ...failed, ...headcount(failed.resource, context) }))
    .filter((failed) => isStillShort(failed, context));
  return [...ofGroups, ...fromEnvironments(context)];
}

/** What shows the failures, as a sentence without its full stop. */
export function describeFailures({ resource, seenIn, failure, attempts }: FailedLaunches): string {
  if (seenIn === 'suspension') return 'AWS has suspended its launches because they kept failing';
  if (resource.type === 'compute-environment') return 'Batch has marked it INVALID';
  if (seenIn === 'status') return `It could not be created${failure.code ? ` (${failure.code})` : ''}`;
  if (!attempts) return `Its health reports ${failure.code}`;
  return `${count(attempts.length, 'attempt')} to launch failed in ${duration(last(attempts).at - attempts[0].at)}`;
}
