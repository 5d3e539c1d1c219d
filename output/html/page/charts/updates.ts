import type { PointStyle } from 'chart.js';
import type { TimelineUpdate as Update, UpdateTimeline } from '../../../../core/model/timeline';
import { last, type Some } from '../../../../core/util/collections';
import { clip, count, duration, formatNumber, formatTime, toSafeLine } from '../../../../core/util/text';
import type { DatedTimeline } from '../../data';
import { burstStart, type Tally } from './burst';
import { type Figure, LONGEST_LABEL, type Panel } from './figure';
import type { Palette } from './theme';

/** Each kind has a row and a shape, so that colour is never the only difference. */
const KINDS = {
  Change: { shape: 'rectRot', colour: 'change' },
  Repeat: { shape: 'circle', colour: 'repeat' },
  'Not known': { shape: 'cross', colour: 'text' },
  'In progress': { shape: 'rect', colour: 'line' },
  Failed: { shape: 'triangle', colour: 'danger' },
  Cancelled: { shape: 'rectRounded', colour: 'text' },
} satisfies Record<string, { shape: PointStyle; colour: keyof Palette }>;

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
    height: 40 + 24 * rows.length,
    y: {
      min: -0.5,
      max: rows.length - 0.5,
      reverse: true,
      afterBuildTicks(scale) {
        scale.ticks = rows.map((_, value) => ({ value }));
      },
      ticks: { autoSkip: false, callback: (row) => rows[Number(row)] },
    },
    series: (palette) =>
      rows.map((kind, y) => ({
        data: updates
          .filter((update) => updateKind(update) === kind)
          .map(({ at, type, status }) => ({ x: at, y, label: clip(toSafeLine(`${type}: ${status}`), LONGEST_LABEL) })),
        showLine: false,
        pointStyle: KINDS[kind].shape,
        pointRadius: kind === 'Repeat' ? 3 : 5,
        pointHoverRadius: 8,
        backgroundColor: palette[KINDS[kind].colour],
        borderColor: palette[KINDS[kind].colour],
      })),
  };
}

/** A timeline without counts does not say whether it was sampled, and took a sample of a stopped loop for changes. */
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
  return toSafeLine(
    [update.status, update.repeat ? 'a repeat' : remarks[updateKind(update)]].filter(Boolean).join(', '),
  );
}

export function updatesFigure(timeline: DatedTimeline<UpdateTimeline>): Figure {
  const { total, until } = timeline;
  const oldestFirst = trusted(timeline).toSorted((a, b) => a.at - b.at);
  // The page's data leaves out a timeline without updates.
  const counted = oldestFirst.map(({ at }, stored) => ({ at, stored })) as Some<Tally>;
  const burst = burstStart(counted, until);
  const panels = [updatesPanel('Updates', oldestFirst, counted[0].at, until)];
  if (burst) panels.push(updatesPanel('The burst', oldestFirst, burst.at, last(counted).at));
  return {
    caption: `${count(total, 'update')} up to ${formatTime(last(counted).at)}${counts(timeline)}`,
    panels,
    legend: [],
    table: {
      title: 'These updates as a table',
      columns: ['Time', 'Type', 'Status'],
      rows: oldestFirst.toReversed().map((update) => [formatTime(update.at), toSafeLine(update.type), outcome(update)]),
      prints: false,
    },
  };
}
