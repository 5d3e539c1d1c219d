import { RULE_IDS } from '../model/finding';
import { REGION_CODE } from '../model/links';
import { globMatcher, type Selector } from '../model/mutes';
import type { Mute } from '../model/settings';

/** `*`, but also `?*` and the like, since no name is empty. */
const matchesAnything = (pattern = '*'): boolean => pattern.includes('*') && /^\**\??\**$/.test(pattern);

/** Whether it mutes every rule on every resource, everywhere. */
export const selectsEverything = ({ findingId, rule = '*', resource, account, region, tag = {} }: Selector): boolean =>
  !findingId &&
  RULE_IDS.every(globMatcher(rule)) &&
  [resource, account, region].every(matchesAnything) &&
  Object.keys(tag).length === 0;

/** Why a mute is probably not what was meant, as far as its own text shows. */
export function suspicion(mute: Mute): string | undefined {
  if (selectsEverything(mute))
    return 'selects every finding, so nothing alerts. Narrow it by rule, resource, account, region or tag.';
  const { resource, account, region } = mute;
  if (account && !/^\d{12}$|^(?=.*[*?])[\d*?]+$/.test(account))
    return `matches nothing: account "${account}" is not a 12-digit id.`;
  if (region && !REGION_CODE.test(region) && !/^(?=.*[*?])[a-z\d*?-]+$/.test(region))
    return `matches nothing: region "${region}" is not a code such as us-east-1.`;
  if (resource && resource !== resource.trim())
    return `probably matches nothing: resource "${resource}" starts or ends with a space.`;
  if (resource?.startsWith('arn:')) return 'matches nothing: resource takes a name or id, and this is an ARN.';
  return undefined;
}

/** Warnings about the config's mutes that need no look at an account. */
export const suspectMutes = (mutes: readonly Mute[]): string[] =>
  mutes.flatMap((mute, index) => {
    const problem = suspicion(mute);
    return problem ? [`mute[${index}] ${problem}`] : [];
  });
