/** The end of the table: what was not read or not checked. It stays short however many accounts there are. */
import { uniq } from 'es-toolkit';
import type { Gap } from '../../core/model/report';
import { groupBy } from '../../core/util/collections';
import { count, list } from '../../core/util/text';
import { joinLines, type Paint, wrapped } from '../text';
import { hasSeveralTargets, type View } from '../view';
import { describeGap, describeRemarks, describeTarget } from '../view/wording';

/** A kind of gap that more accounts or regions than this have is printed for the first of them only. */
const MOST_PLACES = 3;
/** Of the notes that are about single accounts or regions. */
const MOST_LOCAL_NOTES = 20;

function gapLines(gaps: Gap[], showTarget: boolean): string[] {
  const kinds = groupBy(gaps, ({ source, reason, action, rule }) => [source, reason, action, rule].join());
  return [...kinds.values()].flatMap((alike) => {
    const [first, ...others] = uniq(alike.map(describeTarget));
    if (others.length < MOST_PLACES) return alike.map((gap) => describeGap(gap, showTarget));
    const shown = alike.filter((gap) => describeTarget(gap) === first).map((gap) => describeGap(gap, showTarget));
    return [...shown, `The same kind of gap is in ${list(others)}. \`--format json\` lists each one.`];
  });
}

export function remarksText(view: View, paint: Paint): string {
  const hidden = new Set(view.notes.filter(({ only }) => only).slice(MOST_LOCAL_NOTES));
  const shown = view.notes.filter((note) => !hidden.has(note));
  const { notes, unread, skipped } = describeRemarks({ ...view, notes: shown });
  if (hidden.size > 0) notes.push(`\`--format json\` lists ${count(hidden.size, 'more note')}.`);
  return joinLines(
    gapLines(view.gaps, hasSeveralTargets(view)).map((text) => paint('red', wrapped(text, 'Gap: '))),
    notes.map((text) => wrapped(text, 'Note: ')),
    unread.length > 0 && wrapped(`${unread.join(', ')}.`, 'Not read: '),
    [...groupBy(skipped, ({ reason }) => reason)].map(([reason, rules]) =>
      wrapped(`${rules.map(({ rule }) => rule).join(', ')} (${reason}).`, 'Skipped: '),
    ),
  );
}
