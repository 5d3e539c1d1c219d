/** Which node groups need their updates listed in this scan. The others get what the last listing gave. */
import pLimit from 'p-limit';
import type { Nodegroup, TrailEvent } from '../../core/model/inventory';
import type { Context } from '../../core/usage/context';
import { groupBy } from '../../core/util/collections';
import { HOUR, MINUTE } from '../../core/util/time';
import { mayBeLongLoop, stillLooping } from './long-loops';
import { dailyRechecks } from './rechecks';
import type { Scan } from './scan';
import type { Trail } from './trail';
import { fromLog, type Known, listUpdates, rememberedLog } from './updates';

export interface UpdateHints {
  trail: Trail;
  context: Context;
}

const ACTIONS = ['UpdateNodegroupVersion', 'UpdateNodegroupConfig'];
const RECHECK_CALLS = 6;
/** A call is logged a moment before its update can be listed. */
const MARGIN = MINUTE;

const isUnchanged = ({ nodegroup: { modifiedAt, status }, log, listed }: Known): boolean =>
  modifiedAt !== undefined &&
  modifiedAt === listed.modifiedAt &&
  status !== 'UPDATING' &&
  log.updates.every((update) => update.status !== 'InProgress');

/** Gives the calls that may have updated a node group. One that names no node group may concern any. */
function updateCalls({ events }: Trail): (nodegroup: Nodegroup) => TrailEvent[] {
  const byName = groupBy(
    events.filter(({ action, subject, failure }) => ACTIONS.includes(action) && (subject?.name || !failure)),
    ({ subject }) => subject?.name,
  );
  return ({ name }) => [...(byName.get(name) ?? []), ...(byName.get(undefined) ?? [])];
}

/** Whether CloudTrail has shown every call since then. That a repeat moves `modifiedAt` is not known for sure. */
const wasWatched = (since: number, { trail, context }: UpdateHints): boolean =>
  context.read('events').extent === 'whole' &&
  ACTIONS.every((action) => (trail.skippedBefore[action] ?? 0) < since - MARGIN);

/**
 * Adds the node groups' updates, and leaves out one that has been deleted meanwhile. A node group that has not been
 * modified, and that CloudTrail does not name, is listed only daily, and one in a long loop every two hours.
 *
 * `hints` is a promise because CloudTrail is still being read; the node groups that are due anyway are read meanwhile.
 * Without it, all are listed.
 */
export async function readUpdates(
  nodegroups: Nodegroup[],
  scan: Scan,
  hints?: Promise<UpdateHints>,
): Promise<Nodegroup[]> {
  if (scan.skips('updates')) return nodegroups;
  const logs = new Map(nodegroups.map((nodegroup) => [nodegroup, rememberedLog(nodegroup, scan)]));
  const results = new Map<Nodegroup, Nodegroup | undefined>();
  async function list(due: Nodegroup[], isRoutine = false): Promise<void> {
    const unread = due.filter((nodegroup) => !results.has(nodegroup));
    scan.pacers.eks.expect(unread.length);
    // A node group that has just been modified is the likeliest to be looping, so those have the rate to themselves.
    const newestFirst = unread.sort((a, b) => (b.modifiedAt ?? 0) - (a.modifiedAt ?? 0));
    for (const batch of groupBy(newestFirst, ({ modifiedAt = 0 }) => scan.now - modifiedAt < HOUR).values()) {
      await pLimit(2).map(batch, async (one) =>
        results.set(one, await listUpdates(one, logs.get(one), scan, isRoutine)),
      );
    }
  }
  const groupsIn = (some: Known[]) => some.map(({ nodegroup }) => nodegroup);

  const mayRest = [...logs]
    .flatMap(([nodegroup, log]): Known[] => (log?.listed ? [{ nodegroup, log, listed: log.listed }] : []))
    .filter((known) => hints && known.listed.at <= scan.now && (isUnchanged(known) || mayBeLongLoop(known, scan)));
  const waiting = new Set(groupsIn(mayRest));
  await list(nodegroups.filter((nodegroup) => !waiting.has(nodegroup)));

  const seen = mayRest.length > 0 && (await hints);
  if (seen) {
    const callsOn = updateCalls(seen.trail);
    const isNamed = ({ nodegroup, listed }: Known) =>
      callsOn(nodegroup).some(({ at, failure }) => !failure && at >= listed.at - MARGIN);
    const active = mayRest.filter((known) => isNamed(known) || !isUnchanged(known));
    for (const known of active) {
      const mayWait = mayBeLongLoop(known, scan) && wasWatched(known.listed.at, seen);
      const looping = mayWait && stillLooping(known, callsOn(known.nodegroup), seen.context);
      if (looping) results.set(known.nodegroup, looping);
    }
    await list(groupsIn(active));
    const daily = { checkedAt: ({ listed }: Known) => listed.at, calls: () => 1, budget: RECHECK_CALLS };
    const { overdue, early } = dailyRechecks(mayRest, daily, scan);
    await list(groupsIn([...overdue, ...early.slice(0, Math.max(RECHECK_CALLS - overdue.length, 0))]));
    await list(groupsIn(mayRest.filter(({ listed }) => !wasWatched(listed.at, seen))), true);
  }
  for (const { nodegroup, log } of mayRest)
    if (!results.has(nodegroup)) results.set(nodegroup, fromLog(nodegroup, log));
  return nodegroups.flatMap((nodegroup) => results.get(nodegroup) ?? []);
}
