export const NOTICE = '<!-- Made by `npm run docs`. Edit the page in scripts/, or the source that it reads. -->';

const row = (cells: string[]): string => `| ${cells.join(' | ')} |`;

export const table = (header: string[], rows: string[][]): string =>
  [row(header), `|${'---|'.repeat(header.length)}`, ...rows.map(row)].join('\n');
