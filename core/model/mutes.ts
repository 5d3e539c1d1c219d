/** Which findings a mute matches. */
import { minBy } from 'es-toolkit';
import { groupBy } from '../util/collections';
import type { Finding, Resource, Target } from './finding';
import type { Tags } from './inventory';
import type { Mute } from './settings';

/** The part of a mute that says which findings it is for. Only one from `ltaudit mute` can name a finding by its id. */
export type Selector = Omit<Mute, 'reason' | 'until'> & { findingId?: string };

/**
 * `*` is any text, slashes included, and `?` is one character. All else stands for itself, since names may hold brackets.
 * Glob libraries compile to a regular expression, which `*a*a*a*a*a*a*b` keeps busy for hours. This only ever returns to
 * the last star.
 */
export const globMatcher =
  (pattern: string) =>
  (text: string): boolean => {
    let [inPattern, inText] = [0, 0];
    let star: { next: number; upTo: number } | undefined;
    while (inText < text.length) {
      if (pattern[inPattern] === '*') {
        inPattern += 1;
        if (inPattern === pattern.length) return true;
        star = { next: inPattern, upTo: inText };
      } else if (pattern[inPattern] === '?' || pattern[inPattern] === text[inText]) {
        inPattern += 1;
        inText += 1;
      } else if (star) {
        star.upTo += 1;
        [inPattern, inText] = [star.next, star.upTo];
      } else return false;
    }
    while (pattern[inPattern] === '*') inPattern += 1;
    return inPattern === pattern.length;
  };

type Identity = Pick<Finding, 'id' | 'rule' | 'resource' | keyof Target>;
type Applies = (finding: Identity, tags: Tags) => boolean;

export function resourceMatcher({ resource = '*', tag = {} }: Selector) {
  const isNamed = globMatcher(resource);
  const wanted = Object.entries(tag).map(([key, pattern]) => ({ key, matches: globMatcher(pattern) }));
  return ({ name, id }: Pick<Resource, 'name' | 'id'>, tags: Tags): boolean =>
    (isNamed(name) || isNamed(id)) &&
    wanted.every(({ key, matches }) => Object.hasOwn(tags, key) && matches(tags[key] ?? ''));
}

export const coversTarget = ({ account = '*', region = '*' }: Selector, target: Target): boolean =>
  globMatcher(account)(target.account) && globMatcher(region)(target.region);

export function findingMatcher(selector: Selector): Applies {
  const { findingId, rule = '*' } = selector;
  const [isRule, isResource] = [globMatcher(rule), resourceMatcher(selector)];
  return (finding, tags) =>
    (findingId ?? finding.id) === finding.id &&
    isRule(finding.rule) &&
    isResource(finding.resource, tags) &&
    coversTarget(selector, finding);
}

export const isInForce = ({ until }: Pick<Mute, 'until'>, now: number): boolean => !until || now < Date.parse(until);

/** The one name or id that a mute is for, unless it has a pattern. Thousands of such mutes are looked up, not tried in turn. */
export const exactResource = ({ resource = '*' }: Selector): string | undefined =>
  /[*?]/.test(resource) ? undefined : resource;

/** Gives the reason for which a finding is muted now, if it is. Of several mutes that match, the first counts. */
export function muter(mutes: readonly Mute[], now: number): (finding: Identity, tags: Tags) => string | undefined {
  const active = mutes
    .filter((mute) => isInForce(mute, now))
    .map((mute, index) => ({ ...mute, index, applies: findingMatcher(mute) }));
  const byResource = groupBy(active, exactResource);
  return (finding, tags) => {
    const matching = [undefined, finding.resource.name, finding.resource.id].flatMap(
      (key) => byResource.get(key)?.find(({ applies }) => applies(finding, tags)) ?? [],
    );
    return minBy(matching, ({ index }) => index)?.reason;
  };
}
