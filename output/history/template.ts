/** A template's history for a person, on a page or two however long it is. */
import { uniq } from 'es-toolkit';
import { describeCause } from '../../core/attribution/culprit';
import { onePage, type Series } from '../../core/queries/history/page';
import type { Entry, TemplateHistory } from '../../core/queries/history/template';
import { cadence, count, list, sentences } from '../../core/util/text';
import { joinLines, joinParagraphs, wrapped } from '../text';
import { describeResource, nameResource } from '../view/wording';
import { block, describeDifference, omittedLine, period } from './lines';

const numbers = ({ from, to }: Pick<Entry, 'from' | 'to'>): string => uniq([from, to]).join('-');

function entryText(entry: Entry): string {
  const { kind, from, to, perDay, cause, session, comparedWith, differences = [], spelling = [] } = entry;
  const what = {
    first: from === 1 ? 'created' : 'the oldest stored version',
    change: 'changed',
    'after-gap': `follows deleted versions, and ${differences.length > 0 ? 'differs from' : 'is the same as'} version ${comparedWith}`,
    'no-change': 'no change',
    'side-by-side': `like version ${from - 1}, but kept for another group`,
  }[kind];
  const when = period(entry);
  const who = sentences(describeCause(cause), session && `(${session})`);
  const details = [
    from !== to && when,
    ...differences.map(describeDifference),
    spelling.length > 0 && `written differently, with no effect: ${list(spelling)}`,
  ];
  return block(numbers(entry), [what, from === to ? when : perDay && cadence(perDay), who], details);
}

function seriesText(series: Series): string {
  const { changes, noops, perDay, causes, differences } = series;
  const writers = uniq(causes.flatMap((cause) => describeCause(cause) ?? []));
  // CloudTrail names the tool only for recent calls, so the fullest description stands for them all.
  const who = writers.filter((writer) => !writers.some((other) => other !== writer && other.endsWith(writer)));
  const fields = differences.map(({ field }) => field);
  const what = `${count(changes, 'change')} to ${list(fields, 3)}`;
  const summary = [what, perDay && cadence(perDay), noops > 0 && `with ${count(noops, 'no-op')}`, list(who, 3)];
  const lastValues = differences
    .filter(({ before, after }) => before !== undefined || after !== undefined)
    .map((difference) => `the last: ${describeDifference(difference)}`);
  return block(numbers(series), summary, [period(series), ...lastValues]);
}

function usersText({ inUse, running }: TemplateHistory): string {
  if (inUse.length === 0 && running.length === 0)
    return 'It is not used by any group, fleet or compute environment that ltaudit read.';
  const line = (version: number | undefined, text: string) => wrapped(text, `    ${version ?? '?'}: `);
  const alias = (asksFor: string) => (asksFor.startsWith('$') ? `, as ${asksFor}` : '');
  return joinLines(
    'In use:',
    inUse.map(({ version, asksFor, by }) => line(version, nameResource(by) + alias(asksFor))),
    running.map(({ version, instances, by }) =>
      line(version, `${count(instances, 'instance')} of ${nameResource(by)}`),
    ),
  );
}

export function templateHistoryText(history: TemplateHistory, limit?: number): string {
  const { resource, storedVersions, realChanges, noopCount, defaultVersion, latestVersion } = history;
  const summary = `${count(storedVersions, 'version')} stored: ${count(realChanges, 'real change')}, ${count(noopCount, 'no-op')}. The default is ${defaultVersion ?? 'not known'}, the latest ${latestVersion ?? 'not known'}.`;
  const page = onePage(history, limit);
  const entries = page.entries.map((entry) => (entry.kind === 'series' ? seriesText(entry) : entryText(entry)));
  return joinParagraphs(
    joinLines(wrapped(describeResource(resource)), wrapped(summary)),
    joinLines(omittedLine(page.omitted), entries),
    usersText(history),
    history.sharesNameWithGroup && 'An Auto Scaling group has the same name. For its history, pass --group.',
  );
}
