/** Groups whose instances keep being ended by a health check soon after their launch. */

import { partition, uniq } from 'es-toolkit';
import type { Resource } from '../model/finding';
import { type Activity, byTime } from '../model/inventory';
import type { Context } from '../usage/context';
import { activitiesOf } from '../usage/groups';
import { isSome, last } from '../util/collections';
import { DAY, HOUR, MINUTE } from '../util/time';
import { kindOfEnd, type Lifetime, lifetimes, PROVEN_AFTER } from './lifetimes';
import { type LoopOf, lastedLongEnough } from './loops';
import { findMove, triedVersion } from './moves';

export const CHURN_WINDOW = 2 * HOUR;

export interface EarlyEnd extends Activity {
  launchedAt: number;
}

export interface Churn {
  loop: LoopOf<EarlyEnd>;
  launched: number;
  /** The launch of the first instance that died young, as far back as was read. */
  began: number;
}

/** Oldest first. */
export const earlyEnds = (lives: Iterable<Lifetime>): EarlyEnd[] =>
  [...lives]
    .flatMap(({ launchedAt, end }) =>
      end && end.at - launchedAt <= PROVEN_AFTER && kindOfEnd(end) !== 'routine' ? [{ ...end, launchedAt }] : [],
    )
    .sort(byTime);

/** When the resource moved off a version that it had run for a day. Only then can an unclear end be judged. */
export function leftSettledVersionAt(resource: Resource, context: Context): number | undefined {
  const current = triedVersion(resource, undefined, context);
  const move = current && findMove(resource, current, undefined, context);
  const createdAt = context.recordOf(resource)?.createdAt ?? 0;
  return move && move.at - Math.max(move.previous.version.at, createdAt) >= DAY ? move.at : undefined;
}

/** Instances that end themselves are a fault only if those of the version before did not, for a day that was read. */
function isNewBehaviour(resource: Resource, unclear: EarlyEnd[], context: Context): boolean {
  const movedAt = leftSettledVersionAt(resource, context);
  if (movedAt === undefined || unclear.some(({ launchedAt }) => launchedAt < movedAt - MINUTE)) return false;
  const activities = activitiesOf(resource, context);
  const isReadWhole = uniq(activities.map(({ group }) => group)).every(
    (group) => context.read('activities', group).extent === 'whole',
  );
  return isReadWhole || activities.some(({ at }) => at <= movedAt - DAY);
}

export function findChurn(resource: Resource, context: Context): Churn | undefined {
  const lives = [...lifetimes(activitiesOf(resource, context)).values()];
  const [faults, unclear] = partition(earlyEnds(lives), (end) => kindOfEnd(end) === 'fault');
  const counted =
    unclear.length > 0 && isNewBehaviour(resource, unclear, context) ? [...faults, ...unclear].sort(byTime) : faults;
  const since = context.now - CHURN_WINDOW;
  const ends = counted.filter(({ at }) => at >= since);
  const endIds = new Set<string | undefined>(ends.map(({ id }) => id));
  const launched = lives.filter(({ launchedAt, end }) => launchedAt >= since || endIds.has(end?.id)).length;
  if (!isSome(ends) || ends.length < launched / 2) return undefined;

  // Instances that were launched together end together, so the mean gap says more than the median.
  const [first, newest] = [ends[0].at, last(ends).at];
  const pace = {
    count: ends.length,
    first,
    last: newest,
    perDay: (DAY * (ends.length - 1)) / Math.max(newest - first, 1),
  };
  if (!lastedLongEnough(pace, context)) return undefined;
  const followsCalm = ({ at }: EarlyEnd, index: number) => at - (counted[index - 1]?.at ?? 0) > CHURN_WINDOW;
  const began = counted.findLast(followsCalm)?.launchedAt ?? first;
  return { loop: { ...pace, source: 'activities', records: ends, items: ends }, launched, began };
}
