/** The version that a failure concerns, and the one that the resource had before. */

import { maxBy } from 'es-toolkit';
import { machineHash } from '../launch/compare';
import type { Resource } from '../model/finding';
import type { Version } from '../model/version';
import type { Context, TemplateVersion } from '../usage/context';
import { type Asked, askedByUpdate } from '../usage/groups';
import { runningVersions } from '../usage/lag';
import { groupStates } from './group-states';
import type { Dated } from './loops';
import { datedRefreshes } from './refreshes';
import { isRolling, versionAt } from './rolls';

export interface VersionMove extends TemplateVersion {
  previous: TemplateVersion;
  /** When the resource moved or asked to. Where nothing shows that, the earliest time at which it can have. */
  at: number;
  /** The resource still names the previous version, because the request was refused or rolled back. */
  wasOnlyAsked: boolean;
}

/** What the resource names now. Of several templates, the one that was edited last is the likeliest to matter. */
function currentVersion(resource: Resource, context: Context): TemplateVersion | undefined {
  const named = context.versions(context.referencesOf(resource), (template, name) =>
    context.resolveSurely(template, name),
  );
  return maxBy(named, ({ version }) => version.at);
}

export function triedVersion(
  resource: Resource,
  asked: Asked | undefined,
  context: Context,
): TemplateVersion | undefined {
  const current = currentVersion(resource, context);
  if (!asked) return current;
  const template = (asked.id ?? asked.name) ? context.template(asked) : current?.template;
  const version = template && versionAt(template, asked.version, asked.at, asked.version, context);
  return template && version && { template, version };
}

export const isSameMachine = (a: TemplateVersion, b: TemplateVersion): boolean =>
  machineHash(a.version, false) === machineHash(b.version, false);

/** What calls, refreshes, updates and earlier scans show the resource to have named, oldest first. */
function namedOverTime(resource: Resource, context: Context): (TemplateVersion & Dated)[] {
  const nodegroup = context.nodegroupOf(resource);
  const group = context.groupOf(resource);
  const updates = nodegroup?.updates
    .filter(isRolling)
    .flatMap((update) => askedByUpdate(update, nodegroup, context) ?? []);
  const states = group ? groupStates(group, datedRefreshes(group, context).filter(isRolling), context) : [];
  const asked = updates ?? states.flatMap(({ at, references = [] }) => references.map((named) => ({ ...named, at })));
  return asked
    .filter(({ version }) => version !== '$Default')
    .flatMap((named) => {
      const tried = triedVersion(resource, named, context);
      return tried ? [{ ...tried, at: Math.max(named.at, tried.version.at) }] : [];
    })
    .sort((a, b) => a.at - b.at);
}

/** The first of the no-ops that end in this version, and the stored version before that. */
function lastEdit({ template, version }: TemplateVersion): { edit: Version; before?: Version } {
  const older = template.versions.filter(({ number }) => number <= version.number);
  const index = older.findLastIndex((other) => machineHash(other, false) !== machineHash(version, false));
  return { edit: older[index + 1] ?? version, before: older[index] };
}

/** How the resource came to this version. Undefined when it has had no other, as far as was read. */
export function findMove(
  resource: Resource,
  tried: TemplateVersion,
  asked: Asked | undefined,
  context: Context,
): VersionMove | undefined {
  const current = currentVersion(resource, context);
  if (!current) return undefined;
  if (asked && !isSameMachine(current, tried) && current.version.at <= asked.at)
    return { ...tried, previous: current, at: asked.at, wasOnlyAsked: true };

  const { edit, before } = lastEdit(tried);
  const group = context.groupOf(resource);
  const references = context.referencesOf(resource);
  // Overrides launch other templates beside this one, and those are not what it replaced.
  const isBeside = ({ template }: TemplateVersion) =>
    template !== tried.template && context.templates(references).includes(template);
  const named = namedOverTime(resource, context).filter((other) => !isBeside(other));
  const lastOther = named.findLastIndex((other) => !isSameMachine(other, tried));
  const running = (group ? runningVersions(group, context) : []).filter(
    (other) => !isBeside(other) && !isSameMachine(other, tried),
  );
  const createdAt = context.recordOf(resource)?.createdAt ?? Number.POSITIVE_INFINITY;
  const followsAlias = group && references.some(({ version }) => version.startsWith('$'));
  const previous =
    (followsAlias ? undefined : named[lastOther]) ??
    maxBy(running, ({ version }) => version.at) ??
    (before && createdAt < edit.at ? { template: tried.template, version: before } : undefined);
  if (!previous) return undefined;

  const defaultMovedAt = references.some(({ version }) => version === '$Default')
    ? context.succeeded(tried.template.id, 'ModifyLaunchTemplate').at(-1)?.at
    : undefined;
  // Scans that only ever saw this version do not show when it came.
  const namedAt = followsAlias || (lastOther < 0 && group?.setups?.length) ? undefined : named[lastOther + 1]?.at;
  return { ...tried, previous, at: Math.max(edit.at, namedAt ?? defaultMovedAt ?? 0), wasOnlyAsked: false };
}
