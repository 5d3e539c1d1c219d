/** Looks at what a name stands for: once, or again and again. */
import type { MemoryStore } from '../../adapters/aws/memory/memory';
import { historyLength } from '../../core/history/updates';
import { sampleIn } from '../../core/model/read';
import { isOnTime } from '../../core/queries/silence';
import type { Context } from '../../core/usage/context';
import { type SubjectOptions, savedInputNote } from '../subject';
import { judge, type Look, surelyGoesOn } from './judge';
import { readNamed } from './read';

/** Twice what it takes to see a loop that fills a history. */
const FIRST_SAMPLE = 40;
/** So many updates take a minute to read at the default rate. */
const LONG_HISTORY = 300;

/**
 * A small sample cannot show that there is no loop. It does show one that is on time, or that nothing has followed.
 * The whole history would tell sooner that it has stopped, with no wait for CloudTrail, so a short one is read for that.
 */
function isSettledBySample({ troubles, gaps }: Look, context: Context): boolean {
  const nodegroup = context.inventory.nodegroups.find(({ read }) => sampleIn(read));
  if (!nodegroup || gaps.length > 0) return true;
  const calls = context.succeeded(nodegroup.name, 'UpdateNodegroupVersion', 'UpdateNodegroupConfig');
  const lastWrite = Math.max(nodegroup.modifiedAt ?? 0, calls.at(-1)?.at ?? 0);
  return troubles.some(({ state, rhythm }) => {
    if (!rhythm || isOnTime(rhythm, context.now)) return true;
    if (rhythm.lastAt < lastWrite) return false;
    return state === 'stopped' ? calls.length > 0 : historyLength(nodegroup) > LONG_HISTORY;
  });
}

export async function lookOnce(name: string, options: SubjectOptions): Promise<Look> {
  const isAnswer = (context: Context) => surelyGoesOn(name, context);
  const context = await readNamed(name, options, { isAnswer, mostUpdates: FIRST_SAMPLE });
  const look = judge(name, context);
  if (options.from) return { ...look, notes: [...look.notes, savedInputNote(context)] };
  return isSettledBySample(look, context) ? look : judge(name, await readNamed(name, options, { isAnswer }));
}

/** Gives a function that looks again and again. It reads only what is new, and only what is new can show that trouble goes on. */
export function watcher(name: string, options: SubjectOptions): () => Promise<Look> {
  const entries = new Map<string, Uint8Array>();
  const store: MemoryStore = {
    load: async () => new Map(entries),
    async save(written) {
      for (const [slot, bytes] of written) entries.set(slot, bytes);
    },
  };
  let began: number | undefined;
  return async () => {
    const isAnswer = (context: Context) => surelyGoesOn(name, context, began ?? context.now);
    const context = await readNamed(name, options, { isAnswer, store });
    began ??= context.now;
    return judge(name, context, began);
  };
}
