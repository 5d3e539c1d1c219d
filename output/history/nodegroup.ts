import { uniq } from 'es-toolkit';
import { causeOfCalls, describeCause } from '../../core/attribution/culprit';
import { perDayOf } from '../../core/history/loops';
import { classifyUpdates, historyLength, updateAction } from '../../core/history/updates';
import { type Difference, diff } from '../../core/launch/diff';
import type { Cause } from '../../core/model/finding';
import type { Failure, Nodegroup, Update } from '../../core/model/inventory';
import { sampleIn } from '../../core/model/read';
import { nodegroupResource } from '../../core/model/resources';
import type { Context } from '../../core/usage/context';
import { isSome, last, runsBy, type Some } from '../../core/util/collections';
import { cadence, count, formatNumber, formatTime } from '../../core/util/text';
import { iso } from '../../core/util/time';
import { wrapped } from '../text';
import { describeDifference } from './fields';
import { omittedLines, PAGE, type Selection, select } from './selection';

interface Entry {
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

const INDENT = '    ';

function entryLines({
  kind,
  type,
  status,
  count: times,
  sampled,
  firstAt,
  lastAt,
  perDay,
  cause,
  differences = [],
  failure,
}: Entry): string[] {
  const [first = '', ...later] = uniq([firstAt, lastAt]).map((time) => formatTime(Date.parse(time)));
  const again = `${count(times, sampled ? 'sampled update' : 'update')}, ${status === 'Successful' ? 'no change' : `${status} again`}`;
  const summary = [kind === 'same' ? again : `${type}, ${status}`, perDay && cadence(perDay), describeCause(cause)];
  const details = [
    ...later.map((time) => `until ${time}`),
    ...differences.map((difference) =>
      difference.before === undefined ? `${difference.field}: ${difference.after}` : describeDifference(difference),
    ),
    ...(failure ? [`${failure.code}: ${failure.message}`] : []),
  ];
  return [
    wrapped(summary.filter(Boolean).join(', '), `${first}: `),
    ...details.map((detail) => wrapped(detail, INDENT)),
  ];
}

export function nodegroupHistoryText(
  { resource, updateCount, updatesRead, template, omitted, entries }: ReturnType<typeof nodegroupHistory>,
  { limit = PAGE }: Selection = {},
): string {
  const page = select(entries, { limit });
  const read = updatesRead < updateCount ? `, of which a sample of ${formatNumber(updatesRead)} was read` : '';
  const uses = template ? `version ${template.version} of ${template.name ?? template.id}` : 'no template of yours';
  return [
    wrapped(`node group ${resource.name}`),
    wrapped(`${count(updateCount, 'update')}${read}. It uses ${uses}.`),
    '',
    ...omittedLines(omitted + page.omitted),
    ...page.entries.flatMap(entryLines),
  ].join('\n');
}
