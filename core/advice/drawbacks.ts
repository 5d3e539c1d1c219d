/** Why a fix must not make a version the default, or roll to it. */

import { difference, differenceBy } from 'es-toolkit';
import { droppedSettings, recentDrop } from '../history/dropped-settings';
import { findRollback } from '../history/rollbacks';
import { machineHash } from '../launch/compare';
import { riskySettingsOf } from '../launch/risky-settings';
import type { Template } from '../model/inventory';
import type { Version } from '../model/version';
import type { Context } from '../usage/context';
import { unmetNeeds } from '../usage/doomed-launches';
import { risksOnlyIn } from '../usage/lag';
import { list } from '../util/text';

interface Move {
  template: Template;
  from: Version;
  to: Version;
}

/** Settings that `from` made safe, and `to` leaves to the account. */
const newlyInherited = ({ from, to }: Move): string[] =>
  differenceBy(riskySettingsOf(to), riskySettingsOf(from), ({ rule }) => rule)
    .filter(({ severity }) => severity === 'info')
    .map(({ says }) => says);

/** The images, key pairs and security groups that the version names, and that ltaudit did not find. */
export const missingNames = (version: Version, context: Context): string[] =>
  unmetNeeds(version, context).map(({ id, name = '' }) => id ?? name);

function launchFailures({ template, from, to }: Move, context: Context): string[] {
  const gone = difference(missingNames(to, context), missingNames(from, context));
  const uses = context.usesOf(template);
  const picksOwnImage = uses.length > 0 && uses.every(({ resource }) => /^(nodegroup|compute-)/.test(resource.type));
  return [
    ...(gone.length > 0 ? [`names ${list(gone, 3)}, which ltaudit did not find in this account`] : []),
    ...(from.launch.data.ImageId && !to.launch.data.ImageId && !picksOwnImage ? ['has no image'] : []),
  ];
}

/** What the rules would find wrong with `to` and not with `from`. Each ends the sentence "Version 2 …". */
export function regressions(move: Move, context: Context): string[] {
  const { template, from, to } = move;
  const dropped = droppedSettings(from, to) ?? recentDrop(to, template, context)?.fields;
  if (dropped) return [`has lost ${dropped.length} settings (${list(dropped)})`];
  return [...risksOnlyIn(to, from), ...newlyInherited(move), ...launchFailures(move, context)];
}

function describeRollback({ template, from, to }: Move, context: Context): string[] {
  const isAlike = machineHash(from, false) === machineHash(to, false);
  const rollback = !isAlike && to.number !== template.defaultVersion && findRollback(to, template, context);
  if (!rollback) return [];
  const how = rollback.user
    ? `${rollback.user} went back from it`
    : `the default was set to version ${template.defaultVersion} after it was written`;
  const alike = rollback.version === to ? '' : `is the same as version ${rollback.version.number}, which `;
  return [`${alike}was rolled back: ${how}`];
}

/** "Version 2 allows IMDSv1." Undefined when nothing that was read speaks against the move. */
export function objectionTo(move: Move, context: Context): string | undefined {
  const reasons = [...regressions(move, context), ...describeRollback(move, context)];
  return reasons.length > 0 ? `Version ${move.to.number} ${list(reasons)}.` : undefined;
}
