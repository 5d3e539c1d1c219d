import { uniq } from 'es-toolkit';
import { describeCause } from '../../core/attribution/culprit';
import type { Entry, NodegroupHistory } from '../../core/queries/history/group';
import { PAGE, select } from '../../core/queries/history/selection';
import { cadence, count, formatNumber, formatTime } from '../../core/util/text';
import { wrapped } from '../text';
import { block, describeDifference, omittedLines } from './lines';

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
  return block(first, summary, details);
}

export function nodegroupHistoryText(
  { resource, updateCount, updatesRead, template, omitted, entries }: NodegroupHistory,
  limit = PAGE,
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
