import picomatch from 'picomatch';
import type { Tags } from '../inventory';
import type { Mute } from '../settings';
import type { Finding } from './finding';

/** Names are not paths: `*` crosses a slash, and the brackets that names may hold stand for themselves. */
export function globMatcher(pattern: string): (text: string) => boolean {
  const flat = (text: string) => text.replaceAll('/', '\u2215');
  const matches = picomatch(flat(pattern).replace(/[()[\]|+@!"^$\\]/g, '\\$&') || '\0', {
    dot: true,
    nonegate: true,
    windows: false,
  });
  return (text) => text === pattern || pattern === '*' || matches(flat(text));
}

type Applies = (finding: Finding, tags: Tags) => boolean;

function compile({ rule, resource, account, region, tag = {} }: Mute): Applies {
  const [isRule, isResource, isAccount, isRegion] = [rule, resource, account, region].map((pattern = '*') =>
    globMatcher(pattern),
  );
  const wanted = Object.entries(tag).map(([key, pattern]) => ({ key, matches: globMatcher(pattern) }));
  return (finding, tags) =>
    Boolean(
      isRule?.(finding.rule) &&
        isAccount?.(finding.account) &&
        isRegion?.(finding.region) &&
        (isResource?.(finding.resource.name) || isResource?.(finding.resource.id)),
    ) && wanted.every(({ key, matches }) => Object.hasOwn(tags, key) && matches(tags[key] ?? ''));
}

/** Gives the reason for which a finding is muted now, if it is. */
export function muter(mutes: readonly Mute[], now: number): (finding: Finding, tags: Tags) => string | undefined {
  const active = mutes
    .filter(({ until }) => !until || now < Date.parse(until))
    .map((mute) => ({ ...mute, applies: compile(mute) }));
  return (finding, tags) => active.find(({ applies }) => applies(finding, tags))?.reason;
}
