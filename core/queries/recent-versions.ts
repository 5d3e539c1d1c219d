/**
 * The versions that groups named by number or ran in the last 7 days, as far as their history was read. Someone may
 * still want to roll back to one of these.
 */
import { uniq } from 'es-toolkit';
import { datedRefreshes } from '../history/refreshes';
import { atCreation, versionAt } from '../history/rolls';
import type { Nodegroup, Reference, Template } from '../model/inventory';
import type { Context } from '../usage/context';
import { DAY } from '../util/time';

export const ROLLBACK_PERIOD = 7 * DAY;

/** A group was pointed at, or rolled to, these versions. An alias stands for what it meant at that time. */
interface Move {
  at: number;
  references: Reference[];
  /** It is not known to have taken effect, so the group may have kept what it had. */
  isUnconfirmed?: boolean;
}

/** The recent moves, and the one that gave the group what it had before the first of them. */
function movesSince(since: number, moves: Move[]): Move[] {
  const ordered = moves.toSorted((a, b) => a.at - b.at);
  const recent = ordered.filter(({ at }) => at >= since);
  const before = ordered.findLast(({ at, isUnconfirmed }) => at < since && !isUnconfirmed);
  return before && recent.length > 0 ? [before, ...recent] : recent;
}

/** A node group cannot change its template, only the version. */
function nodegroupMoves(nodegroup: Nodegroup, template: Template, context: Context): Move[] {
  const { name, updates, createdAt = 0 } = nodegroup;
  const move = (at: number, version: string | number | undefined, isUnconfirmed = false): Move[] =>
    version
      ? [{ at, references: [{ id: template.id, version: String(version), place: 'direct' }], isUnconfirmed }]
      : [];
  const later = [
    ...context.succeeded(name, 'UpdateNodegroupVersion').flatMap(({ at, version }) => move(at, version, true)),
    ...updates.flatMap(({ at, params, status }) => move(at, params.LaunchTemplateVersion, status !== 'Successful')),
  ];
  // Where CloudTrail does not show its creation, it most likely started with the newest version of that time.
  const first =
    context.succeeded(name, 'CreateNodegroup').at(-1)?.version ?? atCreation(template, createdAt, context)?.number;
  return later.length > 0 ? [...move(createdAt, first), ...later] : [];
}

/** What an Auto Scaling group named, what it was refreshed to, and what scans saw. Each is a history of its own. */
function groupMoves(name: string, context: Context): Move[][] {
  const group = context.group(name);
  const named = context
    .succeeded(name, 'CreateAutoScalingGroup', 'UpdateAutoScalingGroup')
    .flatMap(({ at, sets }) => (sets?.references?.length ? [{ at, references: sets.references }] : []));
  // Naming an alias launches nothing by itself.
  const pinned = named.map(({ at, references }) => ({
    at,
    references: references.filter(({ version }) => !version.startsWith('$')),
  }));
  if (!group) return [pinned];
  const refreshed = datedRefreshes(group, context).map(({ at, desired, status }) => ({
    at,
    references: desired?.references ?? named.findLast((move) => move.at <= at)?.references ?? group.references,
    isUnconfirmed: status !== 'Successful',
  }));
  const seen = (group.setups ?? []).map(({ lastSeenAt, launches, runs }) => ({
    at: lastSeenAt,
    references: [...launches, ...runs],
    isUnconfirmed: true,
  }));
  return [pinned, refreshed, seen];
}

export function recentVersions(template: Template, context: Context): number[] {
  const { groups, nodegroups, events } = context.inventory;
  const isOwn = (reference: Reference | undefined) => reference && context.template(reference) === template;
  // CloudTrail also knows groups that have been deleted.
  const groupNames = uniq([
    ...groups.map(({ name }) => name),
    ...events.flatMap(({ subject }) => (subject?.type === 'auto-scaling-group' && subject.name) || []),
  ]);
  const histories = [
    ...nodegroups.filter((each) => isOwn(each.template)).map((each) => nodegroupMoves(each, template, context)),
    ...groupNames.flatMap((name) => groupMoves(name, context)),
  ];
  return histories
    .flatMap((moves) => movesSince(context.now - ROLLBACK_PERIOD, moves))
    .flatMap(({ at, references }) =>
      references
        .filter(isOwn)
        .flatMap(({ version }) => versionAt(template, version, at, undefined, context)?.number ?? []),
    );
}
