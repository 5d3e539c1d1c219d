/** A template's history for a person, on a page or two however long it is. */

import { uniq } from 'es-toolkit';
import { describeCause } from '../../core/attribution/culprit';
import { onePage, type Series } from '../../core/queries/history/page';
import type { Entry, TemplateHistory } from '../../core/queries/history/template';
import { cadence, count, list } from '../../core/util/text';
import { wrapped } from '../text';
import { RESOURCE_NOUNS } from '../view/wording';
import { block, describeDifference, omittedLines, period } from './lines';

const numbers = ({ from, to }: Pick<Entry, 'from' | 'to'>): string => uniq([from, to]).join('-');

function entryLines(entry: Entry): string[] {
  const { kind, from, to, perDay, cause, session, comparedWith, differences = [], spelling = [] } = entry;
  const what = {
    first: from === 1 ? 'created' : 'the oldest stored version',
    change: 'changed',
    'after-gap': `follows deleted versions, and ${differences.length > 0 ? 'differs from' : 'is the same as'} version ${comparedWith}`,
    'no-change': 'no change',
    'side-by-side': `like version ${from - 1}, but kept for another group`,
  }[kind];
  const when = period(entry);
  const who = [describeCause(cause), session && `(${session})`].filter(Boolean).join(' ');
  return block(
    numbers(entry),
    [what, from === to ? when : perDay && cadence(perDay), who],
    [
      ...(from === to ? [] : [when]),
      ...differences.map(describeDifference),
      ...(spelling.length > 0 ? [`written differently, with no effect: ${list(spelling)}`] : []),
    ],
  );
}

function seriesLines(series: Series): string[] {
  const { changes, noops, perDay, causes, differences } = series;
  const writers = uniq(causes.flatMap((cause) => describeCause(cause) ?? []));
  // CloudTrail names the tool only for recent calls, so the fullest description stands for them all.
  const who = writers.filter((writer) => !writers.some((other) => other !== writer && other.endsWith(writer)));
  const what = `${count(changes, 'change')} to ${list(
    differences.map(({ field }) => field),
    3,
  )}`;
  return block(
    numbers(series),
    [what, perDay && cadence(perDay), noops > 0 && `with ${count(noops, 'no-op')}`, list(who, 3)],
    [
      period(series),
      ...differences
        .filter(({ before, after }) => before !== undefined || after !== undefined)
        .map((difference) => `the last: ${describeDifference(difference)}`),
    ],
  );
}

function userLines({ inUse, running }: TemplateHistory): string[] {
  const line = (version: number | undefined, text: string) => wrapped(text, `    ${version ?? '?'}: `);
  const users = [
    ...inUse.map(({ version, asksFor, by }) =>
      line(version, `${RESOURCE_NOUNS[by.type]} ${by.name}${asksFor.startsWith('$') ? `, as ${asksFor}` : ''}`),
    ),
    ...running.map(({ version, instances, by }) =>
      line(version, `${count(instances, 'instance')} of ${RESOURCE_NOUNS[by.type]} ${by.name}`),
    ),
  ];
  return users.length > 0
    ? ['In use:', ...users]
    : ['It is not used by any group, fleet or compute environment that ltaudit read.'];
}

export function templateHistoryText(history: TemplateHistory, limit?: number): string {
  const page = onePage(history, limit);
  const { resource, storedVersions, realChanges, noopCount, defaultVersion, latestVersion } = history;
  return [
    wrapped(`launch template ${resource.name} (${resource.id})`),
    wrapped(
      `${count(storedVersions, 'version')} stored: ${count(realChanges, 'real change')}, ${count(noopCount, 'no-op')}. The default is ${defaultVersion ?? 'not known'}, the latest ${latestVersion ?? 'not known'}.`,
    ),
    '',
    ...omittedLines(page.omitted),
    ...page.entries.flatMap((entry) => (entry.kind === 'series' ? seriesLines(entry) : entryLines(entry))),
    '',
    ...userLines(history),
    ...(history.sharesNameWithGroup
      ? ['', 'An Auto Scaling group has the same name. For its history, pass --group.']
      : []),
  ].join('\n');
}
