import type { ChartDataset, ScaleOptions } from 'chart.js';
import type { Palette } from './theme';

/** A tooltip does not wrap, and has to fit a narrow chart. */
export const LONGEST_LABEL = 42;

export interface Mark {
  x: number;
  y: number;
  /** What the tooltip says. */
  label: string;
}

export type Series = ChartDataset<'line', Mark[]>;

/** One chart, with time running from left to right. */
export interface Panel {
  title: string;
  /** What the chart shows, for a reader who cannot see it. */
  description: string;
  from: number;
  to: number;
  height: number;
  y: ScaleOptions<'linear'>;
  series: (palette: Palette) => Series[];
}

/** A timeline as words, charts and rows. */
export interface Figure {
  caption: string;
  panels: Panel[];
  /** `symbol` is a class in the style sheet. */
  legend: { symbol: 'stored' | 'change' | 'forecast' | 'quota'; text: string }[];
  table: { title: string; columns: string[]; rows: string[][]; prints: boolean };
}
