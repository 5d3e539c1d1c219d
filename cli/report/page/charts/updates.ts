import type { PointStyle } from 'chart.js';
import { unique } from '../../../../lambda/collections';
import type { UpdateTimeline } from '../../../../lambda/findings/finding';
import { clip, count, duration, figure, inline, moment } from '../../../../lambda/text';
import type { DatedTimeline } from '../../data';
import type { Figure, Panel } from './figure';
import type { Palette } from './theme';

type Update = UpdateTimeline['updates'][number];

/** Each kind has a row and a shape, so that colour is never the only difference. */
const KINDS = {
  Change: { shape: 'rectRot', colour: 'change' },
  Repeat: { shape: 'circle', colour: 'repeat' },
  'In progress': { shape: 'rect', colour: 'line' },
  Failed: { shape: 'triangle', colour: 'danger' },
  Cancelled: { shape: 'rectRounded', colour: 'text' },
} satisfies Record<string, { shape: PointStyle; colour: keyof Palette }>;

type Kind = keyof typeof KINDS;

function kindOf({ status, repeat }: Update): Kind {
  if (status === 'Failed' || status === 'Cancelled') return status;
  if (status === 'InProgress') return 'In progress';
  return repeat ? 'Repeat' : 'Change';
}

function panelOf(updates: Update[], from: number, to: number, description: string): Panel {
  const rows = unique(updates.map(kindOf)).sort();
  return {
    title: `Updates, ${duration(to - from)}`,
    description,
    from,
    to,
    height: 66 + 26 * rows.length,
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
        label: kind,
        data: updates
          .filter((update) => kindOf(update) === kind)
          .map(({ at, type, status }) => ({ x: at, y, label: clip(inline(`${type}: ${status}`), 50) })),
        showLine: false,
        pointStyle: KINDS[kind].shape,
        pointRadius: kind === 'Repeat' ? 4 : 6,
        pointHoverRadius: 8,
        backgroundColor: palette[KINDS[kind].colour],
        borderColor: `${palette.surface}66`,
      })),
  };
}

export function updatesFigure({ updates, total, until }: DatedTimeline<UpdateTimeline>): Figure {
  const newest = updates.toSorted((a, b) => b.at - a.at);
  const from = newest.at(-1)?.at ?? until;
  const repeats = updates.filter(({ repeat }) => repeat).length;
  const failures = updates.filter((update) => kindOf(update) === 'Failed').length;
  const shown =
    total > updates.length ? `${figure(updates.length)} of ${count(total, 'update')}` : count(total, 'update');
  const caption = `${shown}, from ${moment(from)} to ${moment(newest[0]?.at ?? until)}, with ${count(repeats, 'repeat')} and ${count(failures, 'failure')}.`;
  return {
    caption,
    panels: [panelOf(updates, from, until, `A timeline of ${caption}`)],
    table: {
      title: 'These updates as a table',
      columns: ['Time', 'Type', 'Status'],
      rows: newest.map(({ at, type, status, repeat }) => [
        moment(at),
        inline(type),
        inline(repeat ? `${status}, a repeat` : status),
      ]),
      prints: false,
    },
  };
}
