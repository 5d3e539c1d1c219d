/** Launches that have not failed yet, but will: the version names something that is gone, or has no image. */

import type { SecurityGroup } from '../model/inventory';
import type { Version } from '../model/version';
import type { Context } from './context';
import { groupsUnder, launchSuspension } from './groups';
import { type Need, needsIn, type PlannedLaunch, plannedLaunches } from './launch-needs';

export interface Unmet extends Need {
  /** The state of an image that is listed, but not as available. */
  state?: string;
  /** A security group that another account shares may not be listed here. */
  mayBeShared?: boolean;
}

export interface DoomedLaunch extends PlannedLaunch {
  /** Empty when it is the image that the version does not name. */
  unmet: Unmet[];
}

/** Gives the need back, with what is known of it, when the inventory does not meet it. */
function unmetFinder({ inventory }: Context): (need: Need) => Unmet | undefined {
  const imageStates = new Map(inventory.images.map(({ id, state }) => [id, state]));
  const keyPairs = new Set(inventory.keyPairs.map(({ name }) => name));
  const groupsById = new Map<string | undefined, SecurityGroup>(
    inventory.securityGroups.map((group) => [group.id, group]),
  );
  const groupNames = new Set(inventory.securityGroups.filter(({ isGone }) => !isGone).map(({ name }) => name));
  return (need) => {
    const { source, id = '', name = '' } = need;
    if (source === 'images')
      return imageStates.get(id) === 'available' ? undefined : { ...need, state: imageStates.get(id) };
    if (source === 'keyPairs') return keyPairs.has(name) ? undefined : need;
    // Only a group in the account's own default VPC can be named by its name.
    if (!id) return groupNames.has(name) ? undefined : need;
    const group = groupsById.get(id);
    return group && !group.isGone ? undefined : { ...need, mayBeShared: group?.owner !== inventory.target.account };
  };
}

/** What a version names, whoever launches it, that a complete read does not show as available. */
export const unmetNeeds = (version: Version, context: Context): Unmet[] =>
  needsIn(version)
    .filter(({ source, id, name }) => context.read(source, id ?? name).extent === 'whole')
    .flatMap((need) => context.shared(unmetFinder)(need) ?? []);

function isSwitchedOff({ user }: PlannedLaunch, context: Context): boolean {
  const isSuspended = groupsUnder(user.resource, context).some((group) => launchSuspension(group)?.by === 'user');
  return user.sizes?.max === 0 || isSuspended;
}

export function doomedLaunches(context: Context): DoomedLaunch[] {
  const findUnmet = context.shared(unmetFinder);
  return context.shared(plannedLaunches).flatMap((launch) => {
    const { user, needs, hasImage } = launch;
    const unmet = needs
      .filter(({ source, id, name }) => context.provesAbsence(context.read(source, id ?? name), user))
      .flatMap((need) => findUnmet(need) ?? []);
    // EKS picks an image itself.
    const lacksImage = !hasImage && user.resource.type === 'auto-scaling-group';
    const doomed = [
      ...(lacksImage ? [{ ...launch, unmet: [] }] : []),
      ...(unmet.length > 0 ? [{ ...launch, unmet }] : []),
    ];
    return doomed.length > 0 && !isSwitchedOff(launch, context) ? doomed : [];
  });
}
