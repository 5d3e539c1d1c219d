import type { TimelineUpdate as Update, UpdateTimeline } from '../../../../core/model/timeline';
import { last, type Some } from '../../../../core/util/collections';
import { count, duration, formatNumber, formatTime } from '../../../../core/util/text';
import type { DatedTimeline } from '../../data';
import { burstStart, type Tally } from './burst';
import type { Figure, MarkStyle, Panel } from './figure';

/** The rows of the chart, from the top. */
const KINDS = {
  Change: 'change',
  Repeat: 'repeat',
  'Not known': 'unknown',
  'In progress': 'running',
  Failed: 'failed',
  Cancelled: 'cancelled',
} satisfies Record<string, MarkStyle>;

type Kind = keyof typeof KINDS;

function updateKind({ status, repeat, unjudged }: Update): Kind {
  if (status === 'Failed' || status === 'Cancelled') return status;
  if (status === 'InProgress') return 'In progress';
  if (repeat) return 'Repeat';
  return unjudged ? 'Not known' : 'Change';
}

const tally = (updates: Update[]): string =>
  `${count(updates.filter(({ repeat }) => repeat).length, 'repeat')} and ` +
  count(updates.filter((update) => updateKind(update) === 'Failed').length, 'failure');

function updatesPanel(title: string, all: Update[], from: number, to: number): Panel {
  const rows = (Object.keys(KINDS) as Kind[]).filter((kind) => all.some((update) => updateKind(update) === kind));
  const updates = all.filter(({ at }) => at >= from);
  return {
    title: to > from ? `${title}, ${duration(to - from)}` : title,
    description: `${count(updates.length, 'update')} from ${formatTime(from)} to ${formatTime(to)}, with ${tally(updates)}.`,
    from,
    to,
    rows,
    lines: [],
    marks: updates.map((update) => ({
      at: update.at,
      y: rows.indexOf(updateKind(update)),
      style: KINDS[updateKind(update)],
      tooltip: `${update.type}: ${outcome(update)}`,
    })),
  };
}

/**
 * A timeline that was stored without `read` may come from a sample, in which repeats were taken for changes. So unless it
 * holds every update, none of them is called a change.
 */
const trusted = ({ updates, total, read }: UpdateTimeline): Update[] =>
  read || total === updates.length ? updates : updates.map((update) => ({ ...update, unjudged: true }));

/** What follows "1,200 updates up to…" in the caption. */
function counts({ updates, total, read }: UpdateTimeline): string {
  const drawn = `The chart shows ${formatNumber(updates.length)} of them`;
  if (!read) return total > updates.length ? `. ${drawn}, with ${tally(updates)}.` : `, with ${tally(updates)}.`;
  const among = read.updates < total ? `. Among the ${formatNumber(read.updates)} that were read:` : ', with';
  const found = `${among} ${count(read.repeats, 'repeat')} and ${count(read.failures, 'failure')}.`;
  return read.updates > updates.length ? `${found} ${drawn}.` : found;
}

function outcome(update: Update): string {
  const remarks: Partial<Record<Kind, string>> = { Change: 'a change', 'Not known': 'a change or a repeat' };
  return [update.status, update.repeat ? 'a repeat' : remarks[updateKind(update)]].filter(Boolean).join(', ');
}

export function updatesFigure(timeline: DatedTimeline<UpdateTimeline>): Figure {
  const { total, until, isOutdated } = timeline;
  const oldestFirst = trusted(timeline).toSorted((a, b) => a.at - b.at);
  // The page's data leaves out a timeline without updates.
  const counted = oldestFirst.map(({ at }, stored) => ({ at, stored })) as Some<Tally>;
  const burst = burstStart(counted, until);
  const panels = [updatesPanel('Updates', oldestFirst, counted[0].at, until)];
  if (burst) panels.push(updatesPanel('The burst', oldestFirst, burst.at, last(counted).at));
  return {
    caption: `${count(total, 'update')} up to ${formatTime(last(counted).at)}${counts(timeline)}${isOutdated ? ` Updates after ${formatTime(until)} are not shown.` : ''}`,
    panels,
    legend: [],
    table: {
      title: 'These updates as a table',
      columns: ['Time', 'Type', 'Status'],
      rows: oldestFirst.toReversed().map((update) => [formatTime(update.at), update.type, outcome(update)]),
      isPrinted: false,
    },
  };
}
