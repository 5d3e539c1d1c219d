/** Reads for `verify`, and no more than its answer needs: CloudTrail and a node group's updates are slow to read. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { TrailEvent } from '../../core/model/inventory';
import { isSettledBySample, isSurelyOngoing, pauseAfter, type Verification, verify } from '../../core/queries/verify';
import type { Context } from '../../core/usage/context';
import type { MemoryStore } from '../aws/memory/memory';
import type { LiveAccount } from './account';
import { GROUP_WRITES, isNodegroupName, isTemplateId, type ReadPlan, referenceTo } from './one-resource';

interface Depth {
  /** Whether what has been read so far gives an answer that nothing more could change. */
  isAnswer(context: Context): boolean;
  mostUpdates?: number;
  store?: MemoryStore;
}

const WRITES = {
  template: ['CreateLaunchTemplateVersion', 'ModifyLaunchTemplate', 'CreateLaunchTemplate', 'CreateFleet'],
  templateDeletion: ['DeleteLaunchTemplateVersions', 'DeleteLaunchTemplate'],
  nodegroup: ['UpdateNodegroupVersion', 'UpdateNodegroupConfig', 'CreateNodegroup', 'DeleteNodegroup'],
  group: GROUP_WRITES,
};

/** A resource's newest calls of an action show its rhythm, whether it has succeeded since it last failed, and 24 repeats. */
const ENOUGH_CALLS = 30;

function planFor(name: string, { isAnswer, mostUpdates, store }: Depth): ReadPlan {
  // A call may give a template's name or its id.
  const names = new Set<string | undefined>([name]);
  let callsWanted = ENOUGH_CALLS;
  const hasEnough = (events: readonly TrailEvent[]) =>
    events.filter(({ subject }) => names.has(subject?.id) || names.has(subject?.name)).length >= callsWanted;

  async function read(account: LiveAccount): Promise<unknown> {
    if (isNodegroupName(name)) {
      await account.readNodegroup(name);
      if (account.inventory().nodegroups.length > 0)
        return isAnswer(account.context()) || account.readEvents(WRITES.nodegroup);
    }
    const template = await account.readTemplate(referenceTo(name));
    if (template) names.add(template.id).add(template.name);
    if (!isTemplateId(name)) await account.readGroup(name);
    if (isAnswer(account.context())) return;

    const isGroup = account.inventory().groups.length > 0;
    if (!isGroup && !isTemplateId(name) && !isNodegroupName(name)) {
      // A group that cannot be created is the likeliest problem that only CloudTrail shows. One page may show it.
      callsWanted = 0;
      await account.readEvents(['CreateAutoScalingGroup']);
      if (isAnswer(account.context())) return;
      callsWanted = ENOUGH_CALLS;
    }
    const isNothing = !template && !isGroup;
    await account.readEvents([
      ...(isNothing && isNodegroupName(name) ? WRITES.nodegroup : []),
      ...(template || isNothing ? WRITES.template : []),
      ...(template ? WRITES.templateDeletion : []),
      ...(isTemplateId(name) ? [] : WRITES.group),
    ]);
  }
  return { read, focus: { hasEnough, mostUpdates }, store };
}

type Reader = (plan: ReadPlan) => Promise<Context>;

/** Twice as many updates as it takes to see a loop that fills a history. */
const FIRST_SAMPLE = 40;

export async function verifyOnce(name: string, read: Reader): Promise<Verification> {
  const isAnswer = (context: Context) => isSurelyOngoing(name, context);
  const context = await read(planFor(name, { isAnswer, mostUpdates: FIRST_SAMPLE }));
  const first = verify(name, context);
  return isSettledBySample(first, context) ? first : verify(name, await read(planFor(name, { isAnswer })));
}

/**
 * Checks until it is no longer too early to say, and gives `onWait` each answer before the last. Each check reads only
 * what is new, and only what is new counts as happening again.
 */
export async function verifyUntilKnown(name: string, read: Reader, onWait: (latest: Verification) => void) {
  const entries = new Map<string, Uint8Array>();
  const store: MemoryStore = {
    load: async () => new Map(entries),
    async save(written) {
      for (const [slot, bytes] of written) entries.set(slot, bytes);
    },
  };
  let began: number | undefined;
  const isAnswer = (context: Context) => isSurelyOngoing(name, context, began ?? context.now);
  for (;;) {
    const context = await read(planFor(name, { isAnswer, store }));
    began ??= context.now;
    const latest = verify(name, context, began);
    const pause = pauseAfter(latest);
    if (pause === undefined) return latest;
    onWait(latest);
    await sleep(pause);
  }
}
