/** Versions that were tried, and that someone then went back from. */

import { memoize } from 'es-toolkit';
import { machineHash } from '../launch/compare';
import { type Group, isUnderway, type Reference, type Refresh, type Template } from '../model/inventory';
import type { Version } from '../model/version';
import type { Context, VersionName } from '../usage/context';
import { askedByUpdate, versionNames } from '../usage/groups';
import type { Use } from '../usage/users';

export interface Rollback {
  /** The version that was given up. */
  version: Version;
  /** The user that went back from it. Absent when it was the template's default that was set back. */
  user?: string;
}

/** Whatever a group runs, or was seen or asked to launch. */
const triedByGroup = (group: Group, context: Context): Reference[] => [
  ...(group.instances ?? []).flatMap(({ reference }) => reference ?? []),
  ...(group.setups ?? []).flatMap(({ launches, runs }) => [...launches, ...runs]),
  ...group.refreshes.flatMap(({ desired }) => desired?.references ?? []),
  ...context.succeeded(group.name, 'UpdateAutoScalingGroup').flatMap(({ sets }) => sets?.references ?? []),
];

/** During a roll a user runs a newer version than it names, which is no step back. */
function versionsTried({ source, id }: Use, context: Context): VersionName[] {
  const nodegroup = source === 'nodegroups' && context.nodegroup(id);
  if (nodegroup && !nodegroup.updates.some(isUnderway))
    return nodegroup.updates.flatMap((update) => askedByUpdate(update, nodegroup, context) ?? []);
  const group = source === 'groups' && context.group(id);
  const rollsForward = (refresh: Refresh) => isUnderway(refresh) && !refresh.status.startsWith('Rollback');
  return group && !group.refreshes.some(rollsForward) ? triedByGroup(group, context) : [];
}

function* rollbacks(template: Template, context: Context): Generator<Rollback> {
  // All that this call can do is set the default, so its caller chose the default over every newer version of the time.
  const chosenAt = context.succeeded(template.id, 'ModifyLaunchTemplate').at(-1)?.at ?? 0;
  const { defaultVersion = Number.POSITIVE_INFINITY } = template;
  for (const version of template.versions)
    if (version.number > defaultVersion && version.at < chosenAt) yield { version };

  const uses = context.usesOf(template);
  for (const use of uses) {
    const named = uses.filter(({ id }) => id === use.id).map(({ reference }) => reference.version);
    const newest = Math.max(...named.map((name) => context.numberOf(template, name) ?? Number.POSITIVE_INFINITY));
    for (const tried of new Set(versionNames(template, versionsTried(use, context), context))) {
      const version = Number(tried) > newest && context.resolve(template, tried);
      if (version) yield { version, user: use.resource.name };
    }
  }
}

const rollbackFinder = (context: Context) => memoize((template: Template) => [...rollbacks(template, context)]);

/** A step back from this version, or from another that launches the same machine. */
export function findRollback(version: Version, template: Template, context: Context): Rollback | undefined {
  const all = context.shared(rollbackFinder)(template);
  return all.findLast((rollback) => machineHash(rollback.version, false) === machineHash(version, false));
}
