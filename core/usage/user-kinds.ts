/**
 * The kinds of user: everything that names a version of a launch template. The rules, `prune` and their messages follow
 * this table, and never list the kinds themselves. Each kind has the name of the source that it is read from.
 */
import { uniqBy } from 'es-toolkit';
import type { Resource } from '../model/finding';
import type { Fleet, Inventory, LaunchOption, Reference, Sizes, Tags, Template } from '../model/inventory';
import * as resources from '../model/resources';
import type { Source } from '../model/sources';
import { hashValue } from '../util/hash';

/** What a kind gives for each of its users. */
export interface UserRecord {
  resource: Resource;
  references: Reference[];
  launchOptions: LaunchOption[];
  sizes?: Sizes;
  tags: Tags;
  status?: string;
}

/** An AWS service that launches from its own copy of the template, through Auto Scaling groups that it manages. */
export interface Manager {
  service: string;
  /** What messages call the user that a copy belongs to, and the key that names it in a finding's evidence. */
  noun: string;
  evidenceKey: string;
  /** How to give such a user a template that can be edited. */
  useOwnTemplate: string;
  isCopy(template: Template): boolean;
  /** The name of the user that a copy belongs to, where the copy itself says so. */
  ownerOfCopy?(template: Template): string | undefined;
  /** Pairs of an Auto Scaling group's name and the name of the user that it belongs to. A later pair wins. */
  groups(inventory: Inventory): [group: string, owner: string][];
}

interface UserKind {
  /** What messages call them. */
  plural: string;
  /** The users that rules judge, with their type of resource. Absent where a scan does not read the kind. */
  judged?: { type: Resource['type']; users(inventory: Inventory): UserRecord[] };
  /** Versions that are needed by users which rules do not judge. `prune` keeps these too. */
  alsoNeeded?(inventory: Inventory): Pick<Reference, 'id' | 'name' | 'version'>[];
  /** The source of the operations that can move one of them to any template, before its own record shows that. */
  moves?: Source;
  manager?: Manager;
}

const maintainedFleets = (fleets: Fleet[]): UserRecord[] =>
  fleets
    .filter(({ isMaintained }) => isMaintained)
    .map(({ id, tags, launchOptions, targetCapacity }) => ({
      resource: resources.fleetResource(id),
      references: uniqBy(
        launchOptions.map(({ reference }) => reference),
        (reference) => hashValue(reference),
      ),
      launchOptions,
      sizes: { desired: targetCapacity, max: targetCapacity },
      tags,
    }));

/** A `request` fleet replaces nothing, but may still be launching what it asked for. */
const namedByOpenFleets = (fleets: Fleet[]): Reference[] =>
  fleets.flatMap(({ isOpen, launchOptions }) => (isOpen ? launchOptions.map(({ reference }) => reference) : []));

const KINDS = {
  nodegroups: {
    plural: 'node groups',
    judged: {
      type: 'nodegroup',
      users: ({ nodegroups }) =>
        nodegroups.map((nodegroup) => {
          const { template: reference, sizes, tags, status } = nodegroup;
          const [references, launchOptions] = reference ? [[reference], [{ reference }]] : [[], []];
          return { resource: resources.nodegroupResource(nodegroup), references, launchOptions, sizes, tags, status };
        }),
    },
    manager: {
      service: 'EKS',
      noun: 'node group',
      evidenceKey: 'nodegroup',
      // A node group cannot be given a template after it was created.
      useOwnTemplate: 'replace the node group with one that has a template of yours.',
      isCopy: resources.isEksCopy,
      ownerOfCopy: ({ tags }) => resources.taggedNodegroup(tags),
      groups: ({ groups, nodegroups }) => [
        ...groups
          .filter(resources.isEksGroup)
          .map(({ name, tags }): [string, string] => [name, resources.taggedNodegroup(tags) ?? name]),
        ...nodegroups.flatMap(({ name, groups: own }) => own.map((group): [string, string] => [group, name])),
      ],
    },
  },
  computeEnvironments: {
    plural: 'Batch compute environments',
    judged: {
      type: 'compute-environment',
      users: ({ computeEnvironments }) =>
        computeEnvironments.map((environment) => {
          const { references, tags, status } = environment;
          const launchOptions = references.map((reference) => ({ reference }));
          return { resource: resources.environmentResource(environment), references, launchOptions, tags, status };
        }),
    },
    manager: {
      service: 'Batch',
      noun: 'compute environment',
      evidenceKey: 'computeEnvironment',
      useOwnTemplate: 'update the environment to use a launch template of yours.',
      isCopy: resources.isBatchCopy,
      groups: ({ groups }) =>
        groups.flatMap((group): [string, string][] => {
          const owner = resources.batchEnvironmentName(group);
          return owner ? [[group.name, owner]] : [];
        }),
    },
  },
  fleets: {
    plural: 'EC2 fleets',
    judged: { type: 'fleet', users: ({ fleets }) => maintainedFleets(fleets) },
    alsoNeeded: ({ fleets }) => namedByOpenFleets(fleets),
  },
  spotFleets: {
    plural: 'Spot fleets',
    judged: { type: 'fleet', users: ({ spotFleets }) => maintainedFleets(spotFleets) },
    alsoNeeded: ({ spotFleets }) => namedByOpenFleets(spotFleets),
  },
  // These come after the kinds that manage groups, so that a managed group is listed after the user it belongs to.
  groups: {
    plural: 'Auto Scaling groups',
    judged: {
      type: 'auto-scaling-group',
      users: ({ groups }) =>
        groups.map((group) => {
          const { references, launchOptions, sizes, tags, status } = group;
          return { resource: resources.groupResource(group), references, launchOptions, sizes, tags, status };
        }),
    },
    moves: 'refreshes',
  },
  instances: {
    plural: 'lone instances',
    alsoNeeded: ({ instances }) =>
      instances.flatMap(({ templateId: id, version }) => (version ? [{ id, version }] : [])),
  },
} satisfies Partial<Record<Source, UserKind>>;

export type UserKindName = keyof typeof KINDS;

export const USER_KINDS: Record<UserKindName, UserKind> = KINDS;

export const USER_KIND_NAMES = Object.keys(KINDS) as UserKindName[];

/** The kinds that a service manages, with the type of resource that their copies and groups belong to. */
export const MANAGERS = Object.values(USER_KINDS).flatMap(({ manager, judged }) =>
  manager && judged ? [{ ...manager, type: judged.type }] : [],
);

export const managerOf = ({ type }: Pick<Resource, 'type'>): Manager | undefined =>
  MANAGERS.find((manager) => manager.type === type);
