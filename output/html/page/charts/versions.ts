import type { VersionTimeline } from '../../../../core/model/timeline';
import { last, type Some } from '../../../../core/util/collections';
import { clip, count, duration, formatNumber, formatTime } from '../../../../core/util/text';
import type { DatedTimeline } from '../../data';
import { burstStart, knee, type Tally } from './burst';
import { type Figure, LONGEST_LABEL, type Mark, type Panel, type Series } from './figure';
import type { Palette } from './theme';
import { changedFields, changeTime, changeVersion, versionsCaption } from './version-words';

type Versions = DatedTimeline<VersionTimeline>;

const HEIGHT = 170;

const mark = ({ at, stored }: Tally): Mark => ({ x: at, y: stored, label: `${count(stored, 'version')} stored` });

const between = <T extends Tally>(points: T[], start: Tally, end: Tally): T[] =>
  points.filter(({ at }) => at >= start.at && at <= end.at);

const stroke = (data: Mark[], borderColor: string): Series => ({
  data,
  borderColor,
  borderWidth: 2,
  pointRadius: 0,
  clip: false,
});

const storedLine = ({ points, changes }: Versions, start: Tally, end: Tally, palette: Palette): Series => ({
  ...stroke(
    between([...points, ...changes, end], start, end)
      .sort((a, b) => a.at - b.at || a.stored - b.stored)
      .map(mark),
    palette.line,
  ),
  // Holds each count until the next, so that a quiet month is not drawn as growth.
  stepped: 'before',
  fill: 'origin',
  backgroundColor: palette.area,
});

const changeMarks = ({ changes }: Versions, start: Tally, end: Tally, palette: Palette): Series => ({
  data: between(changes, start, end).map((change) => ({
    x: change.at,
    y: change.stored,
    label: clip(`Version ${changeVersion(change)}: ${changedFields(change, 1)}`, LONGEST_LABEL),
  })),
  showLine: false,
  pointStyle: 'rectRot',
  pointRadius: 6,
  pointHoverRadius: 8,
  backgroundColor: palette.change,
  borderColor: palette.surface,
  clip: false,
});

const reading = ({ at, stored }: Tally): string => `${formatNumber(stored)} at ${formatTime(at)}`;

const pastPanel = (timeline: Versions, title: string, start: Tally, end: Tally): Panel => ({
  title: end.at > start.at ? `${title}, ${duration(end.at - start.at)}` : title,
  description: `Stored versions go from ${reading(start)} to ${reading(end)}.`,
  from: start.at,
  to: end.at,
  height: HEIGHT,
  y: { min: 0, ticks: { precision: 0, maxTicksLimit: 6 } },
  series: (palette) => [changeMarks(timeline, start, end, palette), storedLine(timeline, start, end, palette)],
});

const forecastPanel = (timeline: Versions, start: Tally, now: Tally, full: Tally): Panel => ({
  title: `Forecast, full in ${duration(full.at - now.at)}`,
  description: `Stored versions would go from ${reading(now)} to the quota of ${reading(full)}.`,
  from: start.at,
  to: full.at,
  height: HEIGHT,
  y: { min: 0, suggestedMax: full.stored, ticks: { maxTicksLimit: 6 } },
  series(palette) {
    const quota = [start, full].map(({ at }) => ({
      x: at,
      y: full.stored,
      label: `Quota of ${formatNumber(full.stored)}`,
    }));
    return [
      storedLine(timeline, start, now, palette),
      stroke(quota, palette.danger),
      { ...stroke([now, full].map(mark), palette.repeat), borderDash: [5, 4] },
    ];
  },
});

/** Months of calm, hours of looping and a forecast to the quota fit no one scale, so each gets its own. */
export function versionsFigure(timeline: Versions): Figure {
  const { changes, quota, until, missing, fullAt = 0 } = timeline;
  // The page's data leaves out a timeline without points.
  const points = timeline.points as Some<Tally>;
  const now = { at: until, stored: last(points).stored };
  const newest = changes.toSorted((a, b) => b.version - a.version);
  const burst = burstStart(points, until);

  const panels = [
    pastPanel(timeline, missing?.total ? 'What is left of the history' : 'Whole history', points[0], now),
  ];
  const legend: Figure['legend'] = [{ symbol: 'stored', text: 'Stored versions' }];
  if (burst) panels.push(pastPanel(timeline, 'The burst', burst, last(points)));
  if (newest[0]) legend.push({ symbol: 'change', text: 'Real change' });
  if (fullAt > until) {
    panels.push(forecastPanel(timeline, knee(points), now, { at: fullAt, stored: quota }));
    legend.push({ symbol: 'forecast', text: 'Forecast' }, { symbol: 'quota', text: 'Quota' });
  }
  return {
    caption: versionsCaption(timeline, now.stored, newest[0]),
    panels,
    legend,
    table: {
      title: `Newest real changes (${formatNumber(changes.length)})`,
      columns: ['Time', 'Version', 'Fields'],
      rows: newest.map((change) => [changeTime(change), changeVersion(change), changedFields(change)]),
      prints: true,
    },
  };
}
