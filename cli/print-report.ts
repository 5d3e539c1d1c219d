/** Prints the report of `scan` or `findings` in the format that was asked for. */
import { readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { Option } from 'commander';
import type { Report } from '../core/model/report';
import { FORMATS, type Format } from '../output/formats/all';
import { toScreenCsv } from '../output/formats/csv';
import { hasSeveralTargets, viewOf } from '../output/view';
import { emit, isFile, paintFor, say, sayGaps } from './terminal';

export interface FormatOptions {
  format: keyof typeof FORMATS;
  output?: string;
}

export const formatOption = () =>
  new Option('--format <format>', 'how to print the findings').choices(Object.keys(FORMATS)).default('table');
export const outputOption = () => new Option('--output <file>', 'write to this file instead of standard output');

/** This runs inside a bundle in dist/, and the build puts the HTML page's files in dist/report/. */
function loadPage() {
  const read = (name: string) => readFileSync(join(__dirname, 'report', name), 'utf8');
  return { script: read('page.js'), style: read('page.css') };
}

export function printReport(report: Report, { format, output }: FormatOptions): void {
  const view = viewOf(report);
  const isCsvOnScreen = format === 'csv' && !isFile(output) && process.stdout.isTTY;
  const render: Format = isCsvOnScreen ? toScreenCsv : FORMATS[format];
  emit(render(view, paintFor(output), loadPage), output);
  const extension = extname(output ?? '').slice(1);
  if (format === 'table' && Object.hasOwn(FORMATS, extension))
    say(`The file holds a plain-text table. For ${extension.toUpperCase()}, pass --format ${extension}.`);
  // Some formats have no place for gaps, and a file or a program would hide them from the person at the terminal.
  if (format !== 'table' || isFile(output)) sayGaps(view.gaps, hasSeveralTargets(view));
}
