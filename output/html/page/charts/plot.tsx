/** A chart in SVG. Across, everything is placed in percent, so that it fits any screen or paper without a redraw. */
import { scaleLinear, scaleUtc } from 'd3-scale';
import { formatNumber, formatTime } from '../../../../core/util/text';
import { DAY, MINUTE } from '../../../../core/util/time';
import type { MarkStyle, Panel } from './figure';

const COUNT_HEIGHT = 140;
const ROW_HEIGHT = 24;
const AXIS_HEIGHT = 20;
const MOST_TIME_TICKS = 5;

const DIAMOND = 'M0-6 6 0 0 6-6 0Z';
const DOT = 'M-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0';
const SQUARE = 'M-4-4H4V4H-4Z';
/** Colour is never the only difference between two marks. */
const SHAPES: Record<MarkStyle, string> = {
  count: SQUARE,
  change: DIAMOND,
  repeat: DOT,
  unknown: 'M-4-1H-1V-4H1V-1H4V1H1V4H-1V1H-4Z',
  running: SQUARE,
  failed: 'M0-6 6 5H-6Z',
  cancelled: 'M0 6 6-5H-6Z',
};

const utcFormat = (options: Intl.DateTimeFormatOptions) =>
  new Intl.DateTimeFormat('en-US', { timeZone: 'UTC', ...options }).format;
const asMonth = utcFormat({ month: 'short', year: 'numeric' });
const asDay = utcFormat({ month: 'short', day: 'numeric' });
const asClock = utcFormat({ hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });

function timeAxis({ from, to }: Panel) {
  const margin = Math.max((to - from) / 50, 2 * MINUTE);
  const scale = scaleUtc([from - margin, to + margin], [0, 100]);
  const all = scale.ticks(MOST_TIME_TICKS);
  // d3 takes the number as a hint, and may give more ticks than there is room for.
  const ticks = all.length > MOST_TIME_TICKS ? scale.ticks(MOST_TIME_TICKS / 2) : all;
  const areMonths = ticks.length > 1 && ticks.every((date) => date.getUTCDate() === 1 && +date % DAY === 0);
  const label = (date: Date) => (areMonths ? asMonth : +date % DAY ? asClock : asDay)(date);
  return { scale, ticks: ticks.map((date) => ({ value: +date, label: label(date) })) };
}

function valueAxis({ rows, lines }: Panel) {
  if (rows) {
    const height = rows.length * ROW_HEIGHT;
    const scale = scaleLinear([-0.5, rows.length - 0.5], [0, height]);
    return { height, scale, ticks: rows.map((label, value) => ({ value, label })) };
  }
  const highest = Math.max(1, ...lines.flatMap(({ points }) => points.map(({ y }) => y)));
  const scale = scaleLinear([0, highest], [COUNT_HEIGHT, 0]).nice(4);
  const counts = scale.ticks(4).filter(Number.isInteger);
  return { height: COUNT_HEIGHT, scale, ticks: counts.map((value) => ({ value, label: formatNumber(value) })) };
}

export function Plot({ panel }: { panel: Panel }) {
  const { scale: x, ticks: times } = timeAxis(panel);
  const { scale: y, ticks: values, height } = valueAxis(panel);
  return (
    <div class={panel.rows ? 'panel with-rows' : 'panel'}>
      <p class="panel-title small">{panel.title}</p>
      <svg role="img" aria-label={panel.description} height={height + AXIS_HEIGHT}>
        {times.map(({ value, label }) => (
          <g key={value} class="time">
            <line x1={`${x(value)}%`} x2={`${x(value)}%`} y2={height + 4} />
            <text x={`${x(value)}%`} y={height + 16}>
              {label}
            </text>
          </g>
        ))}
        {values.map(({ value, label }) => (
          <g key={value} class="value">
            <line x2="100%" y1={y(value)} y2={y(value)} />
            <text x={-6} y={y(value) + 4}>
              {label}
            </text>
          </g>
        ))}
        <svg aria-hidden="true" height={height} viewBox={`0 0 100 ${height}`} preserveAspectRatio="none">
          {panel.lines.map(({ style, points }) => (
            <polyline key={style} class={style} points={points.map((point) => [x(point.at), y(point.y)]).join(' ')} />
          ))}
        </svg>
        {panel.marks.map((mark, index) => (
          <svg key={index} aria-hidden="true" class={`mark ${mark.style}`} x={`${x(mark.at)}%`} y={y(mark.y)}>
            <title>{`${formatTime(mark.at)}\n${mark.tooltip}`}</title>
            <path d={SHAPES[mark.style]} />
          </svg>
        ))}
      </svg>
    </div>
  );
}
