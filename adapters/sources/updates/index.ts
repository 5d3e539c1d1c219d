/** A node group's updates take a call for each, so they are remembered, and listed again only when that is due. */
import { difference } from 'es-toolkit';
import pLimit from 'p-limit';
import { historyLength } from '../../../core/history/updates';
import { byTime, type Nodegroup, type TrailEvent } from '../../../core/model/inventory';
import { NOT_GIVEN, sampleIn } from '../../../core/model/read';
import type { Context } from '../../../core/usage/context';
import { groupBy, type Some } from '../../../core/util/collections';
import { formatNumber } from '../../../core/util/text';
import { HOUR, MINUTE } from '../../../core/util/time';
import type { Scan } from '../../aws/scan';
import { distinct, finishedCopy, newestCopy } from '../common/distinct';
import { readWhenDue } from '../common/schedule';
import { idOrName, type Job, type NodegroupUpdates, type SavedJson, type SourceAdapter } from '../source';
import { fromLog, type Known, listUpdates, rememberedLog } from './listing';
import { isStillLooping, mayBeLongLoop } from './long-loops';
import { historyRecord, nodegroupName, updateRecord } from './record';

const ACTIONS = ['UpdateNodegroupVersion', 'UpdateNodegroupConfig'];
const RECHECK_CALLS = 6;
/** A call is logged a moment before its update can be listed. */
const MARGIN = MINUTE;

/** Gives the calls that may have updated a node group. One that names no node group may concern any. */
function updateCalls({ inventory }: Context): (nodegroup: Nodegroup) => TrailEvent[] {
  const byName = groupBy(
    inventory.events.filter(({ action, subject, failure }) => ACTIONS.includes(action) && (subject?.name || !failure)),
    ({ subject }) => subject?.name,
  );
  return ({ name }) => [...(byName.get(name) ?? []), ...(byName.get(undefined) ?? [])];
}

/** Whether CloudTrail has shown every call since the listing. It is not certain that a repeat moves `modifiedAt`. */
const wasWatched = ({ listed }: Known, context: Context): boolean =>
  context.read('events').extent === 'whole' &&
  ACTIONS.every((action) => (sampleIn(context.read('events', action))?.skippedBefore ?? 0) < listed.at - MARGIN);

function mayHaveChanged({ nodegroup, log, listed }: Known, context?: Context): boolean {
  const { modifiedAt, status } = nodegroup;
  if (modifiedAt === undefined || modifiedAt !== listed.modifiedAt || status === 'UPDATING') return true;
  const calls = context?.shared(updateCalls)(nodegroup) ?? [];
  return (
    log.updates.some((update) => update.status === 'InProgress') ||
    calls.some(({ at, failure }) => !failure && at >= listed.at - MARGIN)
  );
}

/** It is due once it may have changed, unless it is in a long loop that shows only more of the same. */
function isDue(known: Known | undefined, scan: Scan, context?: Context): boolean {
  if (!known || known.listed.at > scan.now) return true;
  if (!mayHaveChanged(known, context)) return false;
  if (!mayBeLongLoop(known, scan)) return true;
  if (!context) return false;
  return !wasWatched(known, context) || !isStillLooping(known, context.shared(updateCalls)(known.nodegroup), context);
}

async function read(job: Job<NodegroupUpdates>): Promise<undefined> {
  const { scan } = job;
  const only = job.only && new Set(job.only.map(idOrName));
  const nodegroups = (await job.itemsOf('nodegroups')).filter(({ name }) => only?.has(name) ?? !job.items.has(name));
  const logs = new Map(nodegroups.map((nodegroup) => [nodegroup, rememberedLog(nodegroup, scan)]));
  function knownOf(nodegroup: Nodegroup): Known | undefined {
    const log = logs.get(nodegroup);
    return log?.listed && { nodegroup, log, listed: log.listed };
  }
  async function list(due: Nodegroup[], isRoutine = false): Promise<void> {
    scan.pacers.eks.expect(due.length);
    // A node group that has just been modified is the likeliest to be looping, so those have the rate to themselves.
    const newestFirst = due.toSorted((a, b) => (b.modifiedAt ?? 0) - (a.modifiedAt ?? 0));
    for (const batch of groupBy(newestFirst, ({ modifiedAt = 0 }) => scan.now - modifiedAt < HOUR).values())
      await pLimit(2).map(batch, async (one) => job.put([await listUpdates(one, logs.get(one), job, isRoutine)]));
  }

  const notDue = await readWhenDue(nodegroups, job, {
    isDue: (nodegroup, context) => isDue(knownOf(nodegroup), scan, context),
    hintsFrom: ['events'],
    readAt: (nodegroup) => knownOf(nodegroup)?.listed.at ?? 0,
    dailyBudget: RECHECK_CALLS,
    read: list,
  });
  if (notDue.length === 0) return;
  const context = await job.context('events');
  const watched = notDue.flatMap((nodegroup) => knownOf(nodegroup) ?? []).filter((known) => wasWatched(known, context));
  for (const known of watched) {
    const isLooping = mayHaveChanged(known, context);
    job.put([{ ...fromLog(known.nodegroup, known.log), ...(isLooping && { listedAt: known.listed.at }) }]);
  }
  await list(
    difference(
      notDue,
      watched.map(({ nodegroup }) => nodegroup),
    ),
    true,
  );
}

const sampleNote = (nodegroup: Nodegroup): string =>
  `Of the ${formatNumber(historyLength(nodegroup))} updates of ${nodegroup.name}, ${formatNumber(nodegroup.updates.length)} were read, so its counts are estimates.`;

/** `describe-update` names no node group. Unless its file does, the name stays empty until its folder is known. */
function load(file: SavedJson): NodegroupUpdates[] {
  const update = file.one('update', updateRecord);
  const loose = update
    ? [{ name: file.one('nodegroup', nodegroupName) ?? '', updates: [update], read: NOT_GIVEN }]
    : [];
  return [...file.list('Nodegroups', historyRecord), ...loose];
}

const merge = (copies: Some<NodegroupUpdates>): NodegroupUpdates => ({
  ...newestCopy<NodegroupUpdates>(({ read }) => Number(read !== NOT_GIVEN))(copies),
  updates: distinct(
    copies.flatMap((copy) => copy.updates),
    ({ id }) => id,
    finishedCopy,
  ).sort(byTime),
});

export const updates: SourceAdapter<NodegroupUpdates> = {
  read,
  notes: ({ nodegroups }) => nodegroups.filter((nodegroup) => sampleIn(nodegroup.read)).map(sampleNote),
  load,
  // They are saved beside their node groups.
  save: () => ({}),
  merge,
};
