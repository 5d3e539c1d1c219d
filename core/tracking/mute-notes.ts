import type { Resource, Target } from '../model/finding';
import type { Tags } from '../model/inventory';
import { coversTarget, exactResource, globMatcher, isInForce, resourceMatcher } from '../model/mutes';
import type { Mute } from '../model/settings';
import { groupBy } from '../util/collections';
import { formatNumber } from '../util/text';
import { suspicion } from './mutes';

/** Anything that a finding can be about. */
export interface Mutable extends Pick<Resource, 'id' | 'name'> {
  tags?: Tags;
}

const MOST_NOTES = 5;

/** A name that the pattern would match but for letter case, spaces around it, or a node group's cluster. */
export function nearMiss(pattern: string, resources: readonly Mutable[]): string {
  const matches = globMatcher(pattern.trim().toLowerCase());
  const near = resources.find(({ name }) =>
    [name, name.replace(/^[^/]*\//, '')].some((text) => matches(text.toLowerCase())),
  );
  return near ? ` Did you mean "${near.name}"?` : '';
}

function describe({ resource, tag }: Mute, resources: readonly Mutable[]): string {
  const wanted = [
    resource && `resource "${resource}"`,
    ...Object.entries(tag ?? {}).map(([key, value]) => `tag ${key}="${value}"`),
  ];
  const hint = resource && !tag ? nearMiss(resource, resources) : '';
  return `(${wanted.filter(Boolean).join(', ')}) matches nothing that was read.${hint}`;
}

/**
 * Notes on the config's mutes that select everything, or none of these resources. A mute of a healthy resource is fine.
 * Stored mutes are passed over, since `ltaudit mute` says what they match.
 */
export function muteNotes(
  mutes: readonly Mute[],
  resources: readonly Mutable[],
  target: Target,
  now: number,
): string[] {
  const all = [...resources, { id: target.region, name: target.region }];
  const byName = groupBy(all, ({ name }) => name);
  const byId = groupBy(all, ({ id }) => id);
  const doubted = mutes.flatMap((mute, index) => {
    if ('mutedBy' in mute || !isInForce(mute, now)) return [];
    const matches = resourceMatcher(mute);
    const exact = exactResource(mute);
    const candidates = exact === undefined ? all : [...(byName.get(exact) ?? []), ...(byId.get(exact) ?? [])];
    const isIdle = coversTarget(mute, target) && !candidates.some((resource) => matches(resource, resource.tags ?? {}));
    return isIdle || suspicion(mute) ? [{ mute, index, isIdle }] : [];
  });
  // One that selects everything must not be crowded out by a long list of idle ones.
  doubted.sort((a, b) => Number(a.isIdle) - Number(b.isIdle));
  const notes = doubted
    .slice(0, MOST_NOTES)
    .map(({ mute, index, isIdle }) => `mute[${index}] ${isIdle ? describe(mute, all) : suspicion(mute)}`);
  const rest = doubted.length - notes.length;
  return rest > 0 ? [...notes, `mute[…]: The same goes for ${formatNumber(rest)} more.`] : notes;
}
