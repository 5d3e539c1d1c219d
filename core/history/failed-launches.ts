/** Groups and node groups whose last launches failed, and that still lack instances. */

import type { Resource } from '../model/finding';
import type { Activity, Failure, Nodegroup } from '../model/inventory';
import { nodegroupResource } from '../model/resources';
import type { Source } from '../model/sources';
import type { Context } from '../usage/context';
import { capacityInService, groupsUnder, launchSuspension } from '../usage/groups';
import { groupBy, isSome, type Some } from '../util/collections';

export interface FailedLaunches {
  resource: Resource;
  seenIn: 'health' | 'activities' | 'suspension';
  failure: Partial<Failure>;
  /** The attempts since the last that worked, oldest first. */
  attempts?: Some<Activity>;
  desired?: number;
  inService?: number;
  restsOn: Source[];
}

/** Of EKS's health codes, those that mean that no new node can start. */
const CANNOT_LAUNCH = new Set([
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
function sum(numbers: (number | undefined)[]): number | undefined {
  const known = numbers.filter((number) => number !== undefined);
  return known.length > 0 && known.length === numbers.length ? known.reduce((a, b) => a + b) : undefined;
}

/** An autoscaler resizes a node group's Auto Scaling group directly, so that group's number is more recent. */
export function headcount(resource: Resource, context: Context): Pick<FailedLaunches, 'desired' | 'inService'> {
  const groups = groupsUnder(resource, context);
  return {
    desired: sum(groups.map(({ sizes }) => sizes?.desired)) ?? context.usersUnder(resource)[0]?.sizes?.desired,
    inService: sum(groups.map(capacityInService)),
  };
}

function* fromHealth(nodegroup: Nodegroup): Generator<FailedLaunches> {
  const resource = nodegroupResource(nodegroup);
  for (const { code, message } of nodegroup.health.filter((issue) => CANNOT_LAUNCH.has(issue.code)))
    yield { resource, seenIn: 'health', failure: { code, message }, restsOn: ['nodegroups'] };
}

function failuresSinceSuccess(activities: Activity[]): Activity[] {
  const success = activities.findLastIndex(({ status }) => status === 'Successful');
  return activities.slice(success + 1).filter(({ status }) => status === 'Failed' || status === 'Cancelled');
}

function* fromGroup(name: string, activities: Activity[], context: Context): Generator<FailedLaunches> {
  const group = context.group(name);
  // Activities outlive their group. Only where the groups were not saved, or may be filtered, do they stand alone.
  if (!group && (context.read('groups').extent === 'whole' || context.failedToRead('groups'))) return;
  const failed = failuresSinceSuccess(activities);
  const attempts = isSome(failed) ? failed : undefined;
  const message = failed.findLast((attempt) => attempt.message)?.message;
  const common = { resource: context.groupOrOwner(name), attempts, restsOn: ['groups', 'activities'] as Source[] };

  const suspension = launchSuspension(group);
  if (suspension?.by === 'aws')
    yield { ...common, seenIn: 'suspension', failure: { message: message ?? suspension.reason } };
  else if (attempts) yield { ...common, seenIn: 'activities', failure: { message } };
}

/** Health and activities both go stale: a failure stays visible until a later launch works, even if none is needed. */
function isStillShort({ resource, failure, desired, inService }: FailedLaunches, context: Context): boolean {
  if (desired === 0) return false;
  // Instances that never join the cluster are in service all the same.
  if (failure.code === 'NodeCreationFailure' && context.nodegroup(resource.id)?.status !== 'ACTIVE') return true;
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
  return [
    ...nodegroups.flatMap((nodegroup) => [...fromHealth(nodegroup)]),
    ...[...names].flatMap((name) => [...fromGroup(name, byGroup.get(name) ?? [], context)]),
  ]
    .filter(({ resource }) => resource.type !== 'compute-environment' && !context.isBeingDeleted(resource))
    .map((failed) => ({ ...failed, ...headcount(failed.resource, context) }))
    .filter((failed) => isStillShort(failed, context));
}
