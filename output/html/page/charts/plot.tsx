import {
  Chart,
  type ChartConfiguration,
  Filler,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from 'chart.js';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { formatTime } from '../../../../core/util/text';
import { MINUTE } from '../../../../core/util/time';
import type { Mark, Panel } from './figure';
import { type Medium, paletteFor } from './theme';
import { timeTicks } from './time-axis';

Chart.register(LineController, LineElement, PointElement, LinearScale, Filler, Tooltip);
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.font.size = 11;

const PAPER_WIDTH = 680;
const TICK_WIDTH = 60;

function configure({ from, to, y, series }: Panel, medium: Medium): ChartConfiguration<'line', Mark[]> {
  const palette = paletteFor(medium);
  const margin = Math.max((to - from) / 50, MINUTE);
  const axis = { grid: { color: palette.grid, tickLength: 5 }, border: { display: false } };
  return {
    type: 'line',
    data: { datasets: series(palette).filter(({ data }) => data.length > 0) },
    options: {
      animation: false,
      parsing: false,
      locale: 'en-US',
      responsive: medium !== 'print',
      maintainAspectRatio: false,
      devicePixelRatio: medium === 'print' ? 2 : undefined,
      interaction: { mode: 'nearest', intersect: false },
      layout: { padding: { top: 6, right: 6 } },
      scales: {
        x: {
          ...axis,
          type: 'linear',
          min: from - margin,
          max: to + margin,
          afterBuildTicks(scale) {
            scale.ticks = timeTicks(scale.min, scale.max, Math.max(3, scale.width / TICK_WIDTH));
          },
          ticks: { color: palette.text, maxRotation: 0, callback: (_, index, ticks) => ticks[index]?.label },
        },
        y: { ...axis, ...y, type: 'linear', ticks: { color: palette.text, ...y.ticks } },
      },
      plugins: {
        tooltip: {
          displayColors: false,
          callbacks: {
            title: ([item]) => (item ? formatTime((item.raw as Mark).x) : ''),
            label: ({ raw }) => (raw as Mark).label,
          },
        },
      },
    },
  };
}

/** `share` is the part of the paper's width that the chart gets. */
export function Plot({ panel, medium, share }: { panel: Panel; medium: Medium; share: number }) {
  const ref = useRef<HTMLCanvasElement>(null);
  const printing = medium === 'print';

  useLayoutEffect(() => {
    const canvas = ref.current as HTMLCanvasElement;
    let chart: Chart<'line', Mark[]> | undefined;
    const draw = () => {
      chart ??= new Chart(canvas, configure(panel, medium));
    };
    // Drawing only what comes into view keeps filtering quick.
    const observer = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && draw(), {
      rootMargin: '300px',
    });
    if (printing) draw();
    else observer.observe(canvas);
    return () => {
      observer.disconnect();
      chart?.destroy();
    };
  }, [panel, medium, printing]);

  return (
    <div class="panel">
      <p class="panel-title">{panel.title}</p>
      <div class="plot" style={{ height: `${panel.height}px` }}>
        <canvas
          key={medium}
          ref={ref}
          role="img"
          aria-label={panel.description}
          width={printing ? PAPER_WIDTH * share : 1}
          height={panel.height}
        />
      </div>
    </div>
  );
}
