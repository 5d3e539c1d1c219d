/** A node group's updates take a call for each, so they are remembered, and listed again only when that is due. */
import { partition } from 'es-toolkit';
import pLimit from 'p-limit';
import { historyLength, UPDATE_ACTIONS } from '../../../core/history/updates';
import type { Nodegroup, TrailEvent } from '../../../core/model/inventory';
import { NOT_GIVEN, sampleIn } from '../../../core/model/read';
import type { Context } from '../../../core/usage/context';
import { groupBy, type Some } from '../../../core/util/collections';
import { formatNumber } from '../../../core/util/text';
import { HOUR, MINUTE } from '../../../core/util/time';
import type { Scan } from '../../aws/scan';
import { asHistory, newestCopy } from '../common/distinct';
import { readWhenDue } from '../common/schedule';
import { idOrName, type Job, type NodegroupUpdates, type SavedJson, type SourceAdapter } from '../source';
import { fromLog, type Known, listUpdates, recall } from './listing';
import { isStillLooping, mayBeLongLoop } from './long-loops';
import { historyRecord, nodegroupName, updateRecord } from './record';

const RECHECK_CALLS = 6;
/** A call is logged a moment before its update can be listed. */
const MARGIN = MINUTE;

/** Gives the calls that may have updated a node group. One that names no node group may concern any. */
function updateCalls({ inventory }: Context): (nodegroup: Nodegroup) => TrailEvent[] {
  const calls = inventory.events.filter(
    ({ action, subject, failure }) => UPDATE_ACTIONS.includes(action) && (subject?.name || !failure),
  );
  const byName = groupBy(calls, ({ subject }) => subject?.name);
  return ({ name }) => [...(byName.get(name) ?? []), ...(byName.get(undefined) ?? [])];
}

/** Whether CloudTrail has shown every call since the listing. It is not certain that a repeat moves `modifiedAt`. */
const wasWatched = ({ listed }: Known, context: Context): boolean =>
  context.read('events').extent === 'whole' &&
  UPDATE_ACTIONS.every((action) => (sampleIn(context.read('events', action))?.skippedBefore ?? 0) < listed.at - MARGIN);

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
function isDue(known: Known, scan: Scan, context?: Context): boolean {
  if (known.listed.at > scan.now) return true;
  if (!mayHaveChanged(known, context)) return false;
  if (!mayBeLongLoop(known, scan)) return true;
  if (!context) return false;
  return !wasWatched(known, context) || !isStillLooping(known, context.shared(updateCalls)(known.nodegroup), context);
}

async function read(job: Job<NodegroupUpdates>): Promise<undefined> {
  const { scan } = job;
  const only = job.only && new Set(job.only.map(idOrName));
  const nodegroups = (await job.itemsOf('nodegroups')).filter(({ name }) => only?.has(name) ?? !job.items.has(name));
  async function list(due: Known[], isRoutine = false): Promise<void> {
    scan.pacers.eks.expect(due.length);
    // A node group that has just been modified is the likeliest to be looping, so those have the rate to themselves.
    const age = ({ nodegroup }: Known) => scan.now - (nodegroup.modifiedAt ?? 0);
    const newestFirst = due.toSorted((a, b) => age(a) - age(b));
    for (const batch of partition(newestFirst, (known) => age(known) < HOUR))
      await pLimit(2).map(batch, async (known) => job.put([await listUpdates(known, job, isRoutine)]));
  }

  const remembered = nodegroups.map((nodegroup) => recall(nodegroup, scan));
  const notDue = await readWhenDue(remembered, job, {
    isDue: (known, context) => isDue(known, scan, context),
    hintsFrom: ['events'],
    readAt: ({ listed }) => listed.at,
    dailyBudget: RECHECK_CALLS,
    read: list,
  });
  if (notDue.length === 0) return;
  const context = await job.context('events');
  const [watched, unwatched] = partition(notDue, (known) => wasWatched(known, context));
  for (const known of watched) {
    const isLooping = mayHaveChanged(known, context);
    job.put([{ ...fromLog(known.nodegroup, known.log), ...(isLooping && { listedAt: known.listed.at }) }]);
  }
  await list(unwatched, true);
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

function merge(copies: Some<NodegroupUpdates>): NodegroupUpdates {
  const fullest = newestCopy<NodegroupUpdates>(({ read }) => Number(read !== NOT_GIVEN))(copies);
  return { ...fullest, updates: asHistory(copies.flatMap((copy) => copy.updates)) };
}

export const updates: SourceAdapter<NodegroupUpdates> = {
  read,
  notes: ({ nodegroups }) => nodegroups.filter((nodegroup) => sampleIn(nodegroup.read)).map(sampleNote),
  load,
  // They are saved beside their node groups.
  save: () => ({}),
  merge,
};
