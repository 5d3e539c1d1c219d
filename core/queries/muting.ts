/** Which mutes `ltaudit mute` adds and `ltaudit unmute` removes, and when they refuse. */
import { uniq } from 'es-toolkit';
import { type Finding, type Target, worstFirst } from '../model/finding';
import { findingMatcher, isInForce, type Selector } from '../model/mutes';
import { nearMiss } from '../tracking/mute-notes';
import { MOST_MUTES, muteId, type StoredMute, type StoredMutes } from '../tracking/stored-mutes';
import { UserError } from '../util/errors';
import { formatNumber, list, toSafeLine } from '../util/text';
import { iso } from '../util/time';

/** What a deployment's table holds, with the account and region of that deployment. */
export interface MuteState extends StoredMutes, Target {
  now: number;
  /** The regions that the deployment audits. Empty when that is not known. */
  regions: string[];
  open: Finding[];
  resolved: Finding[];
}

export interface MuteRequest {
  /** Findings by id, or else a selector. */
  ids: string[];
  selector?: Selector;
  reason: string;
  until?: number;
  mutedBy: string;
}

export function describeSelector({ findingId, rule = 'any rule', resource, account, region }: Selector): string {
  const place = [account, region].filter(Boolean).join(' ');
  return toSafeLine(findingId ?? `${rule} on ${resource ? `"${resource}"` : 'any resource'}${place && ` in ${place}`}`);
}

export const nameMutes = (mutes: StoredMute[]): string =>
  list(mutes.map((mute) => `${mute.id} (${describeSelector(mute)})`));

export function matchedBy(selector: Selector, { open }: MuteState): Finding[] {
  const matches = findingMatcher(selector);
  return open.filter((finding) => matches(finding, {})).sort(worstFirst);
}

/** With a stack in each region, a mute in the wrong one's table would never apply. */
function checkRegion(region: string, state: MuteState): void {
  if (state.regions.length > 0 && !state.regions.includes(region))
    throw new UserError(
      `The deployment in ${state.region} does not audit ${region}. Pass the --region of the one that does.`,
    );
}

function checkId(id: string, state: MuteState): void {
  if ([...state.open, ...state.resolved].some((finding) => finding.id === id)) return;
  const [, account, region] = id.match(/^(\d{12})\/([^/]+)\//) ?? [];
  if (!region) throw new UserError(`"${id}" is not the id of a finding. For a name, pass --resource.`);
  if (account !== state.account)
    throw new UserError(
      `That finding is in ${account}, but these credentials are for ${state.account}. Pass --profile or --role-arn.`,
    );
  checkRegion(region, state);
  throw new UserError(`There is no finding with the id ${id}. \`ltaudit findings --format json\` lists the ids.`);
}

export function mutesToAdd({ ids, selector, reason, until, mutedBy }: MuteRequest, state: MuteState): StoredMute[] {
  for (const id of ids) checkId(id, state);
  if (selector?.region) checkRegion(selector.region, state);
  const details = { reason: reason.trim(), until: until ? iso(until) : undefined, mutedBy, mutedAt: iso(state.now) };
  const selectors = selector ? [selector] : uniq(ids).map((findingId) => ({ findingId }));
  const added = selectors.map((selected): StoredMute => ({ id: muteId(selected), ...selected, ...details }));
  if (uniq([...state.mutes, ...added].map(({ id }) => id)).length > MOST_MUTES)
    throw new UserError(`A table holds at most ${formatNumber(MOST_MUTES)} mutes. Unmute some, or use patterns.`);
  return added;
}

export function unmatchedWarning(selector: Selector, state: MuteState): string | undefined {
  if (matchedBy(selector, state).length > 0) return undefined;
  const { resource } = selector;
  const resources = state.open.map((finding) => finding.resource);
  const hint = resource && matchedBy({ resource }, state).length === 0 ? nearMiss(resource, resources) : '';
  return `This mute matches no open finding. It is stored, and applies to any that match later.${hint}`;
}

/** The stored mutes that apply to the open finding with this id. */
export function mutesOn(findingId: string, { open, mutes, now }: MuteState): StoredMute[] {
  const finding = open.find(({ id }) => id === findingId);
  return finding ? mutes.filter((mute) => isInForce(mute, now) && findingMatcher(mute)(finding, {})) : [];
}

/** `id` is that of a mute, or of a finding that was muted by its id. Gives the mute's id. */
function storedId(id: string, state: MuteState): string {
  const candidates = [id, muteId({ findingId: id })];
  const stored = [...state.mutes, ...state.refused].find((mute) => candidates.includes(mute.id));
  if (stored) return stored.id;
  const wider = mutesOn(id, state);
  throw new UserError(
    wider.length > 0
      ? `That finding has no mute of its own. It is muted by ${nameMutes(wider)}, which you can unmute by that id.`
      : 'No such mute is stored. `ltaudit mute --list` shows the stored ones. To end a mute in the config, remove it and deploy.',
  );
}

export const mutesToRemove = (ids: string[], selector: Selector | undefined, state: MuteState): string[] =>
  uniq((selector ? [muteId(selector)] : ids).map((id) => storedId(id, state)));
