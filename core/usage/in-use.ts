import { uniq } from 'es-toolkit';
import type { Template } from '../model/inventory';
import type { Version } from '../model/version';
import { groupBy, isSome } from '../util/collections';
import type { Context } from './context';
import { USER_SOURCES } from './users';

export interface VersionInUse {
  version: Version;
  /** The names of the users that resolve to it. None when it is the default of a template that has no user. */
  users: string[];
}

/** A template's versions that a user resolves to, or else its default. Oldest first. */
export function versionsInUse(template: Template, context: Context): VersionInUse[] {
  const uses = context.usesOf(template);
  if (!isSome(uses)) {
    // A group that could not be read may name another version.
    const version = context.failedToRead(...USER_SOURCES) ? undefined : context.resolve(template, '$Default');
    return version ? [{ version, users: [] }] : [];
  }
  const byVersion = groupBy(uses, ({ reference }) => context.resolve(template, reference.version));
  return [...byVersion]
    .flatMap(([version, users]) =>
      version ? [{ version, users: uniq(users.map(({ resource }) => resource.name)) }] : [],
    )
    .sort((a, b) => a.version.number - b.version.number);
}

/** The users' templates, and AWS's copy where it is all that a node group or compute environment has. */
export function securedTemplates(context: Context): Template[] {
  const standIns = context.inventory.templates.filter((template) => {
    const owner = context.keptFor(template);
    const own = owner && context.usersUnder(owner).find(({ resolves }) => resolves === 'at its next update');
    return own?.references.every((reference) => context.template(reference) === template);
  });
  return [...context.ownTemplates, ...standIns];
}

/** The version that brought in a trait of this one: the oldest from which on all stored versions have it. */
export function introducedBy(
  { versions }: Template,
  version: Version,
  hasTrait: (version: Version) => boolean,
): Version {
  const lastWithout = versions.findLastIndex((other) => other.number < version.number && !hasTrait(other));
  return versions[lastWithout + 1] ?? version;
}
