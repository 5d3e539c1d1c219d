import { DescribeUpdateCommand, paginateListUpdates } from '@aws-sdk/client-eks';
import { partition } from 'es-toolkit';
import pLimit from 'p-limit';
import { byTime, type Nodegroup, type Update } from '../../../core/model/inventory';
import { FAILED, sampled, WHOLE } from '../../../core/model/read';
import { byText } from '../../../core/util/collections';
import { hashBytes, hashValue } from '../../../core/util/hash';
import { unlessGone } from '../../aws/client';
import type { Kind } from '../../aws/memory/memory';
import type { Scan } from '../../aws/scan';
import type { Job, NodegroupUpdates } from '../source';
import { updateRecord } from './record';

/** A longer history is sampled, since EKS lists ids in no order and each takes a call to describe. */
const MOST_DESCRIBED = 1000;
const SAMPLE_SIZE = 300;

/** A listing after which every new update was described. */
interface Listed {
  at: number;
  /** The node group's, at that time. */
  modifiedAt?: number;
  state: string;
}

interface UpdateLog {
  /** Distinguishes a node group from an earlier one of the same name. */
  arn?: string;
  updates: Update[];
  /** Marks of the ids that are known to be old, and are not in the sample. */
  passedOver: string[];
  exactSince?: number;
  listed?: Listed;
}

const NEVER_LISTED: Listed = { at: 0, state: '' };

/** A node group, with what earlier scans have read of its updates. */
export interface Known {
  nodegroup: Nodegroup;
  log: UpdateLog;
  listed: Listed;
}

/** What changes about a node group when an update of it does something, or goes wrong. */
export const stateHash = ({ template, health }: Nodegroup): string => hashValue([template, health]);

export const UPDATES: Kind<UpdateLog> = { name: 'updates', scheme: '1' };

/** 48 bits of an id's hash. The ids with the lowest marks are the sample, which keeps it uniform as the history grows. */
const toMark = (id: string): string => hashBytes(id).slice(0, 8);
const byMark = (ids: string[]): string[] =>
  ids
    .map((id) => ({ id, mark: toMark(id) }))
    .sort((a, b) => byText(a.mark, b.mark))
    .map(({ id }) => id);

/** Keeps the newest updates and a sample of the rest, so that the log stays small however long the loop runs. */
function trimmed(log: UpdateLog): UpdateLog {
  const updates = log.updates.toSorted(byTime);
  const exactSince = Math.max(
    log.exactSince ?? 0,
    updates.length > MOST_DESCRIBED ? (updates.at(-MOST_DESCRIBED)?.at ?? 0) : 0,
  );
  const dropped = new Set(byMark(updates.filter(({ at }) => at < exactSince).map(({ id }) => id)).slice(SAMPLE_SIZE));
  if (dropped.size === 0) return { ...log, updates };
  const passedOver = [...log.passedOver, ...[...dropped].map(toMark)].sort(byText);
  return { ...log, updates: updates.filter(({ id }) => !dropped.has(id)), passedOver, exactSince };
}

/** The log with only the finished updates that EKS still lists, and the ids to describe. */
function plan(remembered: UpdateLog, ids: Set<string>, listedAt: number, most = MOST_DESCRIBED) {
  // An update that was in progress and cannot be read again is left out, since it may have ended.
  const updates = remembered.updates.filter(({ id, status }) => ids.has(id) && status !== 'InProgress');
  const finished = new Set(updates.map(({ id }) => id));
  const oldMarks = new Set(remembered.passedOver);
  const others = [...ids].filter((id) => !finished.has(id)).map((id) => ({ id, mark: toMark(id) }));
  const [old, unread] = partition(others, ({ mark }) => oldMarks.has(mark));
  if (unread.length <= most) {
    const passedOver = old.map(({ mark }) => mark).sort(byText);
    const exactSince = passedOver.length > 0 ? remembered.exactSince : undefined;
    return { log: { updates, passedOver, exactSince }, wanted: byMark(unread.map(({ id }) => id)) };
  }
  const all = byMark([...ids]);
  const size = Math.min(most, SAMPLE_SIZE);
  const passedOver = all.slice(size).map(toMark);
  return { log: { updates: [], passedOver, exactSince: listedAt }, wanted: all.slice(0, size) };
}

export function recall(nodegroup: Nodegroup, { memory }: Scan): Known {
  const stored = memory.get(UPDATES, nodegroup.name);
  const log = stored && stored.arn === nodegroup.arn ? stored : { updates: [], passedOver: [] };
  return { nodegroup, log, listed: log.listed ?? NEVER_LISTED };
}

export const historySize = ({ updates, passedOver }: UpdateLog): number => updates.length + passedOver.length;

export const fromLog = ({ name }: Nodegroup, log: UpdateLog): NodegroupUpdates => ({
  name,
  updates: log.updates,
  read: log.exactSince === undefined ? WHOLE : sampled(log.exactSince, historySize(log)),
});

/**
 * Lists a node group's updates, and describes those that are new or were still in progress.
 * A routine listing is one that every scan makes, so it is not written down unless it finds something.
 */
export async function listUpdates(
  { nodegroup, log: remembered }: Known,
  { scan, attempt, parse }: Job<NodegroupUpdates>,
  isRoutine: boolean,
): Promise<NodegroupUpdates> {
  const { eks, memory } = scan;
  const [name, nodegroupName] = nodegroup.name.split('/');
  const ids = new Set<string>();
  let isGone = false;
  const noteGone = (error: unknown) => {
    unlessGone(error);
    isGone = true;
  };

  const startedAt = scan.clock.now();
  const list = async () => {
    for await (const page of paginateListUpdates({ client: eks }, { name, nodegroupName, maxResults: 100 })) {
      for (const id of page.updateIds ?? []) ids.add(id);
    }
  };
  const isListed = await attempt(() => list().catch(noteGone), { resource: nodegroup });
  if (!isListed || isGone) return { name: nodegroup.name, updates: [], read: FAILED, isGone: isGone || undefined };

  const listedAt = scan.clock.now();
  const { log, wanted } = plan(remembered, ids, listedAt, scan.focus?.mostUpdates);
  const updates: Update[] = [...log.updates];
  scan.pacers.eks.expect(wanted.length);
  const describe = async (updateId: string) => {
    const { update } = await eks.send(new DescribeUpdateCommand({ name, nodegroupName, updateId }));
    updates.push(...parse(updateRecord, [update]));
  };
  const results = await pLimit(4).map(wanted, (id) =>
    attempt(() => describe(id).catch(noteGone), { action: 'eks:DescribeUpdate', resource: nodegroup }),
  );

  const isComplete = results.every(Boolean) && !isGone;
  const listed =
    isRoutine && wanted.length === 0
      ? remembered.listed
      : { at: startedAt, modifiedAt: nodegroup.modifiedAt, state: stateHash(nodegroup) };
  const kept = trimmed({ ...log, arn: nodegroup.arn, updates, listed: isComplete ? listed : undefined });
  memory.set(UPDATES, nodegroup.name, kept);
  // An unread update could lie between any two others, so no two count as consecutive.
  return isComplete
    ? fromLog(nodegroup, kept)
    : { name: nodegroup.name, updates: kept.updates, read: sampled(listedAt, ids.size) };
}
