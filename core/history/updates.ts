import { stringify } from 'safe-stable-stringify';
import type { Nodegroup, Update } from '../model/inventory';
import { sampleIn } from '../model/read';
import type { Context } from '../usage/context';
import { updatedTemplate } from '../usage/groups';
import { commonest, groupBy, isSome, last, type Some } from '../util/collections';
import { DAY } from '../util/time';
import { hasStopped, type Loop, lastedLongEnough, type Present, recent } from './loops';
import { versionHistory } from './template-history';

export const updateAction = ({ type }: Update): string =>
  type === 'ConfigUpdate' ? 'UpdateNodegroupConfig' : 'UpdateNodegroupVersion';

/** The updates that have no unread ones between them. */
export function neighbours({ updates, read }: Nodegroup): Update[] {
  const sample = sampleIn(read);
  return sample ? updates.filter(({ at }) => at >= sample.exactSince) : updates;
}

/** Whether updates have stopped is judged as of their listing, since later ones are not known. */
export const whenListed = ({ listedAt }: Nodegroup, { now, thresholds }: Present): Present => ({
  now: Math.min(listedAt ?? now, now),
  thresholds,
});

/** How many updates its history holds, read or not. */
export const historyLength = ({ updates, read }: Nodegroup): number => sampleIn(read)?.total ?? updates.length;

/** Labels and taints are JSON inside a string, in no fixed order. */
function inOneOrder(value: string): unknown {
  if (!/^\s*[[{]/.test(value)) return value;
  try {
    return JSON.parse(value, (_, item) =>
      Array.isArray(item) ? item.map((element) => stringify(element)).sort() : item,
    );
  } catch {
    return value;
  }
}

/** The highest number that an update's alias can have meant. */
function reachOfAlias(update: Update, nodegroup: Nodegroup, context: Context): number | undefined {
  const alias = update.params.LaunchTemplateVersion;
  const template = alias?.startsWith('$') ? updatedTemplate(update, nodegroup, context) : undefined;
  const newest = template && versionHistory(template, context).storedAt(update.at)?.number;
  return newest && alias === '$Default' ? Math.min(newest, template.defaultVersion ?? newest) : newest;
}

/** Equal for updates that ask for the same thing. An alias does not, once it may stand for another version. */
export function requestKey(update: Update, nodegroup: Nodegroup, context: Context): string {
  const params = Object.fromEntries(Object.entries(update.params).map(([name, value]) => [name, inOneOrder(value)]));
  return stringify([update.type, params, reachOfAlias(update, nodegroup, context)]);
}

/** The updates that have the type and parameters of the last successful update of that type. */
export function repeatedUpdates(nodegroup: Nodegroup, context: Context): Update[] {
  const inForce = new Map<string, string>();
  return neighbours(nodegroup).filter((update) => {
    const request = requestKey(update, nodegroup, context);
    const isRepeat = inForce.get(update.type) === request && Object.keys(update.params).length > 0;
    if (update.status === 'Successful') inForce.set(update.type, request);
    return isRepeat;
  });
}

const NEARLY_ALL = 0.9;
const SMALLEST_SAMPLE = 20;
/**
 * How long a running loop can go unseen at the end of a random sample, in mean gaps between sampled updates. A longer
 * silence happens by chance once in 3,000 times.
 */
const LONGEST_CHANCE_SILENCE = 8;

export type UpdateLoop = Loop & { items: Some<Update>; estimated?: true };

/** The loop that these updates of a sampled history stand for, scaled up to the whole of it. */
function estimateLoop(alike: Update[], nodegroup: Nodegroup, context: Context): UpdateLoop | undefined {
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
  const loop = { items, count, first, last: lastAt, perDay: DAY / gap, estimated: true as const };
  return lastedLongEnough(loop, context) && !hasStopped(lastAt, gap, whenListed(nodegroup, context)) ? loop : undefined;
}

/** Sampled updates are not neighbours, so they show a loop only where nearly all the newest of a type are alike. */
export function sampledLoops(nodegroup: Nodegroup, status: 'Successful' | 'Failed', context: Context): UpdateLoop[] {
  if (!sampleIn(nodegroup.read)) return [];
  const finished = nodegroup.updates.filter((update) => update.status !== 'InProgress');
  return [...groupBy(finished, ({ type }) => type).values()].flatMap((ofType) => {
    const kindOf = (update: Update) => (update.status === status ? requestKey(update, nodegroup, context) : undefined);
    const newest = ofType.slice(-SMALLEST_SAMPLE);
    const [usual] = commonest(newest, kindOf);
    const kind = usual && usual.length >= NEARLY_ALL * SMALLEST_SAMPLE && kindOf(usual[0]);
    if (!kind || (status === 'Failed' && last(ofType).status === 'Successful')) return [];
    const alike = ofType.filter((update) => kindOf(update) === kind);
    return estimateLoop(alike, nodegroup, context) ?? [];
  });
}
