/** A node group's updates, each classified against the last successful one of its type. */
import { stringify } from 'safe-stable-stringify';
import type { Nodegroup, Update } from '../model/inventory';
import { lacksSome, sampleIn } from '../model/read';
import type { Context } from '../usage/context';
import { updatedTemplate } from '../usage/groups';
import { groupBy, runsBy } from '../util/collections';
import type { Present } from './loops';
import { versionHistory } from './template-history';

export const UPDATE_ACTIONS = ['UpdateNodegroupVersion', 'UpdateNodegroupConfig'];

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
function requestKey(update: Update, nodegroup: Nodegroup, context: Context): string {
  const params = Object.fromEntries(Object.entries(update.params).map(([name, value]) => [name, inOneOrder(value)]));
  return stringify([update.type, params, reachOfAlias(update, nodegroup, context)]);
}

export interface ClassifiedUpdate extends Update {
  /** Equal for updates that ask for the same thing. */
  request: string;
  /**
   * `repeat`: it asks for what the last successful update of its type asked for.
   * `likely-repeat`: the update before it was not read, but a long run of sampled updates all ask for this.
   * `unknown`: its parameters, or the update to compare it with, were not read.
   */
  verdict: 'change' | 'repeat' | 'likely-repeat' | 'unknown';
}

/** Two requests that take turns would give this many equal ones in a row in one random sample of a million. */
const SURE_RUN = 20;

export const hasParameters = ({ params }: Update): boolean => Object.keys(params).length > 0;

function likelyRepeats(updates: ClassifiedUpdate[]): ClassifiedUpdate[] {
  const successful = updates.filter((update) => update.status === 'Successful' && hasParameters(update));
  return [...groupBy(successful, ({ type }) => type).values()]
    .flatMap((ofType) => runsBy(ofType, ({ request }) => request))
    .flatMap((run) => (run.length >= SURE_RUN ? run.slice(1) : []));
}

/** Oldest first. */
export function classifyUpdates(nodegroup: Nodegroup, context: Context): ClassifiedUpdate[] {
  const exactSince = sampleIn(nodegroup.read)?.exactSince ?? 0;
  const lastSuccess = new Map<string, ClassifiedUpdate>();
  function verdictOf(update: Update, request: string): ClassifiedUpdate['verdict'] {
    const before = lastSuccess.get(update.type);
    const isComparable = before ? hasParameters(before) : !lacksSome(nodegroup.read);
    if (!hasParameters(update) || !isComparable) return 'unknown';
    return before?.request === request ? 'repeat' : 'change';
  }
  const updates = nodegroup.updates.map((update) => {
    const request = requestKey(update, nodegroup, context);
    const classified = { ...update, request, verdict: verdictOf(update, request) };
    if (update.status === 'Successful' && update.at >= exactSince) lastSuccess.set(update.type, classified);
    return classified;
  });
  if (historyLength(nodegroup) > updates.length)
    for (const update of likelyRepeats(updates)) if (update.verdict !== 'repeat') update.verdict = 'likely-repeat';
  return updates;
}

export const isRepeat = ({ verdict }: Pick<ClassifiedUpdate, 'verdict'>): boolean =>
  verdict === 'repeat' || verdict === 'likely-repeat';
