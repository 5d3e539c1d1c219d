/** The history of a node group or an Auto Scaling group, as data. */

import { causeOfCalls, causeOfEvents } from '../../attribution/culprit';
import { classifyRefreshes } from '../../history/group-rolls';
import { hasFailedRefresh } from '../../history/refreshes';
import { classifyUpdates, hasParameters, historyLength, isRepeat, updateAction } from '../../history/updates';
import type { Group, Nodegroup, TrailEvent } from '../../model/inventory';
import { sampleIn } from '../../model/read';
import { groupResource, nodegroupResource } from '../../model/resources';
import type { Context, VersionName } from '../../usage/context';
import { capacityInService, hasFailedActivity } from '../../usage/groups';
import { unreadNouns } from '../../usage/unread';
import { foldEvents, type GroupEvent } from './entries';
import { type Selection, select } from './selection';

export function nodegroupHistory(nodegroup: Nodegroup, context: Context, selection: Selection = {}) {
  const exactSince = sampleIn(nodegroup.read)?.exactSince ?? 0;
  const updates = classifyUpdates(nodegroup, context).map((update) => ({
    ...update,
    request: hasParameters(update) ? update.request : undefined,
    isRepeat: isRepeat(update),
    isUnknown: !hasParameters(update),
    isSampled: update.at < exactSince,
  }));
  const entries = foldEvents(updates, (run) =>
    causeOfCalls(run, context.succeeded(nodegroup.name, updateAction(run[0]))),
  );
  return {
    resource: nodegroupResource(nodegroup),
    updateCount: historyLength(nodegroup),
    updatesRead: updates.length,
    template: nodegroup.template,
    ...select(entries, selection),
  };
}

/** An Auto Scaling group has no history of its own. These three sources each show a part of one. */
export const GROUP_HISTORY = ['refreshes', 'activities', 'events'] as const;

const REFRESH = 'InstanceRefresh';

const describeTemplates = (references: VersionName[], context: Context): string[] =>
  references.map(
    ({ version, ...named }) => `version ${version} of ${context.template(named)?.name ?? named.name ?? named.id}`,
  );

const templateParams = (references: VersionName[] | undefined, context: Context): GroupEvent['params'] =>
  references?.length ? { LaunchTemplate: describeTemplates(references, context).join(', ') } : {};

const refreshesOf = (group: Group, context: Context): GroupEvent[] =>
  classifyRefreshes(group, context).map((refresh) => {
    const { at, status, verdict, target, desired, reason } = refresh;
    const named = target?.map(({ template: { id }, version }) => ({ id, version: String(version.number) }));
    const params = templateParams(named ?? desired?.references, context);
    const failure = hasFailedRefresh(refresh) ? { message: reason } : undefined;
    const isUnknown = verdict !== 'repeat' && !params.LaunchTemplate;
    return { at, type: REFRESH, status, params, isRepeat: verdict === 'repeat', isUnknown, failure };
  });

/** A call that started a refresh shows as that refresh. An autoscaler's resizes fold into one run, whatever their sizes. */
function callsOn({ name, refreshes }: Group, context: Context): (GroupEvent & { call: TrailEvent })[] {
  return context.inventory.events
    .filter(({ subject }) => subject?.type === 'auto-scaling-group' && subject.name === name)
    .filter(({ action, failure }) => failure || action !== 'StartInstanceRefresh' || refreshes.length === 0)
    .map((call) => ({
      call,
      at: call.at,
      type: call.setsOnlySizes ? 'Resize' : call.action,
      status: call.failure ? 'Failed' : 'Successful',
      params: templateParams(call.sets?.references, context),
      request: call.setsOnlySizes ? undefined : call.requestHash,
      failure: call.failure,
    }));
}

/** The launches that failed, and the one that worked after them. Ordinary launches would hide the rest. */
function launchesOf({ name }: Group, context: Context): GroupEvent[] {
  const launches = context.inventory.activities.filter(({ kind, group }) => kind === 'launch' && group === name);
  const hasFailed = launches.map(hasFailedActivity);
  return launches
    .filter((_, index) => hasFailed[index] || hasFailed[index - 1])
    .map(({ at, status, message }) => ({
      at,
      type: 'Launch',
      status,
      params: {},
      failure: message ? { message } : undefined,
    }));
}

export function groupHistory(group: Group, context: Context, selection: Selection = {}) {
  const events: (GroupEvent & { call?: TrailEvent })[] = [
    ...callsOn(group, context),
    ...refreshesOf(group, context),
    ...launchesOf(group, context),
  ].sort((a, b) => a.at - b.at);
  const starts = context.succeeded(context.groupOrOwner(group.name).id, 'StartInstanceRefresh');
  const entries = foldEvents(events, (run) =>
    run[0].type === REFRESH ? causeOfCalls(run, starts) : causeOfEvents(run.flatMap(({ call }) => call ?? [])),
  );
  return {
    resource: groupResource(group),
    launches: describeTemplates(group.references, context),
    desired: group.sizes?.desired,
    inService: capacityInService(group),
    unread: unreadNouns(GROUP_HISTORY, context),
    ...select(entries, selection),
  };
}

export type NodegroupHistory = ReturnType<typeof nodegroupHistory>;
export type GroupHistory = ReturnType<typeof groupHistory>;
