import type { Resource } from '../model/finding';
import type { Tags } from '../model/inventory';
import type { Context } from '../usage/context';
import { byText } from '../util/collections';

/** The value of the first owner tag. Of keys that differ only in case, the one that sorts first wins. */
function taggedOwner(tags: Tags, ownerTags: readonly string[]): string | undefined {
  const named = Object.entries(tags)
    .filter(([, value]) => value.trim() !== '')
    .sort(([a], [b]) => byText(a, b));
  return ownerTags
    .flatMap((wanted) => named.filter(([key]) => key.toLowerCase() === wanted.toLowerCase()))[0]?.[1]
    .trim();
}

/** The tags of what a resource is tied to: for a template its users, and for a user its templates. */
function relatedTags(resource: Resource, context: Context): Tags[] {
  if (resource.type === 'launch-template') {
    const template = context.template(resource);
    return template ? context.usesOf(template).flatMap((use) => [context.tags(use.resource), use.tags]) : [];
  }
  const users = context.usersUnder(resource);
  const templates = users.flatMap(({ references }) => context.templates(references));
  return [...templates, ...users].map(({ tags }) => tags);
}

/** The team that a resource belongs to: by its own tags, else by those of its template or of the groups that use it. */
export function findOwner(resource: Resource, context: Context): string | undefined {
  for (const tags of [context.tags(resource), ...relatedTags(resource, context)]) {
    const owner = taggedOwner(tags, context.settings.ownerTags);
    if (owner) return owner;
  }
  return undefined;
}
