/** What a group launches with, and what it has. */

import { type Resource, resourceKey } from '../model/finding';
import type { Activity, Group, Nodegroup, Template, Update } from '../model/inventory';
import { groupBy, type Some } from '../util/collections';
import type { Context, VersionName } from './context';

/** The items of each resource. */
export const byResource = <T extends { resource: Resource }>(items: Iterable<T>): Some<T>[] => [
  ...groupBy(items, ({ resource }) => resourceKey(resource)).values(),
];

/** A filter for the items of this resource. */
export const isOn =
  (resource: Resource) =>
  (item: { resource: Resource }): boolean =>
    resourceKey(item.resource) === resourceKey(resource);

/** Who stopped a group from launching. AWS does so itself after about a day of failures. */
export function launchSuspension(group: Group | undefined): { by: 'user' | 'aws'; reason?: string } | undefined {
  const suspension = group?.suspended?.find(({ process }) => process === 'Launch');
  if (!suspension) return undefined;
  const { reason } = suspension;
  return { by: !reason || /^User suspended/i.test(reason) ? 'user' : 'aws', reason };
}

/** The Auto Scaling groups that launch for a resource: itself, or those that EKS keeps for it. */
export const groupsUnder = (resource: Resource, context: Context): Group[] =>
  context.usersUnder(resource).flatMap(({ source, id }) => (source === 'groups' && context.group(id)) || []);

/** Undefined when the group was saved without its instances. */
export const capacityInService = ({ instances }: Group): number | undefined =>
  instances?.filter(({ state }) => state === 'InService').reduce((total, { weight = 1 }) => total + weight, 0);

/** The template that an update asks for, which is the node group's own unless the update names another. */
export const updatedTemplate = ({ params }: Update, { template }: Nodegroup, context: Context) =>
  context.template(
    template && (params.LaunchTemplateName ?? template.name) === template.name
      ? template
      : { name: params.LaunchTemplateName },
  );

/** The version that a request names. One that names no template means the resource's own. */
export type Asked = VersionName & { at: number };

export function askedByUpdate(update: Update, nodegroup: Nodegroup, context: Context): Asked | undefined {
  const version = update.params.LaunchTemplateVersion;
  return version ? { id: updatedTemplate(update, nodegroup, context)?.id, version, at: update.at } : undefined;
}

/** The number or alias in each of these references that names this template. */
export const versionNames = (template: Template, references: readonly VersionName[], context: Context): string[] =>
  references.filter((reference) => context.template(reference) === template).map(({ version }) => version);

const activitiesByResource = (context: Context) =>
  groupBy(context.inventory.activities, ({ group }) => resourceKey(context.groupOrOwner(group)));

/** The scaling activities of the groups that launch for a resource, oldest first. */
export const activitiesOf = (resource: Resource, context: Context): Activity[] =>
  context.shared(activitiesByResource).get(resourceKey(resource)) ?? [];

/** The Auto Scaling groups and node groups that scale and that their owners can edit. */
export const scalingResources = (context: Context): Resource[] =>
  [...context.shared(activitiesByResource).values()]
    .map(([{ group }]) => context.groupOrOwner(group))
    .filter((resource) => resource.type !== 'compute-environment' && !isGone(resource, context));

/** Activities outlive their group. Only where the groups were not saved, or may be filtered, do they stand alone. */
export const isGone = (resource: Resource, context: Context): boolean =>
  context.isBeingDeleted(resource) ||
  (context.usersUnder(resource).length === 0 &&
    (context.read('groups').extent === 'whole' || context.failedToRead('groups')));

export const hasFailedActivity = ({ status }: Activity): boolean => status === 'Failed' || status === 'Cancelled';

export const hasEnded = ({ status }: Activity): boolean => /^(Successful|Failed|Cancelled)$/.test(status);
