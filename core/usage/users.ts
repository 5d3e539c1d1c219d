/** Whatever names a version of a template. Rules go through this list, and never list the kinds of user themselves. */

import type { Resource } from '../model/finding';
import type { Fleet, Inventory, LaunchOption, Reference, Sizes, Tags } from '../model/inventory';
import { environmentResource, fleetResource, nodegroupResource } from '../model/resources';
import type { Source } from '../model/sources';
import { hashValue } from '../util/hash';

export const USER_SOURCES: Source[] = ['nodegroups', 'groups', 'fleets', 'spotFleets', 'computeEnvironments'];

export interface User {
  /** What its findings are filed under. For a group that AWS keeps, that is the resource that it is kept for. */
  resource: Resource;
  /** The record that it comes from. */
  source: Source;
  id: string;
  references: Reference[];
  launchOptions: LaunchOption[];
  sizes?: Sizes;
  /** A node group or compute environment launches from a copy, which is made again only when it is updated. */
  resolves: 'at each launch' | 'at its next update';
  tags: Tags;
  isBeingDeleted: boolean;
}

/** One user's reference to a template. */
export interface Use extends User {
  reference: Reference;
}

const isDeleting = (status: string | undefined): boolean => /^delet/i.test(status ?? '');

const fleetUsers = (fleets: Fleet[], source: Source): User[] =>
  fleets
    .filter(({ isMaintained }) => isMaintained)
    .map(({ id, tags, launchOptions, targetCapacity }) => ({
      resource: fleetResource(id),
      source,
      id,
      references: [...new Map(launchOptions.map(({ reference }) => [hashValue(reference), reference])).values()],
      launchOptions,
      resolves: 'at each launch',
      sizes: { desired: targetCapacity, max: targetCapacity },
      tags,
      isBeingDeleted: false,
    }));

/** `filedUnder` gives the resource for an Auto Scaling group's name. */
export const usersIn = (
  { nodegroups, groups, fleets, spotFleets, computeEnvironments }: Inventory,
  filedUnder: (group: string) => Resource,
): User[] => [
  ...nodegroups.map(
    (nodegroup): User => ({
      resource: nodegroupResource(nodegroup),
      source: 'nodegroups',
      id: nodegroup.name,
      references: nodegroup.template ? [nodegroup.template] : [],
      launchOptions: nodegroup.template ? [{ reference: nodegroup.template }] : [],
      sizes: nodegroup.sizes,
      resolves: 'at its next update',
      tags: nodegroup.tags,
      isBeingDeleted: isDeleting(nodegroup.status),
    }),
  ),
  ...computeEnvironments.map(
    (environment): User => ({
      resource: environmentResource(environment),
      source: 'computeEnvironments',
      id: environment.name,
      references: environment.references,
      launchOptions: environment.references.map((reference) => ({ reference })),
      resolves: 'at its next update',
      tags: environment.tags,
      isBeingDeleted: isDeleting(environment.status),
    }),
  ),
  ...fleetUsers(fleets, 'fleets'),
  ...fleetUsers(spotFleets, 'spotFleets'),
  ...groups.map(
    ({ name, references, launchOptions, sizes, tags, status }): User => ({
      resource: filedUnder(name),
      source: 'groups',
      id: name,
      references,
      launchOptions,
      sizes,
      resolves: 'at each launch',
      tags,
      isBeingDeleted: isDeleting(status),
    }),
  ),
];
