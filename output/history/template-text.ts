/** A template's history for a person, on a page or two however long it is. */

import { uniq } from 'es-toolkit';
import { describeCause } from '../../core/attribution/culprit';
import { perDayOf } from '../../core/history/loops';
import { last, type Some } from '../../core/util/collections';
import { cadence, count, formatTime, list } from '../../core/util/text';
import { RESOURCE_NOUNS } from '../alerts/grouping';
import { wrapped } from '../text';
import { describeDifference } from './fields';
import { omittedLines, PAGE, type Selection } from './selection';
import type { Entry, TemplateHistory } from './template';

const INDENT = '    ';

/** Fewer changes of one kind in a row are more likely a person's than a loop's. */
const SHORTEST_SERIES = 4;

const block = ({ from, to }: Pick<Entry, 'from' | 'to'>, summary: unknown[], details: string[]): string[] => [
  wrapped(summary.filter(Boolean).join(', '), `${uniq([from, to]).join('-')}: `),
  ...details.map((detail) => wrapped(detail, INDENT)),
];

const period = (firstAt: string, lastAt: string): string =>
  uniq([firstAt, lastAt].map((time) => formatTime(Date.parse(time)))).join(' to ');

function entryLines(entry: Entry): string[] {
  const { kind, from, to, perDay, cause, session, comparedWith, differences = [], spelling = [] } = entry;
  const what = {
    first: from === 1 ? 'created' : 'the oldest stored',
    change: 'changed',
    'after-gap': `after deleted versions; ${differences.length > 0 ? 'against' : 'like'} version ${comparedWith}`,
    'no-change': 'no change',
    'side-by-side': `like version ${from - 1}, but kept for another group`,
  }[kind];
  const when = period(entry.firstAt, entry.lastAt);
  const who = [describeCause(cause), session && `(${session})`].filter(Boolean).join(' ');
  return block(
    entry,
    [what, from === to ? when : perDay && cadence(perDay), who],
    [
      ...(from === to ? [] : [when]),
      ...differences.map(describeDifference),
      ...(spelling.length > 0 ? [`only spelled differently: ${list(spelling)}`] : []),
    ],
  );
}

const changedFields = ({ differences = [] }: Entry): string[] => differences.map(({ field }) => field);

function seriesLines(series: Some<Entry>): string[] {
  const changes = series.filter(({ kind }) => kind === 'change');
  const newest = changes.at(-1);
  if (!newest || changes.length === 1) return series.flatMap(entryLines);
  const [{ from, firstAt }, { to, lastAt }] = [series[0], last(series)];
  const noops = to - from + 1 - changes.length;
  const perDay = perDayOf(changes.map((change) => ({ at: Date.parse(change.firstAt) })));
  const writers = uniq(changes.flatMap(({ cause }) => describeCause(cause) ?? []));
  // CloudTrail names the tool only for recent calls, so the fullest description stands for them all.
  const who = writers.filter((writer) => !writers.some((other) => other !== writer && other.endsWith(writer)));
  const what = `${count(changes.length, 'change')} to ${list(changedFields(newest), 3)}`;
  return block(
    { from, to },
    [what, perDay && cadence(perDay), noops > 0 && `with ${count(noops, 'no-op')}`, list(who, 3)],
    [
      period(firstAt, lastAt),
      ...(newest.differences ?? [])
        .filter(({ before, after }) => before !== undefined || after !== undefined)
        .map((difference) => `the last: ${describeDifference(difference)}`),
    ],
  );
}

/** Changes to the same fields in a row become one series, with the no-ops among them. Any other edit stands out. */
function foldSeries(entries: Entry[]): Some<Entry>[] {
  const runs: Some<Entry>[] = [];
  let fields: string | undefined;
  for (const entry of entries) {
    const own = entry.kind === 'change' ? changedFields(entry).join() : undefined;
    if (fields !== undefined && (entry.kind === 'no-change' || own === fields)) runs.at(-1)?.push(entry);
    else {
      runs.push([entry]);
      fields = own;
    }
  }
  return runs.flatMap((run) =>
    run.filter(({ kind }) => kind === 'change').length >= SHORTEST_SERIES
      ? [run]
      : run.map((entry): Some<Entry> => [entry]),
  );
}

function pageLines({ entries, omitted }: TemplateHistory, { limit = PAGE }: Selection): string[] {
  if (entries.length <= limit) return [...omittedLines(omitted), ...entries.flatMap(entryLines)];
  const page = foldSeries(entries).slice(-PAGE);
  return [...omittedLines(omitted + entries.length - page.flat().length), ...page.flatMap(seriesLines)];
}

function userLines({ inUse, running }: TemplateHistory): string[] {
  const line = (version: number | undefined, text: string) => wrapped(text, `${INDENT}${version ?? '?'}: `);
  const users = [
    ...inUse.map(({ version, asksFor, by }) =>
      line(version, `${RESOURCE_NOUNS[by.type]} ${by.name}${asksFor.startsWith('$') ? `, as ${asksFor}` : ''}`),
    ),
    ...running.map(({ version, instances, by }) =>
      line(version, `${count(instances, 'instance')} of ${RESOURCE_NOUNS[by.type]} ${by.name}`),
    ),
  ];
  return users.length > 0 ? ['In use:', ...users] : ['No group, fleet or compute environment that was read uses it.'];
}

export function templateHistoryText(history: TemplateHistory, selection: Selection = {}): string {
  const { resource, storedVersions, realChanges, noopCount, defaultVersion, latestVersion } = history;
  return [
    wrapped(`launch template ${resource.name} (${resource.id})`),
    wrapped(
      `${count(storedVersions, 'version')} stored: ${count(realChanges, 'real change')}, ${count(noopCount, 'no-op')}. The default is ${defaultVersion ?? 'not known'}, the latest ${latestVersion ?? 'not known'}.`,
    ),
    '',
    ...pageLines(history, selection),
    '',
    ...userLines(history),
  ].join('\n');
}
