/** The loops among a node group's updates, also where only a sample of them was read. */
import { partition } from 'es-toolkit';
import type { Nodegroup, Update } from '../model/inventory';
import { sampleIn } from '../model/read';
import type { Context } from '../usage/context';
import { commonest, groupBy, isSome, last } from '../util/collections';
import { DAY } from '../util/time';
import { type Dated, findLoop, hasStopped, isFast, type LoopOf, lastedLongEnough, recent } from './loops';
import {
  type ClassifiedUpdate,
  classifyUpdates,
  historyLength,
  neighbours,
  UPDATE_ACTIONS,
  updateAction,
  whenListed,
} from './updates';

/** The updates that were listed, then the calls that CloudTrail shows since that listing. */
function updateRecords(nodegroup: Nodegroup, context: Context): Dated[] {
  const { name, listedAt = Number.POSITIVE_INFINITY } = nodegroup;
  return [...neighbours(nodegroup), ...context.succeeded(name, ...UPDATE_ACTIONS).filter(({ at }) => at > listedAt)];
}

export const findUpdateLoop = (updates: Update[], nodegroup: Nodegroup, context: Context) =>
  findLoop('updates', updates, whenListed(nodegroup, context), updateRecords(nodegroup, context));

const NEARLY_ALL = 0.9;
const SMALLEST_SAMPLE = 20;
/**
 * How long a running loop can go unseen at the end of a random sample, in mean gaps between sampled updates. A longer
 * silence happens by chance once in 3,000 times.
 */
const LONGEST_CHANCE_SILENCE = 8;

/** The loop that these updates of a sampled history stand for, scaled up to the whole of it. */
function estimateLoop(alike: Update[], nodegroup: Nodegroup, context: Context): LoopOf<Update> | undefined {
  const { read, updates, modifiedAt = 0, name } = nodegroup;
  const sample = sampleIn(read);
  const items = recent(alike, context);
  if (!sample || !isSome(items) || items.length <= context.thresholds.loopCount) return undefined;
  // Each sampled update stands for `weight` updates of the history. Those since `exactSince` stand for themselves.
  const exact = neighbours(nodegroup).length;
  const weight = (historyLength(nodegroup) - exact) / Math.max(updates.length - exact, 1);
  const count = Math.round(items.reduce((sum, { at }) => sum + (at < sample.exactSince ? weight : 1), 0));
  const [first, newestSampled] = [items[0].at, last(items).at];
  const gap = Math.max(newestSampled - first, 1) / count;

  // The loop's last update is probably not in the sample. The node group's last write may have been that update, but
  // only if it came soon enough after the newest sampled one, and before the part of the history that was read whole.
  const lastWrite = Math.max(modifiedAt, context.succeeded(name, updateAction(last(items))).at(-1)?.at ?? 0);
  const latestPossible = Math.min(sample.exactSince, newestSampled + LONGEST_CHANCE_SILENCE * gap * weight);
  const lastAt = Math.max(newestSampled, Math.min(lastWrite, latestPossible));
  const pace = { count, first, last: lastAt, perDay: DAY / gap, estimated: true as const };
  const isRunning = lastedLongEnough(pace, context) && !hasStopped(lastAt, gap, whenListed(nodegroup, context));
  return isRunning ? { ...pace, source: 'updates', records: updateRecords(nodegroup, context), items } : undefined;
}

/** Sampled updates are not neighbours, so they show a loop only where nearly all the newest of a type are alike. */
export function sampledLoops(
  nodegroup: Nodegroup,
  status: 'Successful' | 'Failed',
  context: Context,
): LoopOf<Update>[] {
  if (!sampleIn(nodegroup.read)) return [];
  const finished = classifyUpdates(nodegroup, context).filter((update) => update.status !== 'InProgress');
  return [...groupBy(finished, ({ type }) => type).values()].flatMap((ofType) => {
    const kindOf = (update: ClassifiedUpdate) => (update.status === status ? update.request : undefined);
    const newest = ofType.slice(-SMALLEST_SAMPLE);
    const [usual] = commonest(newest, kindOf);
    const kind = usual && usual.length >= NEARLY_ALL * SMALLEST_SAMPLE && kindOf(usual[0]);
    if (!kind || (status === 'Failed' && last(ofType).status === 'Successful')) return [];
    const alike = ofType.filter((update) => kindOf(update) === kind);
    return estimateLoop(alike, nodegroup, context) ?? [];
  });
}

export const isScaling = ({ params }: Update): boolean => 'DesiredSize' in params;

export const sureRepeats = (nodegroup: Nodegroup, context: Context): Update[] =>
  classifyUpdates(nodegroup, context).filter(({ verdict }) => verdict === 'repeat');

/** Loops of repeated updates, the longest first. People resize to the same size too, so those count only when fast. */
export function repeatLoops(nodegroup: Nodegroup, context: Context): LoopOf<Update>[] {
  const kinds = partition(sureRepeats(nodegroup, context), (update) => !isScaling(update));
  const exact = kinds.flatMap((alike) => findUpdateLoop(alike, nodegroup, context) ?? []);
  return [...exact, ...sampledLoops(nodegroup, 'Successful', context)]
    .filter(({ items, perDay }) => !isScaling(items[0]) || isFast(perDay, context))
    .sort((a, b) => b.count - a.count);
}
