import { extname } from 'node:path';
import { Option } from 'commander';
import { emit, isFile, json, type Paint, paintFor, say, sayGaps } from '../../cli/terminal';
import type { Report } from '../../core/model/report';
import { toHtml } from '../html/html';
import { toAsff } from './asff';
import { toCsv, toScreenCsv } from './csv';
import { toOcsf } from './ocsf';
import { toTable } from './table';

const FORMATS = {
  table: toTable,
  json: (report) => json({ ...report, findings: report.findings.map(({ timeline, ...finding }) => finding) }),
  csv: toCsv,
  ocsf: toOcsf,
  asff: toAsff,
  html: toHtml,
} satisfies Record<string, (report: Report, paint: Paint) => string>;

export interface FormatOptions {
  format: keyof typeof FORMATS;
  output?: string;
}

export const formatOption = () =>
  new Option('--format <format>', 'how to print the findings').choices(Object.keys(FORMATS)).default('table');
export const outputOption = () => new Option('--output <file>', 'write to this file in place of standard output');

export function printReport(report: Report, { format, output }: FormatOptions): void {
  const render: (report: Report, paint: Paint) => string = FORMATS[format];
  const isCsvOnScreen = format === 'csv' && !isFile(output) && process.stdout.isTTY;
  emit(isCsvOnScreen ? toScreenCsv(report) : render(report, paintFor(output)), output);
  const extension = extname(output ?? '').slice(1);
  if (format === 'table' && Object.hasOwn(FORMATS, extension))
    say(`It holds the table. For ${extension.toUpperCase()}, pass --format ${extension}.`);
  // Some formats have no place for gaps, and a file or a program would hide them from the person at the terminal.
  if (format !== 'table' || isFile(output)) sayGaps(report.gaps, (report.coverage ?? report.targets).length > 1);
}
