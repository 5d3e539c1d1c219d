import { uniq } from 'es-toolkit';
import type { Content, UserData } from '../model/version';
import { maskDeep, maskSecrets } from '../secrets/mask';
import { canonical } from './canonical';
import { type Difference, diff } from './diff';
import { hashFreeText } from './free-text';

export type Verdict = 'identical' | 'equivalent' | 'changed';

/** Equal for user data that every reader takes alike. Where its packing is not known, only the same text is that. */
export const userDataHash = (userData: UserData | undefined): string =>
  userData ? `${userData.hash}${userData.packed ?? userData.exact}` : '';

/** Equal exactly for launch data that gives the same machine. `forEks`: a node group names the template. */
export const machineHash = ({ launch, userData }: Content, forEks: boolean): string =>
  ((forEks && launch.eksHash) || launch.hash) + userDataHash(userData);

/** They differ at most in whether the user data is packed, and a snapshot from ltaudit 0.1.0 does not say that. */
export function cannotBeCompared(before: Content, after: Content): boolean {
  const [old, fresh] = [before.userData, after.userData];
  if (!old || !fresh || (old.packed !== undefined && fresh.packed !== undefined)) return false;
  return before.launch.hash === after.launch.hash && old.hash === fresh.hash && old.exact !== fresh.exact;
}

/** A value that is not known may be anything, so it is a change. */
export function compareContent(before: Content, after: Content, forEks: boolean): Verdict {
  if (before.unknown?.length || after.unknown?.length) return 'changed';
  if (before.launch.exact === after.launch.exact && before.userData?.exact === after.userData?.exact)
    return 'identical';
  return machineHash(before, forEks) === machineHash(after, forEks) ? 'equivalent' : 'changed';
}

/** Masking comes after comparing, so that one credential replacing another still shows as a difference. */
function masked({ field, before, after }: Difference): Difference {
  const tagKey = /\.Tags\[(.*)\]\.Value$/s.exec(field)?.[1];
  return { field: maskSecrets(field), before: maskDeep(before, tagKey), after: maskDeep(after, tagKey) };
}

/**
 * What really changed or, between equivalent versions, what is only spelled differently. User data and unknown fields
 * get no values, and credentials are masked.
 */
export function differences(before: Content, after: Content, forEks: boolean): Difference[] {
  const isChange = compareContent(before, after, forEks) === 'changed';
  const bothHaveText = before.launch.hasText && after.launch.hasText;
  const form = ({ launch }: Content) => {
    const data = launch.hasText && !bothHaveText ? hashFreeText(launch.data) : launch.data;
    return isChange ? canonical(data, forEks) : data;
  };
  const userData = (content: Content) => (isChange ? userDataHash(content.userData) : content.userData?.exact);
  const unknown = uniq([...(before.unknown ?? []), ...(after.unknown ?? [])]);
  const known = [
    ...(before.launch.exact === after.launch.exact ? [] : diff(form(before), form(after)).map(masked)),
    ...(userData(before) === userData(after) ? [] : [{ field: 'UserData' }]),
  ];
  return [...known.filter(({ field }) => !unknown.includes(field)), ...unknown.map((field) => ({ field }))];
}
