/** The table's end: what was not read or not judged. What many accounts have in common is said once. */

import { uniq } from 'es-toolkit';
import { describeGap, type Paint, wrapped } from '../../cli/terminal';
import type { Gap, Report } from '../../core/model/report';
import { groupBy } from '../../core/util/collections';
import { list } from '../../core/util/text';
import { describeTarget } from './facts';

/** Up to this many accounts or regions each get their own gap or note. */
const MOST_REPEATS = 3;

interface Remark {
  place: string;
  text: string;
}

const REGION_CODES = /\b[a-z]{2,4}(?:-[a-z]+)+-\d+\b/g;

/** Remarks are alike when they differ only in account ids, region codes, times and counts. */
const gist = ({ text }: Remark): string => text.replace(REGION_CODES, '').replace(/\d+/g, '');

function folded(remarks: Remark[]): string[] {
  return [...groupBy(remarks, gist).values()].flatMap((alike) => {
    const [first] = alike;
    const others = uniq(alike.map(({ place }) => place)).filter((place) => place !== first.place);
    if (others.length < MOST_REPEATS || alike.some(({ place }) => !place)) return alike.map(({ text }) => text);
    const own = alike.filter(({ place }) => place === first.place).map(({ text }) => text);
    return [...own.slice(0, -1), `${own.at(-1)} Likewise in ${list(others)}.`];
  });
}

/** Among several accounts or regions, a note starts with the one that it is about. */
const noteRemark = (text: string): Remark => ({ place: text.match(/^((?:\d{12} )?[a-z-]+-\d+): /)?.[1] ?? '', text });

export function remarksText({ gaps, notes, skipped, unread = [] }: Report, showTarget: boolean, paint: Paint): string {
  const gapRemark = (gap: Gap): Remark => ({ place: describeTarget(gap), text: describeGap(gap, showTarget) });
  return [
    ...folded(gaps.map(gapRemark)).map((text) => paint('red', wrapped(text, 'Gap: '))),
    ...folded(notes.map(noteRemark)).map((text) => wrapped(text, 'Note: ')),
    ...(unread.length > 0 ? [wrapped(`${unread.join(', ')}.`, 'Not read: ')] : []),
    ...[...groupBy(skipped, ({ reason }) => reason)].map(([reason, rules]) =>
      wrapped(`${rules.map(({ rule }) => rule).join(', ')} (${reason}).`, 'Skipped: '),
    ),
  ].join('\n');
}
