/** The history of a node group or an Auto Scaling group, for a person. */
import { compact, uniq } from 'es-toolkit';
import { describeCause } from '../../core/attribution/culprit';
import type { Entry } from '../../core/queries/history/entries';
import type { GroupHistory, NodegroupHistory } from '../../core/queries/history/group';
import { PAGE, select } from '../../core/queries/history/selection';
import { cadence, count, formatNumber, formatTime, list, sentences } from '../../core/util/text';
import { wrapped } from '../text';
import { block, describeDifference, omittedLines } from './lines';

function whatHappened({ kind, type, status, count: times, sampled, noChange }: Entry): (string | false | undefined)[] {
  if (kind === 'update') return [type, status, noChange && 'no change'];
  const more = `${formatNumber(times)} more${sampled ? ' in the sample' : ''}`;
  if (status !== 'Successful') return [more, `${status} again`];
  return [more, noChange ? 'no change' : kind === 'same' && 'with the same request'];
}

function entryLines(entry: Entry): string[] {
  const { firstAt, lastAt, perDay, cause, unknown, differences = [], failure } = entry;
  const [first = '', ...later] = uniq([firstAt, lastAt]).map((time) => formatTime(Date.parse(time)));
  const details = [
    ...later.map((time) => `until ${time}`),
    ...differences.map((difference) =>
      difference.before === undefined ? `${difference.field}: ${difference.after}` : describeDifference(difference),
    ),
    unknown && `What ${entry.count === 1 ? 'it' : 'they'} changed is not known: the parameters were not available.`,
    [failure?.code, failure?.message].filter(Boolean).join(': '),
  ];
  return block(first, [...whatHappened(entry), perDay && cadence(perDay), describeCause(cause)], compact(details));
}

function pageText(title: string, summary: string, { omitted, entries }: GroupHistory | NodegroupHistory, limit = PAGE) {
  const page = select(entries, { limit });
  const lines = [...omittedLines(omitted + page.omitted), ...page.entries.flatMap(entryLines)];
  return [wrapped(title), wrapped(summary), '', ...(lines.length > 0 ? lines : ['Nothing is on record.'])].join('\n');
}

export function nodegroupHistoryText(history: NodegroupHistory, limit?: number): string {
  const { resource, updateCount, updatesRead, template } = history;
  const read = updatesRead < updateCount ? `, of which a sample of ${formatNumber(updatesRead)} was read` : '';
  const uses = template ? `version ${template.version} of ${template.name ?? template.id}` : 'no template of yours';
  return pageText(
    `node group ${resource.name}`,
    `${count(updateCount, 'update')}${read}. It uses ${uses}.`,
    history,
    limit,
  );
}

export function groupHistoryText(history: GroupHistory, limit?: number): string {
  const { resource, launches, desired, inService, unread } = history;
  const summary = sentences(
    launches.length > 0 ? `It launches ${list(launches)}.` : 'It uses no launch template.',
    desired !== undefined && inService !== undefined && `It has ${inService} of ${desired} in service.`,
    unread.length > 0 && `Not read: ${list(unread)}.`,
  );
  return pageText(`Auto Scaling group ${resource.name}`, summary, history, limit);
}
