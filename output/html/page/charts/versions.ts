import { sortBy } from 'es-toolkit';
import { last, type Some } from '../../../../core/util/collections';
import { count, duration, formatNumber, formatTime } from '../../../../core/util/text';
import { burstStart, type Tally, turningPoint } from './burst';
import type { Figure, Mark, Panel, Point } from './figure';
import { changedFields, changeTime, changeVersion, type Versions, versionsCaption } from './version-words';

const toPoint = ({ at, stored }: Tally): Point => ({ at, y: stored });

const between = <T extends Tally>(points: T[], start: Tally, end: Tally): T[] =>
  points.filter(({ at }) => at >= start.at && at <= end.at);

/** The stored versions from `start` to `end`, with a mark for each real change. */
function history({ points, changes }: Versions, start: Tally, end: Tally): Pick<Panel, 'lines' | 'marks'> {
  const counts = sortBy(between([...points, ...changes, end], start, end), ['at', 'stored']);
  // The line holds each count until the next, so that a quiet month is not drawn as growth.
  const steps = counts.flatMap((tally, index) => [{ ...(counts[index - 1] ?? tally), at: tally.at }, tally]);
  const mark = (tally: Tally, style: Mark['style'], tooltip: string): Mark => ({ ...toPoint(tally), style, tooltip });
  return {
    lines: [{ style: 'stored', points: steps.map(toPoint) }],
    marks: [
      ...counts.map((tally) => mark(tally, 'count', `${count(tally.stored, 'version')} stored`)),
      ...between(changes, start, end).map((change) =>
        mark(change, 'change', `Version ${changeVersion(change)}: ${changedFields(change)}`),
      ),
    ],
  };
}

const reading = ({ at, stored }: Tally): string => `${formatNumber(stored)} at ${formatTime(at)}`;

const pastPanel = (timeline: Versions, title: string, start: Tally, end: Tally): Panel => ({
  title: end.at > start.at ? `${title}, ${duration(end.at - start.at)}` : title,
  description: `Stored versions go from ${reading(start)} to ${reading(end)}.`,
  from: start.at,
  to: end.at,
  ...history(timeline, start, end),
});

function forecastPanel(timeline: Versions, start: Tally, now: Tally, full: Tally): Panel {
  const { lines, marks } = history(timeline, start, now);
  return {
    title: `Forecast, full in ${duration(full.at - now.at)}`,
    description: `Stored versions would go from ${reading(now)} to the quota of ${reading(full)}.`,
    from: start.at,
    to: full.at,
    lines: [
      ...lines,
      { style: 'quota', points: [{ ...full, at: start.at }, full].map(toPoint) },
      { style: 'forecast', points: [now, full].map(toPoint) },
    ],
    marks: marks.filter(({ style }) => style === 'count'),
  };
}

/** Quiet months, hours of looping and a forecast to the quota do not fit on one scale, so each gets its own chart. */
export function versionsFigure(timeline: Versions): Figure {
  const { changes, quota, until, missing, fullAt = 0 } = timeline;
  // The page's data leaves out a timeline without points.
  const points = timeline.points as Some<Tally>;
  const now = { at: until, stored: last(points).stored };
  const newest = changes.toSorted((a, b) => b.version - a.version);
  const burst = burstStart(points, until);

  const panels = [pastPanel(timeline, missing?.total ? 'Remaining history' : 'Whole history', points[0], now)];
  const legend: Figure['legend'] = [{ style: 'stored', text: 'Stored versions' }];
  if (burst) panels.push(pastPanel(timeline, 'The burst', burst, last(points)));
  if (newest[0]) legend.push({ style: 'change', text: 'Real change' });
  if (fullAt > until) {
    panels.push(forecastPanel(timeline, turningPoint(points), now, { at: fullAt, stored: quota }));
    legend.push({ style: 'forecast', text: 'Forecast' }, { style: 'quota', text: 'Quota' });
  }
  return {
    caption: versionsCaption(timeline, now.stored, newest[0]),
    panels,
    legend,
    table: {
      title: `Newest real changes (${formatNumber(changes.length)})`,
      columns: ['Time', 'Version', 'Fields'],
      rows: newest.map((change) => [changeTime(change), changeVersion(change), changedFields(change)]),
      isPrinted: true,
    },
  };
}
