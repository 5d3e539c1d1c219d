/** Which versions of a template may be offered for deletion. */
import { compact, difference } from 'es-toolkit';
import { versionHistory } from '../history/template-history';
import type { Template } from '../model/inventory';
import { lacksSome } from '../model/read';
import type { Gap } from '../model/report';
import type { Version } from '../model/version';
import type { Context } from '../usage/context';
import { neededVersions, updatingToUnknown } from '../usage/needed-versions';
import { holdsSecret } from '../usage/stored-versions';
import { describeUnreadUsers, type UnreadUsers, unreadUsers } from '../usage/unread-users';
import type { UserKindName } from '../usage/user-kinds';
import { UserError } from '../util/errors';
import { recentVersions } from './recent-versions';

/** With none of the first three, the no-ops are chosen. With any, every version that meets all that are given. */
export interface Choice {
  /** Chooses all but the newest this many. */
  keepLast?: number;
  writtenBefore?: number;
  withSecrets?: boolean;
  /** The kinds of which no user needs a version, other than the users that were read. */
  assumeNo?: UserKindName[];
}

export interface PrunePlan {
  template: Template;
  choice: Choice;
  /** The numbers of the versions to delete, of those among them that are not no-ops, and of those to keep. */
  deleted: number[];
  realChanges: number[];
  kept: number[];
  /** The users that were not read, and that `assumeNo` rules out. */
  assumed: UnreadUsers[];
  /** Gaps in the groups' history, which may hide a version that was used recently. */
  gaps: Gap[];
}

export const includesRealChanges = ({ keepLast, writtenBefore, withSecrets }: Choice): boolean =>
  keepLast !== undefined || writtenBefore !== undefined || withSecrets === true;

/** The reasons to refuse that no option overrides. */
function obstacles(template: Template, context: Context): string[] {
  if (!context.ownTemplates.includes(template))
    return ['It belongs to EKS or another AWS service, and must not be edited.'];
  const gaps = context.inventory.gaps.filter(
    ({ source, resources }) =>
      source === 'templates' || (source === 'versions' && resources?.includes(template.id) !== false),
  );
  if (gaps.length > 0) return gaps.map(({ message }) => message);
  return compact([
    lacksSome(template.read) && 'Not all of its versions were read.',
    template.defaultVersion === undefined && 'The input does not say which version is the default.',
    ...updatingToUnknown(template, context).map(
      (name) => `${name} is updating, and ltaudit could not read to which version. Try again once it is active.`,
    ),
  ]);
}

function unreadUserReasons(unread: UnreadUsers[]): string[] {
  if (unread.length === 0) return [];
  const gaps = unread.flatMap((users) => users.gaps);
  return compact([
    `A version may be in use by something that ltaudit did not read completely: ${describeUnreadUsers(unread)}.`,
    ...gaps.map(({ message }) => message),
    unread.some((users) => users.gaps.length === 0) &&
      'Run prune against AWS, or on a file from `ltaudit snapshot`, with none of these in skipSources.',
    'If you know that none of these needs a version of this template, add:',
    `  --assume-no ${unread.map(({ kind }) => kind).join(' ')}`,
  ]);
}

function chosen(template: Template, context: Context, choice: Choice): Version[] {
  if (!includesRealChanges(choice)) return versionHistory(template, context).noops.map(({ version }) => version);
  const { keepLast = 0, writtenBefore = Number.POSITIVE_INFINITY, withSecrets } = choice;
  return template.versions
    .slice(0, Math.max(template.versions.length - keepLast, 0))
    .filter((version) => version.at < writtenBefore && (!withSecrets || holdsSecret(version)));
}

/** Plans to delete the chosen versions that nothing needs. Throws when too little was read to know which those are. */
export function planPrune(template: Template, context: Context, choice: Choice = {}): PrunePlan {
  const unread = unreadUsers(template, context);
  const isAssumed = ({ kind }: UnreadUsers) => choice.assumeNo?.includes(kind);
  const reasons = [...obstacles(template, context), ...unreadUserReasons(unread.filter((users) => !isAssumed(users)))];
  if (reasons.length > 0)
    throw new UserError([`Nothing can safely be deleted from ${template.name}.`, ...reasons].join('\n'));

  const needed = new Set([1, ...neededVersions(template, context), ...recentVersions(template, context)]);
  const numbers = (versions: Version[]) => versions.map(({ number }) => number);
  const deleted = numbers(chosen(template, context, choice)).filter((number) => !needed.has(number));
  const noops = numbers(chosen(template, context, {}));
  return {
    template,
    choice,
    deleted,
    realChanges: difference(deleted, noops),
    kept: difference(numbers(template.versions), deleted),
    assumed: unread,
    gaps: context.inventory.gaps.filter(({ source }) => source === 'updates' || source === 'events'),
  };
}
