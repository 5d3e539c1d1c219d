/** The versions of a template that something needs now. */
import type { Resource } from '../model/finding';
import { isUnderway, type Template } from '../model/inventory';
import { lacksSome } from '../model/read';
import { groupBy } from '../util/collections';
import { MINUTE } from '../util/time';
import type { Context, VersionName } from './context';
import { askedByUpdate, versionNames } from './groups';
import { USER_KINDS } from './user-kinds';

export interface RunningVersion {
  version: number;
  instances: number;
  by: Resource;
}

/** What each group's instances were launched from. The group itself may have moved on, even to another template. */
export const instancesByVersion = (template: Template, context: Context): RunningVersion[] =>
  context.inventory.groups.flatMap(({ name, instances = [] }) => {
    const references = instances.flatMap(({ reference }) => reference ?? []);
    const numbers = versionNames(template, references, context).flatMap(
      (named) => context.numberOf(template, named) ?? [],
    );
    const by = context.groupOrOwner(name);
    return [...groupBy(numbers, Number)].map(([version, { length }]) => ({ version, instances: length, by }));
  });

/**
 * The versions that updates and refreshes are moving a group to, started or not. The group does not name them yet.
 * One that has just ended counts too, since the group may have been read just before it ended.
 */
function rollTargets(context: Context): VersionName[] {
  const { nodegroups, groups } = context.inventory;
  return [
    ...nodegroups.flatMap((nodegroup) =>
      nodegroup.updates
        .filter(
          (update) => isUnderway(update) || (nodegroup.status === 'UPDATING' && update === nodegroup.updates.at(-1)),
        )
        .flatMap((update) => askedByUpdate(update, nodegroup, context) ?? []),
    ),
    ...groups
      .flatMap(({ refreshes }) => refreshes)
      .filter((refresh) => isUnderway(refresh) || (refresh.endedAt ?? 0) >= context.now - MINUTE)
      .flatMap(({ desired }) => desired?.references ?? []),
  ];
}

/** The default, the latest, and every version that a user names, is being rolled to or has instances of. */
export function neededVersions(template: Template, context: Context): Set<number | undefined> {
  const unjudged = Object.values(USER_KINDS)
    .flatMap(({ alsoNeeded }) => alsoNeeded?.(context.inventory) ?? [])
    // An instance whose template is not known may be of this one.
    .filter((reference) => !(reference.id ?? reference.name) || context.template(reference) === template);
  const named = [...context.usesOf(template).map(({ reference }) => reference), ...unjudged];
  const names = [...named.map(({ version }) => version), ...versionNames(template, rollTargets(context), context)];
  return new Set([
    ...['$Default', '$Latest', ...names].map((version) => context.numberOf(template, version)),
    ...instancesByVersion(template, context).map(({ version }) => version),
    // A loop may write more versions between the read of the template and the read of its versions.
    template.latestVersion,
    template.versions.at(-1)?.number,
  ]);
}

/** The node groups that are moving to a version of this template, where it is not known which. */
export const updatingToUnknown = (template: Template, context: Context): string[] =>
  context.inventory.nodegroups
    .filter(({ status, read }) => status === 'UPDATING' && lacksSome(read))
    .filter(({ template: named }) => named && context.template(named) === template)
    .map(({ name }) => name);
