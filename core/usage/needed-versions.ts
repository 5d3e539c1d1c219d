/** The versions of a template that something still needs, and what could need one without having been read. */

import { uniq } from 'es-toolkit';
import type { Resource } from '../model/finding';
import { isUnderway, type Template } from '../model/inventory';
import { hasFailed, lacksSome, type Read } from '../model/read';
import { SOURCES, type Source } from '../model/sources';
import { groupBy } from '../util/collections';
import { list } from '../util/text';
import { MINUTE } from '../util/time';
import type { Context } from './context';
import { updatedTemplate } from './groups';
import { USER_SOURCES } from './users';

export interface RunningVersion {
  version: number;
  instances: number;
  by: Resource;
}

/** What each group's instances were launched from. The group itself may have moved on, even to another template. */
export const runningVersions = (template: Template, context: Context): RunningVersion[] =>
  context.inventory.groups.flatMap(({ name, instances = [] }) => {
    const numbers = instances.flatMap(({ reference }) =>
      reference && context.template(reference) === template
        ? (context.numberOf(template, reference.version) ?? [])
        : [],
    );
    const by = context.groupOrOwner(name);
    return [...groupBy(numbers, Number)].map(([version, { length }]) => ({ version, instances: length, by }));
  });

/**
 * The versions that updates and refreshes are moving a group to, started or not. The group does not name them yet,
 * and nor does what was read of it just before one ended.
 */
function rollTargets(template: Template, context: Context): string[] {
  const { nodegroups, groups } = context.inventory;
  return [
    ...nodegroups.flatMap((nodegroup) =>
      nodegroup.updates
        .filter(
          (update) => isUnderway(update) || (nodegroup.status === 'UPDATING' && update === nodegroup.updates.at(-1)),
        )
        .filter((update) => updatedTemplate(update, nodegroup, context) === template)
        .flatMap(({ params }) => params.LaunchTemplateVersion ?? []),
    ),
    ...groups
      .flatMap(({ refreshes }) => refreshes)
      .filter((refresh) => isUnderway(refresh) || (refresh.endedAt ?? 0) >= context.now - MINUTE)
      .flatMap(({ desired }) => desired?.references ?? [])
      .filter((reference) => context.template(reference) === template)
      .map(({ version }) => version),
  ];
}

/** The default, the latest, and every version that a user names, is being rolled to or has instances of. */
export function neededVersions(template: Template, context: Context): Set<number | undefined> {
  const named = context.usesOf(template).map(({ reference }) => reference.version);
  return new Set([
    ...['$Default', '$Latest', ...named, ...rollTargets(template, context)].map((version) =>
      context.numberOf(template, version),
    ),
    ...runningVersions(template, context).map(({ version }) => version),
    // A loop may write on between the reads of a template and of its versions.
    template.latestVersion,
    template.versions.at(-1)?.number,
  ]);
}

function whyUnread(read: Read): string | undefined {
  if (read.extent === 'whole') return undefined;
  if (hasFailed(read)) return 'could not be read';
  if (read.why === 'left out') return 'left out by skipSources';
  return read.why === 'not given' ? 'not in the saved input' : 'saved without CapturedAt, so perhaps filtered';
}

/** "EC2 fleets and Spot fleets (could not be read)", for each reason that some of these were not read whole. */
function describeUnread(sources: Source[], context: Context): string[] {
  return [...groupBy(sources, (source) => whyUnread(context.read(source)))].flatMap(([why, alike]) =>
    why ? `${list(alike.map((source) => SOURCES[source].noun))} (${why})` : [],
  );
}

/** A refresh counts as a user, since it can bring any group to a template. */
export const unreadUsers = (context: Context): string[] =>
  describeUnread(context.ownGroups.length > 0 ? [...USER_SOURCES, 'refreshes'] : USER_SOURCES, context);

/** What is unknown about the groups that were read and that name this template. */
export function unreadOfGroups(template: Template, context: Context): string[] {
  const names = uniq(context.usesOf(template).flatMap(({ source, id }) => (source === 'groups' ? id : [])));
  const unlisted = names.filter((name) => !context.group(name)?.instances);
  return unlisted.length > 0 ? [`the instances of ${list(unlisted)}`] : [];
}

/** The node groups that are moving to a version of this template, with nothing read that tells which. */
export const updatingToUnknown = (template: Template, context: Context): string[] =>
  context.inventory.nodegroups
    .filter(({ status, read }) => status === 'UPDATING' && lacksSome(read))
    .filter(({ template: named }) => named && context.template(named) === template)
    .map(({ name }) => name);
