/** Prints the report of `scan` or `findings` in the format that was asked for. */

import { readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { Command } from 'commander';
import type { Severity } from '../core/model/finding';
import { FORMATS, type Format } from '../output/formats/all';
import { toScreenCsv } from '../output/formats/csv';
import { hasSeveralTargets, type View } from '../output/view';
import { describeRemarks } from '../output/view/wording';
import { failOnOption, formatOption, outputOption } from './options';
import { emit, isFile, isPrintedTable, paintFor, say, sayGaps, warn } from './terminal';

export interface ReportOptions {
  format: keyof typeof FORMATS;
  output?: string;
  failOn?: Severity;
}

export const withReportOptions = (command: Command): Command =>
  command.addOption(formatOption(FORMATS)).addOption(outputOption()).addOption(failOnOption());

/** This runs inside a bundle in dist/, and the build puts the HTML page's files in dist/report/. */
function loadPage() {
  const read = (name: string) => readFileSync(join(__dirname, 'report', name), 'utf8');
  return { script: read('page.js'), style: read('page.css') };
}

/** `warnings` are those of its notes that the person at the terminal must see. */
export function printReport(view: View, warnings: string[], { format, output }: ReportOptions): void {
  const isCsvOnScreen = format === 'csv' && !isFile(output) && process.stdout.isTTY;
  const render: Format = isCsvOnScreen ? toScreenCsv : FORMATS[format];
  emit(render(view, paintFor(output), loadPage), output);
  const extension = extname(output ?? '').slice(1);
  if (format === 'table' && Object.hasOwn(FORMATS, extension))
    say(`The file holds a plain-text table. For ${extension.toUpperCase()}, pass --format ${extension}.`);
  if (isPrintedTable({ format, output })) return;
  sayGaps(view.gaps, hasSeveralTargets(view));
  warn(describeRemarks({ ...view, notes: view.notes.filter(({ text }) => warnings.includes(text)) }).notes);
}
