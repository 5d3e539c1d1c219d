/** How fast a template's versions are written and pile up, also where something deletes them again. */
import type { Template } from '../model/inventory';
import { lacksSome } from '../model/read';
import type { Context } from '../usage/context';
import { DAY, HOUR } from '../util/time';
import { findLoop, hasStopped, isFast, type Pace, type Present } from './loops';
import { findTrend, riseBetween, type Write } from './trend';

/** The newest write that is over a day older than `time`, else the oldest known. Creating a template writes number 1. */
function startOfDay({ versions, createdAt }: Template, time: number): Write | undefined {
  const [oldest] = versions;
  const isFirstGone = oldest && oldest.number > 1 && createdAt !== undefined && createdAt < oldest.at;
  return versions.findLast(({ at }) => time - at > DAY) ?? (isFirstGone ? { number: 1, at: createdAt } : oldest);
}

/** The pace of the last day or more of writes by their numbers, and how many of those versions are still stored. */
function dailyRise(template: Template): (Pace & { stored: number }) | undefined {
  const newest = template.versions.at(-1);
  const start = newest && startOfDay(template, newest.at);
  if (!start || lacksSome(template.read)) return undefined;
  return {
    ...riseBetween(start, newest),
    stored: template.versions.filter(({ number }) => number > start.number).length,
  };
}

/** Whether the numbers rose at a loop's pace for a day or more, up to the newest version. */
export function risesFast(template: Template, present: Present): boolean {
  const rise = dailyRise(template);
  return rise !== undefined && rise.last - rise.first >= DAY && isFast(rise.perDay, present);
}

/** A controller that deletes most versions again leaves too few to time, so only the numbers show its loop. */
function prunedRise(template: Template): Pace | undefined {
  const rise = dailyRise(template);
  return rise && rise.stored < rise.count / 2 ? rise : undefined;
}

/** That rise, unless a silence before the newest write shows that the numbers come from an old loop and its clean-up. */
export function unbrokenRise(template: Template, { thresholds }: Present): Pace | undefined {
  const rise = prunedRise(template);
  const [before, newest] = template.versions.slice(-2);
  if (!rise || !before || newest?.number !== before.number + 1) return rise;
  return hasStopped(before.at, DAY / rise.perDay, { now: newest.at, thresholds }) ? undefined : rise;
}

/** Whether versions keep being deleted. Version numbers look the same after a single clean-up, so CloudTrail decides. */
export function isBeingPruned(template: Template, context: Context): boolean {
  const deletions = context.succeeded(template.id, 'DeleteLaunchTemplateVersions');
  const quiet = context.now - (deletions.at(-1)?.at ?? 0);
  if (quiet <= DAY && findLoop('events', deletions, context)) return true;
  const wasCleanUp = quiet >= HOUR && quiet <= DAY;
  return !wasCleanUp && prunedRise(template) !== undefined;
}

/** The pace at which a template's stored versions grow, where that is known well enough for a forecast. */
export function storedGrowth(template: Template, context: Context): Pace | undefined {
  if (lacksSome(template.read)) return undefined;
  // Three hours give a steadier pace than the one hour that is enough.
  const trend = findTrend(template.versions, 3 * HOUR, context) ?? findTrend(template.versions, HOUR, context);
  return trend && !isBeingPruned(template, context) ? trend : undefined;
}
