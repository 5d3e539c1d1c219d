/** What a name stands for in what was read, with its troubles judged. */

import { uniq } from 'es-toolkit';
import { type Resource, resourceKey, type Target } from '../../core/model/finding';
import type { Gap } from '../../core/model/report';
import { nodegroupResource, templateResource } from '../../core/model/resources';
import { SOURCES, type Source } from '../../core/model/sources';
import { type Judged, judgeSilence } from '../../core/queries/silence';
import { findTroubles } from '../../core/queries/troubles';
import type { Context } from '../../core/usage/context';
import { notFound } from '../subject';

export interface Look {
  target: Target;
  now: number;
  /** A template and an Auto Scaling group often share a name, and then both are judged. */
  resources: Resource[];
  /** Those of them that only failed calls name. */
  absent: Resource[];
  troubles: Judged[];
  gaps: Gap[];
  /** Input that could have shown trouble, and that was not given or is left out. */
  unread: string[];
  /** That input includes the very records that its loops consist of. */
  isBlind: boolean;
  notes: string[];
}

const SOURCES_BY_TYPE: Partial<Record<Resource['type'], Source[]>> = {
  'launch-template': ['templates', 'versions', 'events'],
  nodegroup: ['nodegroups', 'updates', 'groups', 'activities', 'events'],
  'auto-scaling-group': ['groups', 'refreshes', 'activities', 'events'],
};

function existing(name: string, context: Context): Resource[] {
  const template = context.template({ id: name }) ?? context.template({ name });
  const nodegroup = context.nodegroup(name);
  const isGroup = context.group(name) || context.inventory.activities.some(({ group }) => group === name);
  return [
    ...(template ? [templateResource(template)] : []),
    ...(nodegroup ? [nodegroupResource(nodegroup)] : []),
    ...(isGroup ? [context.groupOrOwner(name)] : []),
  ];
}

const distinct = (resources: Resource[]): Resource[] => [
  ...new Map(resources.map((resource) => [resourceKey(resource), resource])).values(),
];

/** What has this name, and what calls give it to. */
function resourcesNamed(name: string, context: Context): Resource[] {
  const called = context.inventory.events.filter(({ subject }) => subject?.name === name || subject?.id === name);
  return distinct([...called.map((call) => context.subjectOf(call)), ...existing(name, context)]);
}

const troublesOf = (resources: Resource[], context: Context, watchedSince?: number): Judged[] =>
  findTroubles(resources, context).map((trouble) => judgeSilence(trouble, context, watchedSince));

/** One trouble that goes on is the answer. Not so a roll, which CloudTrail may show to have changed something. */
export const surelyGoesOn = (name: string, context: Context, watchedSince?: number): boolean =>
  troublesOf(resourcesNamed(name, context), context, watchedSince).some(
    ({ state, rule }) => state === 'goes-on' && rule !== 'needless-roll',
  );

function lacksHistory(resource: Resource, context: Context): boolean {
  const isUnread = (source: Source) => context.read(source).extent === 'none';
  if (resource.type === 'launch-template') return context.template(resource)?.read.extent === 'none';
  return resource.type === 'nodegroup' ? isUnread('updates') : isUnread('refreshes') && isUnread('activities');
}

export function judge(name: string, context: Context, watchedSince?: number): Look {
  const { target, now, gaps, notes } = context.inventory;
  const found = existing(name, context);
  const resources = resourcesNamed(name, context);
  if (resources.length === 0)
    throw notFound(name, 'launch template, node group or Auto Scaling group', context.inventory);
  const sources = uniq(resources.flatMap(({ type }) => SOURCES_BY_TYPE[type] ?? []));
  // Where templates or groups could not be read, one of them may have this name too.
  const telling: Source[] = [...sources, 'templates', 'versions', 'groups'];
  const isKnownAbsent = (resource: Resource) =>
    !found.some((other) => resourceKey(other) === resourceKey(resource)) &&
    context.read(SOURCES_BY_TYPE[resource.type]?.[0] ?? 'events').extent === 'whole';
  return {
    target,
    now,
    resources,
    absent: resources.filter(isKnownAbsent),
    troubles: troublesOf(resources, context, watchedSince),
    gaps: gaps.filter((gap) => telling.some((source) => source === gap.source)),
    unread: sources.filter((source) => context.read(source).extent === 'none').map((source) => SOURCES[source].noun),
    isBlind: found.some((resource) => lacksHistory(resource, context)),
    notes,
  };
}
