/** A node group's history as data: each update, and each run of updates that repeat it. */
import { causeOfCalls } from '../../attribution/culprit';
import { perDayOf } from '../../history/loops';
import { classifyUpdates, historyLength, updateAction } from '../../history/updates';
import { type Difference, diff } from '../../launch/diff';
import type { Cause } from '../../model/finding';
import type { Failure, Nodegroup, Update } from '../../model/inventory';
import { sampleIn } from '../../model/read';
import { nodegroupResource } from '../../model/resources';
import type { Context } from '../../usage/context';
import { isSome, last, runsBy, type Some } from '../../util/collections';
import { iso } from '../../util/time';
import { type Selection, select } from './selection';

export interface Entry {
  /** `same`: these updates ask for what the one before them asked for, and ended as it did. */
  kind: 'update' | 'same';
  type: string;
  status: string;
  count: number;
  /** They are a sample, so there were more, and others may lie between them. */
  sampled?: true;
  firstAt: string;
  lastAt: string;
  perDay?: number;
  cause: Cause;
  /** Against the parameters of the successful updates before it. */
  differences?: Difference[];
  failure?: Failure;
}

function allEntries(nodegroup: Nodegroup, context: Context): Entry[] {
  const span = (updates: Some<Update>) => {
    const [{ type, status, at }] = updates;
    const cause = causeOfCalls(updates, context.succeeded(nodegroup.name, updateAction(updates[0])));
    const sampled = at < (sampleIn(nodegroup.read)?.exactSince ?? 0) || undefined;
    return { type, status, count: updates.length, sampled, firstAt: iso(at), lastAt: iso(last(updates).at), cause };
  };
  let inForce: Update['params'] = {};
  const runs = runsBy(classifyUpdates(nodegroup, context), ({ status, request }) => status + request);
  return runs.flatMap(([head, ...rest]): Entry[] => {
    const asked = { ...inForce, ...head.params };
    const entry: Entry = { kind: 'update', ...span([head]), differences: diff(inForce, asked), failure: head.failure };
    if (head.status === 'Successful') inForce = asked;
    if (!isSome(rest)) return [entry];
    const same = span(rest);
    return [entry, { kind: 'same', ...same, perDay: same.sampled ? undefined : perDayOf(rest) }];
  });
}

export const nodegroupHistory = (nodegroup: Nodegroup, context: Context, selection: Selection = {}) => ({
  resource: nodegroupResource(nodegroup),
  updateCount: historyLength(nodegroup),
  updatesRead: nodegroup.updates.length,
  template: nodegroup.template,
  ...select(allEntries(nodegroup, context), selection),
});

export type NodegroupHistory = ReturnType<typeof nodegroupHistory>;
