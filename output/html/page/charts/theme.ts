export type Medium = 'light' | 'dark' | 'print';

/** Kept out of the style sheet: charts are redrawn for paper while the screen's styles still apply. */
const LIGHT = {
  text: '#59616d',
  grid: '#e7e9ed',
  line: '#2760c4',
  area: '#2760c418',
  change: '#0b7a5c',
  repeat: '#b4500a',
  danger: '#c0212f',
  surface: '#ffffff',
};

export type Palette = typeof LIGHT;

const DARK: Palette = {
  text: '#9ba4b1',
  grid: '#282e37',
  line: '#7fadf8',
  area: '#7fadf81f',
  change: '#52d1a7',
  repeat: '#f3a261',
  danger: '#ff8790',
  surface: '#181c22',
};

export const paletteFor = (medium: Medium): Palette => (medium === 'dark' ? DARK : LIGHT);
