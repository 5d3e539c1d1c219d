import { causeOfCalls, causeOfEvents } from '../causes/culprit';
import { groupBy, last } from '../collections';
import type { Cause, Resource, Source } from '../findings/finding';
import type { Failure, Group, Nodegroup, TrailEvent } from '../inventory';
import type { Context } from './context';
import { type Dated, type Loop, loopOf } from './loops';
import { groupResource, nodegroupResource } from './resources';
import { actionOf, neighbours, sampledLoops } from './updates';

export interface FailingLoop {
  resource: Resource;
  action: string;
  source: Source;
  loop: Loop & { estimated?: true };
  failure: Failure;
  cause: Cause;
}

/** EKS has been seen to send its request limit as an ordinary bad request. */
export const isThrottle = ({ code, message }: Failure): boolean =>
  /RequestLimitExceeded|Throttl|TooManyRequests/.test(code) ||
  /rate exceeded|request limit|too many requests/i.test(message);

const since = <T extends Dated>(items: T[], time = Number.NEGATIVE_INFINITY): T[] =>
  items.filter(({ at }) => at > time);

/** CloudTrail runs late and can miss a success, but a resource that was created shows it. */
function createdAt({ action }: TrailEvent, { type, id }: Resource, context: Context): number | undefined {
  if (action === 'CreateLaunchTemplate') return context.template({ id })?.createdAt;
  if (action === 'CreateLaunchTemplateVersion') return context.template({ id })?.versions.at(-1)?.at;
  if (action === 'CreateNodegroup') return context.nodegroup(id)?.createdAt;
  if (action === 'CreateAutoScalingGroup' && type !== 'nodegroup') return context.group(id)?.createdAt;
  return undefined;
}

function* fromTrail(context: Context): Generator<FailingLoop> {
  const failed = context.inventory.events.filter(({ failure }) => failure && !isThrottle(failure));
  const writes = groupBy(failed, (event) => [event.action, event.failure?.code, context.subjectOf(event).id].join(' '));
  for (const events of writes.values()) {
    const { action, failure } = last(events);
    const resource = context.subjectOf(events[0]);
    const succeededAt = context.succeeded(resource.id, action).at(-1)?.at;
    const loop = loopOf(since(since(events, succeededAt), createdAt(events[0], resource, context)), context);
    if (loop && failure) yield { resource, action, source: 'events', loop, failure, cause: causeOfEvents(loop.items) };
  }
}

function* fromUpdates(nodegroup: Nodegroup, context: Context): Generator<FailingLoop> {
  const exact = [...groupBy(neighbours(nodegroup), ({ type }) => type).values()].flatMap((updates) => {
    const succeededAt = updates.findLast(({ status }) => status === 'Successful')?.at;
    const failed = updates.filter(({ status }) => status === 'Failed');
    return loopOf(since(failed, succeededAt), context) ?? [];
  });
  for (const loop of [...exact, ...sampledLoops(nodegroup, 'Failed', context)]) {
    const update = last(loop.items);
    const action = actionOf(update);
    const failure = update.failure ?? { code: 'Failed', message: 'EKS gave no reason.' };
    const cause = causeOfCalls(loop.items, context.succeeded(nodegroup.name, action));
    yield { resource: nodegroupResource(nodegroup), action, source: 'updates', loop, failure, cause };
  }
}

const FAILED_REFRESH = new Set(['Failed', 'RollbackInProgress', 'RollbackFailed', 'RollbackSuccessful']);

function* fromRefreshes(group: Group, context: Context): Generator<FailingLoop> {
  const succeededAt = group.refreshes.findLast(({ status }) => status === 'Successful')?.at;
  const failed = group.refreshes.filter(({ status }) => FAILED_REFRESH.has(status));
  const loop = loopOf(since(failed, succeededAt), context);
  if (!loop) return;
  const { status, reason = 'Auto Scaling gave no reason.' } = last(loop.items);
  const action = 'StartInstanceRefresh';
  const cause = causeOfCalls(loop.items, context.succeeded(group.name, action));
  yield {
    resource: groupResource(group),
    action,
    source: 'refreshes',
    loop,
    failure: { code: status, message: reason },
    cause,
  };
}

/** Every write that keeps failing with no success since. A resource can have several. */
export const failingLoops = (context: Context): FailingLoop[] => [
  ...fromTrail(context),
  ...context.inventory.nodegroups.flatMap((nodegroup) => [...fromUpdates(nodegroup, context)]),
  ...context.ownGroups.flatMap((group) => [...fromRefreshes(group, context)]),
];
