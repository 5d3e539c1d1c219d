/** Why a fix must not make a version the default, or roll to it. */

import { droppedSettings, recentDrop } from '../history/dropped-settings';
import { findRollback } from '../history/rollbacks';
import { machineHash } from '../launch/compare';
import { RISKY_SETTINGS } from '../launch/risky-settings';
import type { Template } from '../model/inventory';
import type { Version } from '../model/version';
import type { Context } from '../usage/context';
import { unmetNeeds } from '../usage/doomed-launches';
import { risksOnlyIn } from '../usage/lag';
import { list } from '../util/text';

export interface Move {
  template: Template;
  from: Version;
  to: Version;
}

/** Settings that `from` made safe, and `to` leaves to the account. */
const newlyInherited = ({ from, to }: Move): string[] =>
  RISKY_SETTINGS.filter(
    ({ rule, severity, fields }) =>
      severity === 'info' &&
      fields(to.launch.data).length > 0 &&
      !RISKY_SETTINGS.some((other) => other.rule === rule && other.fields(from.launch.data).length > 0),
  ).map(({ says }) => says);

function launchFailures({ template, from, to }: Move, context: Context): string[] {
  const missing = (version: Version) => unmetNeeds(version, context).map(({ id, name = '' }) => id ?? name);
  const gone = missing(to).filter((need) => !missing(from).includes(need));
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
