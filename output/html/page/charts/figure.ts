/** Each is a class in the style sheet, which gives it a colour and a shape. */
export type LineStyle = 'stored' | 'forecast' | 'quota';
export type MarkStyle = 'count' | 'change' | 'repeat' | 'unknown' | 'running' | 'failed' | 'cancelled';

export interface Point {
  at: number;
  y: number;
}

export interface Mark extends Point {
  style: MarkStyle;
  tooltip: string;
}

/** One chart, with time running from left to right. */
export interface Panel {
  title: string;
  /** What the chart shows, for a reader who cannot see it. */
  description: string;
  from: number;
  to: number;
  /** With named rows, a point's `y` is the index of its row. Otherwise it is a count. */
  rows?: string[];
  lines: { style: LineStyle; points: Point[] }[];
  marks: Mark[];
}

/** A timeline as words, charts and a table. */
export interface Figure {
  caption: string;
  panels: Panel[];
  legend: { style: LineStyle | 'change'; text: string }[];
  table: { title: string; columns: string[]; rows: string[][]; isPrinted: boolean };
}
