import type { Template } from '../inventory';
import { DAY } from '../time';
import type { Context } from './context';
import { type Loop, loopOf } from './loops';
import { riseBetween } from './trend';

/**
 * The pace of the last day or more of writes, when most of them have been deleted again. A controller that prunes as
 * it writes leaves too few versions to time, so only the numbers show its loop.
 */
export function prunedRise({ versions, partial }: Template): Loop | undefined {
  const newest = versions.at(-1);
  if (!newest || partial) return undefined;
  const start = Math.max(
    versions.findLastIndex(({ at }) => newest.at - at > DAY),
    0,
  );
  const rise = riseBetween(versions[start] ?? newest, newest);
  const stored = versions.length - 1 - start;
  return stored < rise.count / 2 ? rise : undefined;
}

/** Whether versions keep being deleted. CloudTrail tells that from a single clean-up, which the numbers cannot. */
export function isBeingPruned(template: Template, context: Context): boolean {
  const deletions = context.succeeded(template.id, 'DeleteLaunchTemplateVersions');
  const newest = deletions.at(-1);
  if (!newest || context.now - newest.at > DAY) return prunedRise(template) !== undefined;
  return loopOf(deletions, context) !== undefined;
}
