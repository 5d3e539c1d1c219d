import { takeRightWhile, uniqBy } from 'es-toolkit';
import { isOfClass, isThrottle } from '../errors/diagnose';
import type { Resource } from '../model/finding';
import type { Failure, Group, Nodegroup, TrailEvent, Update } from '../model/inventory';
import { groupResource, isServiceRole, nodegroupResource } from '../model/resources';
import type { Context } from '../usage/context';
import { isOn } from '../usage/groups';
import { groupBy, last } from '../util/collections';
import { type Dated, findLoop, type LoopOf } from './loops';
import { type DatedRefresh, datedRefreshes, hasFailedRefresh } from './refreshes';
import { findUpdateLoop, sampledLoops } from './update-loops';
import { neighbours, updateAction } from './updates';

/** A write that keeps failing, with the records of its attempts. */
export type FailingLoop = { resource: Resource; action: string; failure: Failure } & (
  | { source: 'events'; loop: LoopOf<TrailEvent> }
  | { source: 'updates'; loop: LoopOf<Update>; nodegroup: Nodegroup }
  | { source: 'refreshes'; loop: LoopOf<DatedRefresh> }
);

const since = <T extends Dated>(items: T[], time = Number.NEGATIVE_INFINITY): T[] =>
  items.filter(({ at }) => at > time);

/** When this action last created something. That proves a success which CloudTrail has missed or not yet delivered. */
export function madeAt(action: string, resource: Resource, context: Context): number | undefined {
  if (action === 'CreateLaunchTemplate') return context.template(resource)?.createdAt;
  if (action === 'CreateNodegroup') return context.nodegroupOf(resource)?.createdAt;
  if (action === 'CreateLaunchTemplateVersion') return context.template(resource)?.versions.at(-1)?.at;
  if (action === 'CreateAutoScalingGroup') return context.groupOf(resource)?.createdAt;
  if (action === 'StartInstanceRefresh') return context.groupOf(resource)?.refreshes.findLast(({ at }) => at)?.at;
  return context.nodegroupOf(resource)?.updates.findLast((made) => updateAction(made) === action)?.at;
}

const callerAndAction = ({ principal, action }: TrailEvent): string => `${principal} ${action}`;

function* fromTrail(context: Context): Generator<FailingLoop> {
  const events = context.inventory.events.filter(({ fleet }) => !fleet);
  const lastSuccess = new Map(events.filter(({ failure }) => !failure).map((call) => [callerAndAction(call), call.at]));
  // A denied call is logged without its parameters, so only its caller links it to the success that follows.
  const hasSucceededSince = (call: TrailEvent) =>
    context.subjectOf(call).type === 'region' && call.at <= (lastSuccess.get(callerAndAction(call)) ?? 0);
  const writeOf = (call: TrailEvent) => `${call.action} ${context.subjectOf(call).id}`;
  const refused = events.filter(({ failure }) => failure);
  const byWrite = groupBy(refused, writeOf);
  const failed = refused.filter((call) => call.failure && !isThrottle(call.failure) && !hasSucceededSince(call));
  const writes = groupBy(failed, (call) => `${writeOf(call)} ${call.failure?.code}`);
  for (const calls of writes.values()) {
    const { action, failure } = last(calls);
    const resource = context.subjectOf(calls[0]);
    const loggedAt = context.succeeded(resource.id, action).at(-1)?.at;
    const sinceSuccess = since(since(calls, loggedAt), madeAt(action, resource, context));
    const loop = findLoop('events', sinceSuccess, context, byWrite.get(writeOf(calls[0])));
    if (loop && failure) yield { resource, action, source: 'events', loop, failure };
  }
}

/** A lack of capacity is routine for a caller that tries many instance types, and so is an error beside a launch. */
function* fromFleets(context: Context): Generator<FailingLoop> {
  const action = 'CreateFleet';
  const calls = context.inventory.events.filter(
    ({ fleet, invokedBy, principal }) => fleet && !invokedBy && !isServiceRole(principal),
  );
  const isRoutine = (errors: Failure[]) =>
    errors.every(isThrottle) || errors.some((error) => isOfClass(['capacity'], error, action));
  for (const own of groupBy(calls, ({ principal }) => principal).values()) {
    const sinceLaunch = takeRightWhile(own, ({ failure }) => failure !== undefined);
    const failed = sinceLaunch.filter(({ fleet }) => !isRoutine(fleet?.errors ?? []));
    const loop = findLoop('events', failed, context);
    if (!loop) continue;
    const errors = last(loop.items).fleet?.errors.filter((error) => !isThrottle(error)) ?? [];
    const failure = errors.find((error) => !isOfClass(['limit'], error, action)) ?? errors[0];
    const templates = loop.items.map(({ fleet }) => fleet?.template);
    const [named, ...others] = uniqBy(templates, (template) => template?.id ?? template?.name);
    const subject = named && others.length === 0 ? { type: 'launch-template' as const, ...named } : undefined;
    if (failure) yield { resource: context.subjectOf({ subject }), action, source: 'events', loop, failure };
  }
}

function* fromUpdates(nodegroup: Nodegroup, context: Context): Generator<FailingLoop> {
  const exact = [...groupBy(neighbours(nodegroup), ({ type }) => type).values()].flatMap((updates) => {
    const succeededAt = updates.findLast(({ status }) => status === 'Successful')?.at;
    const failed = updates.filter(({ status }) => status === 'Failed');
    return findUpdateLoop(since(failed, succeededAt), nodegroup, context) ?? [];
  });
  for (const loop of [...exact, ...sampledLoops(nodegroup, 'Failed', context)]) {
    const update = last(loop.items);
    const action = updateAction(update);
    const failure = update.failure ?? { code: 'Failed', message: 'EKS gave no reason.' };
    yield { resource: nodegroupResource(nodegroup), action, source: 'updates', loop, failure, nodegroup };
  }
}

function* fromRefreshes(group: Group, context: Context): Generator<FailingLoop> {
  const refreshes = datedRefreshes(group, context);
  const succeededAt = refreshes.findLast(({ status }) => status === 'Successful')?.at;
  const failed = refreshes.filter(hasFailedRefresh);
  const loop = findLoop('refreshes', since(failed, succeededAt), context, refreshes);
  if (!loop) return;
  const { status, reason = 'Auto Scaling gave no reason.' } = last(loop.items);
  const failure = { code: status, message: reason };
  yield { resource: groupResource(group), action: 'StartInstanceRefresh', source: 'refreshes', loop, failure };
}

/** Whether `failing-loop` runs and reports on this resource, so that a rule about its last failure need not. */
export const isFailingInLoop = (resource: Resource, context: Context): boolean =>
  context.runs('failing-loop') && context.shared(failingLoops).some(isOn(resource));

/** Every write that keeps failing with no success since. A resource can have several. */
export const failingLoops = (context: Context): FailingLoop[] => [
  ...fromTrail(context),
  ...fromFleets(context),
  ...context.inventory.nodegroups.flatMap((nodegroup) => [...fromUpdates(nodegroup, context)]),
  ...context.ownGroups.flatMap((group) => [...fromRefreshes(group, context)]),
];
