/** Which versions of a template may be offered for deletion. */

import { versionHistory } from '../history/template-history';
import type { Version } from '../launch/version';
import type { Template } from '../model/inventory';
import { lacksSome } from '../model/read';
import type { Gap } from '../model/report';
import type { Source } from '../model/sources';
import type { Context } from '../usage/context';
import { neededVersions, unreadUsers, updatingToUnknown } from '../usage/needed-versions';
import { holdsSecret } from '../usage/stored-versions';
import { UserError } from '../util/errors';

/** With none of these, the no-ops are chosen. With any, every version is that meets all that are given. */
export interface Choice {
  /** Those below the newest this many. */
  keepLast?: number;
  writtenBefore?: number;
  withSecrets?: boolean;
}

export const reachesRealChanges = ({ keepLast, writtenBefore, withSecrets }: Choice): boolean =>
  keepLast !== undefined || writtenBefore !== undefined || withSecrets === true;

/** A gap in one of these stops even the deletion of no-ops. */
const ESSENTIAL: Source[] = ['templates', 'versions', 'nodegroups', 'updates', 'groups', 'refreshes'];
/** Few accounts have these users, and a role made by hand may not be allowed to ask. */
const RARE_USERS: Source[] = ['fleets', 'spotFleets', 'computeEnvironments'];

function gapsIn(sources: Source[], template: Template, context: Context): Gap[] {
  const isAboutOthers = ({ source, resources }: Gap) =>
    source === 'versions' && resources?.includes(template.id) === false;
  return context.inventory.gaps.filter((gap) => sources.some((source) => source === gap.source) && !isAboutOthers(gap));
}

/** The gaps that still let no-ops be offered, with a warning. */
export const toleratedGaps = (template: Template, context: Context): Gap[] => gapsIn(RARE_USERS, template, context);

function reasonsToRefuse(template: Template, context: Context, choice: Choice): string[] {
  const isStrict = reachesRealChanges(choice);
  const gaps = gapsIn(isStrict ? [...ESSENTIAL, ...RARE_USERS] : ESSENTIAL, template, context);
  const unread = isStrict ? unreadUsers(context) : [];
  return [
    !context.ownTemplates.includes(template) && 'It belongs to EKS or another AWS service, and must not be edited.',
    unread.length > 0 &&
      `Real changes are offered only when every kind of user was read whole. Missing: ${unread.join('; ')}.`,
    unread.length > 0 && gaps.length === 0 && 'Read them from AWS, or from a snapshot, with no source left out.',
    ...gaps.map(({ message }) => message),
    gaps.length === 0 && lacksSome(template.read) && 'Not all of its versions were read.',
    gaps.length === 0 &&
      template.defaultVersion === undefined &&
      'Nothing that was read says which version is the default.',
    ...updatingToUnknown(template, context).map(
      (name) => `${name} is updating, and what was read does not tell to which version. Try again once it is active.`,
    ),
  ].filter((reason) => reason !== false);
}

function chosen(template: Template, context: Context, choice: Choice): Version[] {
  if (!reachesRealChanges(choice)) return versionHistory(template, context).noops.map(({ version }) => version);
  const { keepLast = 0, writtenBefore = Number.POSITIVE_INFINITY, withSecrets } = choice;
  return template.versions
    .slice(0, Math.max(template.versions.length - keepLast, 0))
    .filter((version) => version.at < writtenBefore && (!withSecrets || holdsSecret(version)));
}

/** The numbers of the chosen versions that nothing needs. Refuses when too little was read to know. */
export function prunable(template: Template, context: Context, choice: Choice = {}): number[] {
  const reasons = reasonsToRefuse(template, context, choice);
  if (reasons.length > 0)
    throw new UserError([`Nothing can safely be deleted from ${template.name}.`, ...reasons].join('\n'));
  const needed = neededVersions(template, context);
  return chosen(template, context, choice)
    .map(({ number }) => number)
    .filter((number) => !needed.has(number));
}

export { holdsSecret };
