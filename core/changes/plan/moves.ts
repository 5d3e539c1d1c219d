/** From which launch settings to which a plan moves a group. */
import { isAlias } from '../model';
import {
  type Choice,
  isNew,
  isNodegroup,
  type PlannedGroup,
  type PlannedTemplate,
  type Reference,
  type Settings,
} from './plan';

export interface Move {
  reference: Reference;
  /** Undefined when the plan does not hold them. */
  from?: Settings;
  to?: Settings;
  /** Why it may not happen: a value is not known yet, or the plan hides what the group follows. */
  doubt?: 'undecided' | 'hidden';
}

/** A stored version's number, or `new` for the one that this apply writes. */
type Version = number | 'new' | undefined;

const newest = ({ writes, latest }: PlannedTemplate): Version => (writes === 'no' ? latest : 'new');

function versionBefore({ template, version }: Choice = {}): Version {
  if (version === '$Latest') return template?.latest;
  return version === '$Default' ? template?.defaultBefore : version;
}

function versionAfter({ after, follows }: Reference): Version {
  const { template, version } = after ?? {};
  if (!template) return isAlias(version) ? undefined : version;
  const given = version === '$Default' ? template.defaultAfter : version;
  if (given === '$Latest' || given === 'newest') return newest(template);
  if (given === undefined)
    return follows !== 'other' && template.unknownNumbers.length > 0 ? newest(template) : undefined;
  if (isNew(template)) return given === 1 ? 'new' : undefined;
  return given - 1 === template.latest && template.writes !== 'no' ? 'new' : given;
}

function settingsAt(template: PlannedTemplate | undefined, version: Version): Settings | undefined {
  if (version === 'new') return template?.after;
  return version === undefined ? undefined : template?.stored.get(version);
}

export const settingsBefore = ({ before }: Reference): Settings | undefined =>
  settingsAt(before?.template, versionBefore(before));

export const settingsAfter = (reference: Reference): Settings | undefined =>
  settingsAt(reference.after?.template, versionAfter(reference));

export const getsNewVersion = (reference: Reference): boolean => versionAfter(reference) === 'new';

/** The move that this apply makes. An unknown version that resolves to the present number is none. */
export function moveNow(reference: Reference, group: PlannedGroup): Move | undefined {
  const { before, after, changes } = reference;
  if (!changes) return undefined;
  const [from, to] = [versionBefore(before), versionAfter(reference)];
  const template = after?.template;
  // Instances that were launched under an alias may run any of the earlier versions.
  const isMixed = !isNodegroup(group) && isAlias(before?.version) && before.template?.latest !== 1;
  const stays = template && template === before?.template && from === to && to !== undefined && !isMixed;
  // An Auto Scaling group refreshes when only the version's spelling changes, unless it skips matching instances.
  const isRespelled = after?.version !== undefined && group.refresh?.skipsMatching === false;
  if (stays && !isRespelled) return undefined;
  const isUndecided = to === undefined || (to === 'new' && template?.writes === 'maybe');
  return {
    reference,
    from: isMixed ? undefined : settingsBefore(reference),
    to: settingsAfter(reference),
    doubt: isUndecided ? 'undecided' : undefined,
  };
}

/** An edited description writes a version that this plan does not show, so its followers move at the next apply. */
export function moveNext(reference: Reference): Move | undefined {
  const { template, version } = reference.after ?? {};
  if (template?.action !== 'update' || template.writes === 'no' || template.unknownNumbers.includes('latest'))
    return undefined;
  const { follows } = reference;
  const followsDefault = follows === 'default' && template.defaultAfter === 'newest';
  if (follows !== 'latest' && follows !== 'hidden' && !followsDefault) return undefined;
  // A group that the plan leaves on another number is pinned, or ignores changes.
  const followed = followsDefault ? template.defaultBefore : template.latest;
  if (followed === undefined || version !== followed) return undefined;
  const undecided = template.writes === 'maybe' ? 'undecided' : undefined;
  const doubt = follows === 'hidden' ? 'hidden' : undecided;
  return { reference, from: template.stored.get(followed), to: template.after, doubt };
}
