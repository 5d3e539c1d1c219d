import type { VersionTimeline } from '../../../../lambda/findings/finding';
import { clip, count, duration, figure, inline, list, moment } from '../../../../lambda/text';
import type { DatedTimeline } from '../../data';
import type { Figure, Mark, Panel, Series } from './figure';
import type { Palette } from './theme';

type Versions = DatedTimeline<VersionTimeline>;
type Point = VersionTimeline['points'][number];

const HEIGHT = 200;
/** A burst gets a chart of its own when it has this many versions and would fill under this much of the width. */
const BURST = { versions: 20, share: 0.25 };

const mark = ({ at, stored }: Point): Mark => ({ x: at, y: stored, label: `${count(stored, 'version')} stored` });

const fieldsOf = (fields: string[], most: number): string => inline(list(fields, most));

/** Where slow growth turns into fast: the point furthest below the straight line from the first to the last. */
function knee(points: Point[], first: Point, last: Point): Point {
  const lag = ({ at, stored }: Point) =>
    (at - first.at) / (last.at - first.at) - (stored - first.stored) / (last.stored - first.stored);
  // Steady growth also wobbles around the line.
  return points.filter((point) => lag(point) > 0.2).sort((a, b) => lag(b) - lag(a))[0] ?? first;
}

function history({ points, changes, until }: Versions, from: number, to: number, palette: Palette): Series[] {
  const within = ({ at }: Point) => at >= from && at <= to;
  const line = [...points, ...changes].sort((a, b) => a.at - b.at || a.stored - b.stored);
  return [
    {
      label: 'Stored versions',
      data: [...line, { at: until, stored: line.at(-1)?.stored ?? 0 }].filter(within).map(mark),
      // Holds each count until the next, so that a quiet month is not drawn as growth.
      stepped: 'before',
      fill: 'origin',
      borderColor: palette.line,
      backgroundColor: palette.area,
      borderWidth: 2,
      pointRadius: 0,
      pointStyle: 'line',
      order: 1,
    },
    {
      label: 'Real change',
      data: changes.filter(within).map((change) => ({
        ...mark(change),
        label: clip(`Version ${change.version}: ${fieldsOf(change.fields, 2)}`, 50),
      })),
      showLine: false,
      pointStyle: 'rectRot',
      pointRadius: 6,
      pointHoverRadius: 8,
      backgroundColor: palette.change,
      borderColor: palette.surface,
      clip: false,
    },
  ];
}

function pastPanel(timeline: Versions, title: string, start: Point, end: Point): Panel {
  return {
    title: `${title}, ${duration(end.at - start.at)}`,
    description: `Stored versions go from ${figure(start.stored)} at ${moment(start.at)} to ${figure(end.stored)} at ${moment(end.at)}.`,
    from: start.at,
    to: end.at,
    height: HEIGHT,
    y: { min: 0, ticks: { precision: 0, maxTicksLimit: 6 } },
    series: (palette) => history(timeline, start.at, end.at, palette),
  };
}

function forecastPanel(timeline: Versions, from: number, now: Point, fullAt: number): Panel {
  const { quota } = timeline;
  const full = { x: fullAt, y: quota, label: `The quota of ${figure(quota)} is reached` };
  return {
    title: `Forecast, full in ${duration(fullAt - now.at)}`,
    description: `Stored versions would go from ${figure(now.stored)} to the quota of ${figure(quota)} by ${moment(fullAt)}.`,
    from,
    to: fullAt,
    height: HEIGHT,
    y: { min: 0, suggestedMax: quota, ticks: { maxTicksLimit: 6 } },
    series: (palette) => [
      ...history(timeline, from, now.at, palette),
      {
        label: 'Forecast',
        data: [mark(now), full],
        borderColor: palette.repeat,
        borderWidth: 2,
        borderDash: [5, 4],
        pointRadius: 0,
        pointStyle: 'line',
        order: 2,
      },
      {
        label: 'Quota',
        data: [{ x: from, y: quota, label: `Quota: ${figure(quota)}` }, full],
        borderColor: palette.danger,
        borderWidth: 1.5,
        pointRadius: 0,
        pointStyle: 'line',
        clip: false,
        order: 3,
      },
    ],
  };
}

/** Months of calm, hours of looping and a forecast to the quota fit no one scale, so each gets its own. */
export function versionsFigure(timeline: Versions): Figure {
  const { points, changes, quota, until, fullAt = 0 } = timeline;
  const first = points[0] as Point;
  const last = points.at(-1) as Point;
  const now = { at: until, stored: last.stored };
  const start = knee(points, first, last);
  const hasBurst =
    last.stored - start.stored >= BURST.versions && last.at - start.at < BURST.share * (until - first.at);
  const hasForecast = fullAt > until;

  const panels = [pastPanel(timeline, 'Whole history', first, now)];
  if (hasBurst) panels.push(pastPanel(timeline, 'Fastest growth', start, last));
  if (hasForecast) panels.push(forecastPanel(timeline, start.at, now, fullAt));

  const newest = changes.toSorted((a, b) => b.version - a.version);
  return {
    caption: [
      `${figure(last.stored)} of ${figure(quota)} versions stored at ${moment(until)}.`,
      newest[0] && `The last real change was version ${newest[0].version}, at ${moment(newest[0].at)}.`,
      hasForecast && `At this pace the quota is reached at ${moment(fullAt)}.`,
    ]
      .filter(Boolean)
      .join(' '),
    panels,
    table: {
      title: `Newest real changes (${figure(changes.length)})`,
      columns: ['Time', 'Version', 'Fields'],
      rows: newest.map(({ at, version, fields }) => [moment(at), String(version), fieldsOf(fields, 20)]),
      prints: true,
    },
  };
}
