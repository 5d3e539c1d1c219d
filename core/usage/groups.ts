/** What a group launches with, and what it has. */
import type { Resource } from '../model/finding';
import type { Group, Nodegroup, Update } from '../model/inventory';
import type { Context } from './context';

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
