/** Launches that have not failed yet, but will: the version names something that is gone, or has no image. */

import type { Read } from '../model/read';
import type { Version } from '../model/version';
import type { Context } from './context';
import { groupsUnder, launchSuspension } from './groups';
import { type Need, needsIn, type PlannedLaunch, plannedLaunches } from './launch-needs';
import { provesAbsence, type User } from './users';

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
  const groupsById = new Map(inventory.securityGroups.map((group) => [group.id, group]));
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

/** The needs that the inventory does not meet, where what was read of them is proof enough. */
const unmetAmong = (needs: Need[], isProof: (read: Read) => boolean, context: Context): Unmet[] =>
  needs
    .filter(({ source, id, name }) => isProof(context.read(source, id ?? name)))
    .flatMap((need) => context.shared(unmetFinder)(need) ?? []);

/** What a version names, whoever launches it, that a complete read does not show as available. */
export const unmetNeeds = (version: Version, context: Context): Unmet[] =>
  unmetAmong(needsIn(version), ({ extent }) => extent === 'whole', context);

const isSwitchedOff = ({ sizes, resource }: User, context: Context): boolean =>
  sizes?.max === 0 || groupsUnder(resource, context).some((group) => launchSuspension(group)?.by === 'user');

export function* doomedLaunches(context: Context): Generator<DoomedLaunch> {
  for (const launch of context.shared(plannedLaunches)) {
    const { user, needs, hasImage } = launch;
    if (isSwitchedOff(user, context)) continue;
    // EKS picks an image itself.
    if (!hasImage && user.resource.type === 'auto-scaling-group') yield { ...launch, unmet: [] };
    const unmet = unmetAmong(needs, (read) => provesAbsence(read, user), context);
    if (unmet.length > 0) yield { ...launch, unmet };
  }
}
