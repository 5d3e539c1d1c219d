/** The reasons why the silence in what was read may not mean that a resource is well. */
import { compact } from 'es-toolkit';
import { headcount } from '../history/failed-launches';
import { refreshLoop } from '../history/group-rolls';
import { findUpdateLoop } from '../history/update-loops';
import { classifyUpdates, hasParameters } from '../history/updates';
import type { Resource } from '../model/finding';
import { isUnderway } from '../model/inventory';
import { SOURCES, type Source } from '../model/sources';
import type { Context } from '../usage/context';
import type { Symptom } from './symptoms';

type Reasons = (string | false | undefined)[];

const isUnread = (source: Source, context: Context): boolean => context.read(source).extent === 'none';

function ofNodegroup(resource: Resource, context: Context): Reasons {
  const nodegroup = context.nodegroupOf(resource);
  const unjudged = nodegroup ? classifyUpdates(nodegroup, context).filter((update) => !hasParameters(update)) : [];
  return [
    isUnread('updates', context) && 'Its updates were not read.',
    nodegroup &&
      findUpdateLoop(unjudged, nodegroup, context) &&
      'It keeps being updated, and the input lacks the parameters that would show whether the updates repeat.',
  ];
}

function ofGroup(resource: Resource, context: Context): Reasons {
  const group = context.groupOf(resource);
  const { desired, inService } = headcount(resource, context);
  const isShort = desired !== undefined && inService !== undefined && inService < desired;
  const hasAttempts = context.inventory.activities.some(
    ({ kind, group }) => kind === 'launch' && group === resource.id,
  );
  return [
    isUnread('refreshes', context) &&
      isUnread('activities', context) &&
      'Neither its instance refreshes nor its scaling activities were read.',
    isShort &&
      !hasAttempts &&
      `It has ${inService} of ${desired} in service, and no launch was read that would show whether it can start more.`,
    group &&
      refreshLoop(group, 'unknown', context) &&
      'It keeps being refreshed, and what was read does not show whether anything changed between the refreshes.',
  ];
}

/** Why a loop on this resource could be running unseen. */
function ofLoop({ resource, rhythm }: Symptom, context: Context): Reasons {
  if (!rhythm) return [];
  const { source } = rhythm;
  const read = context.read(source);
  const newest =
    source === 'updates' ? context.nodegroupOf(resource)?.updates.at(-1) : context.groupOf(resource)?.refreshes.at(-1);
  return [
    read.extent === 'part' &&
      read.why === 'filtered' &&
      `The saved ${SOURCES[source].noun} have no CapturedAt, so the loop may have continued after they were saved. Verify against AWS, or use \`ltaudit snapshot\`.`,
    (source === 'updates' || source === 'refreshes') &&
      newest &&
      isUnderway(newest) &&
      `Its newest ${source === 'updates' ? 'update' : 'refresh'} has not ended, and whatever loops may only be waiting for that.`,
  ];
}

const BY_TYPE: Partial<Record<Resource['type'], (resource: Resource, context: Context) => Reasons>> = {
  'launch-template': (resource, context) => [
    context.template(resource)?.read.extent === 'none' && 'Its versions were not read.',
  ],
  nodegroup: ofNodegroup,
  'auto-scaling-group': ofGroup,
};

/** One sentence for each reason, given the resources that exist and the loops that have fallen silent. */
export const blindSpots = (resources: Resource[], silent: Symptom[], context: Context): string[] =>
  compact([
    ...resources.flatMap((resource) => BY_TYPE[resource.type]?.(resource, context)),
    ...silent.flatMap((symptom) => ofLoop(symptom, context)),
  ]);
