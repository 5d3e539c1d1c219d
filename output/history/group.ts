/** The history of a node group or an Auto Scaling group, for a person. */
import { compact, uniq } from 'es-toolkit';
import { describeCause } from '../../core/attribution/culprit';
import type { Entry } from '../../core/queries/history/entries';
import type { GroupHistory, NodegroupHistory } from '../../core/queries/history/group';
import { PAGE, select } from '../../core/queries/history/selection';
import { cadence, count, formatNumber, formatTime, list, sentences } from '../../core/util/text';
import { joinLines, joinParagraphs, type Part, wrapped } from '../text';
import { nameResource } from '../view/wording';
import { block, describeDifference, omittedLine } from './lines';

function whatHappened({ kind, type, status, count: times, sampled, noChange }: Entry): Part[] {
  if (kind === 'update') return [type, status, noChange && 'no change'];
  const more = `${formatNumber(times)} more${sampled ? ' in the sample' : ''}`;
  if (status !== 'Successful') return [more, `${status} again`];
  return [more, noChange ? 'no change' : kind === 'same' && 'with the same request'];
}

function entryText(entry: Entry): string {
  const { firstAt, lastAt, perDay, cause, unknown, differences = [], failure } = entry;
  const [first = '', ...later] = uniq([firstAt, lastAt]).map((time) => formatTime(Date.parse(time)));
  const details = [
    ...later.map((time) => `until ${time}`),
    ...differences.map((difference) =>
      difference.before === undefined ? `${difference.field}: ${difference.after}` : describeDifference(difference),
    ),
    unknown && `What ${entry.count === 1 ? 'it' : 'they'} changed is not known: the parameters were not available.`,
    compact([failure?.code, failure?.message]).join(': '),
  ];
  return block(first, [...whatHappened(entry), perDay && cadence(perDay), describeCause(cause)], details);
}

function nodegroupSummary({ updateCount, updatesRead, template }: NodegroupHistory): string {
  const read = updatesRead < updateCount ? `, of which a sample of ${formatNumber(updatesRead)} was read` : '';
  const uses = template ? `version ${template.version} of ${template.name ?? template.id}` : 'no template of yours';
  return `${count(updateCount, 'update')}${read}. It uses ${uses}.`;
}

const groupSummary = ({ launches, desired, inService, unread }: GroupHistory): string =>
  sentences(
    launches.length > 0 ? `It launches ${list(launches)}.` : 'It uses no launch template.',
    desired !== undefined && inService !== undefined && `It has ${inService} of ${desired} in service.`,
    unread.length > 0 && `Not read: ${list(unread)}.`,
  );

export function groupHistoryText(history: GroupHistory | NodegroupHistory, limit = PAGE): string {
  const summary = 'updateCount' in history ? nodegroupSummary(history) : groupSummary(history);
  const page = select(history.entries, { limit });
  return joinParagraphs(
    joinLines(wrapped(nameResource(history.resource)), wrapped(summary)),
    joinLines(omittedLine(history.omitted + page.omitted), page.entries.map(entryText)) || 'Nothing is on record.',
  );
}
