/** Works out from which launch settings to which an edit moves a group. */
import {
  type Choice,
  type GroupChange,
  isNew,
  isNodegroup,
  type LaunchSettings,
  type Link,
  type TemplateChange,
} from './change';
import { isAlias } from './model';

export interface Move {
  link: Link;
  /** Undefined when the files do not hold them. */
  from?: LaunchSettings;
  to?: LaunchSettings;
  /** Why it may not happen: a value is not known yet or is only looked up again, or a plan hides what the group follows. */
  doubt?: 'unknown' | 'lookup' | 'hidden';
  /** The files give no version numbers for the template, so the group's two are taken to be its old and its new side. */
  isAssumed?: boolean;
}

/** `new` is the version that this edit writes. `latest` and `default` are those before it, where their number is not known. */
type Version = number | 'new' | 'latest' | 'default' | undefined;

const newest = ({ writes, latest }: TemplateChange): Version => (writes === 'no' ? (latest ?? 'latest') : 'new');

const defaultBefore = (template: TemplateChange): Version =>
  template.defaultBefore === 'latest' ? (template.latest ?? 'latest') : (template.defaultBefore ?? 'default');

export const namesDefault = (version: Choice['version']): boolean => version === '$Default' || version === 'default';

function versionBefore({ template, version }: Choice = {}): Version {
  if (typeof version !== 'string') return version;
  if (!template) return undefined;
  return namesDefault(version) ? defaultBefore(template) : (template.latest ?? 'latest');
}

/** In a manifest, a number that goes up by one while its template is edited means the version that this writes. */
function isRaisedWithEdit({ before, after }: Link): boolean {
  const template = after?.template;
  if (!template || template !== before?.template || template.latest !== undefined) return false;
  return template.writes !== 'no' && typeof before.version === 'number' && after.version === before.version + 1;
}

function versionAfter(link: Link): Version {
  const { template, version } = link.after ?? {};
  if (!template) return typeof version === 'string' ? undefined : version;
  const given = namesDefault(version) ? template.defaultAfter : version;
  if (given === 'same') return defaultBefore(template);
  if (typeof given === 'string' || isRaisedWithEdit(link)) return newest(template);
  if (given === undefined) return link.follows !== 'other' && template.hasUnknownNumbers ? newest(template) : undefined;
  if (isNew(template)) return given === 1 ? 'new' : undefined;
  return given - 1 === template.latest && template.writes !== 'no' ? 'new' : given;
}

function settingsAt(template: TemplateChange | undefined, version: Version): LaunchSettings | undefined {
  if (version === 'new') return template?.after;
  if (version === 'latest') return template?.before;
  return typeof version === 'number' ? template?.stored.get(version) : undefined;
}

export const settingsBefore = (link: Link): LaunchSettings | undefined =>
  settingsAt(link.before?.template, isRaisedWithEdit(link) ? 'latest' : versionBefore(link.before));

export const settingsAfter = (link: Link): LaunchSettings | undefined =>
  settingsAt(link.after?.template, versionAfter(link));

export const getsNewVersion = (link: Link): boolean => versionAfter(link) === 'new';

/** Why it is not sure that the edit writes a version. */
function doubtAbout({ writes, edits }: TemplateChange): Move['doubt'] {
  if (writes !== 'maybe') return undefined;
  return edits.length > 0 && edits.every(({ doubt }) => doubt === 'lookup') ? 'lookup' : 'unknown';
}

/** The move that the edit makes at once. An unknown version that turns out to be the current number is none. */
export function moveNow(link: Link, group: GroupChange): Move | undefined {
  const { before, after } = link;
  // Instances that were launched under an alias may run any of the earlier versions.
  const isMixed = !isNodegroup(group) && isAlias(before?.version) && before.template?.latest !== 1;
  if (!link.changes && !(group.action === 'replace' && (isMixed || getsNewVersion(link)))) return undefined;
  const [from, to] = [versionBefore(before), versionAfter(link)];
  const template = after?.template;
  const isSameTemplate = template !== undefined && template === before?.template;
  const stays = isSameTemplate && from === to && to !== undefined && !isMixed;
  const isRespelled = after?.version !== undefined && after.version !== before?.version && group.rollout?.evenIfSame;
  if (stays && !isRespelled) return undefined;
  // A number and a version whose number is not known may be one and the same.
  const mayBeSame = isSameTemplate && template.latest === undefined && to !== 'new' && typeof from !== typeof to;
  const isUnknown = to === undefined || mayBeSame || group.rollout?.isConditional;
  const doubt = link.isOnlyLookedUp ? 'lookup' : isUnknown ? 'unknown' : undefined;
  return {
    link,
    from: isMixed ? undefined : settingsBefore(link),
    to: settingsAfter(link),
    doubt: (template && to === 'new' ? doubtAbout(template) : undefined) ?? doubt,
    isAssumed: isRaisedWithEdit(link),
  };
}

export const movesNow = (group: GroupChange): Move[] => group.links.flatMap((link) => moveNow(link, group) ?? []);

/** The move that the next apply makes, to a version that this plan writes and does not show. */
export function moveNext(link: Link): Move | undefined {
  const { template, version } = link.after ?? {};
  if (!template?.groupsMoveLater) return undefined;
  const { follows } = link;
  const followsDefault = follows === 'default' && template.defaultAfter === 'newest';
  if (follows !== 'latest' && follows !== 'hidden' && !followsDefault) return undefined;
  // A group that the plan leaves on another number is pinned, or ignores changes.
  const followed = followsDefault ? defaultBefore(template) : template.latest;
  if (typeof followed !== 'number' || version !== followed) return undefined;
  const doubt = follows === 'hidden' ? 'hidden' : doubtAbout(template);
  return { link, from: template.stored.get(followed), to: template.after, doubt };
}
