import {
  accessSync,
  appendFileSync,
  closeSync,
  constants,
  existsSync,
  fstatSync,
  ftruncateSync,
  openSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { styleText } from 'node:util';
import type { Gap } from '../core/model/report';
import { errorMessage, thrown, UserError } from '../core/util/errors';
import { toSafeLine } from '../core/util/text';
import { breakLines, type Paint } from '../output/text';
import { describeGap } from '../output/view/wording';

/**
 * Progress and messages go to standard error, so that standard output holds only the result.
 * Lines are wrapped only on a terminal, so that a log can be searched. An indented line is a command, and stays whole.
 */
export function say(message: string): void {
  const lines = message.split('\n').map(toSafeLine);
  const fit = (line: string) => (process.stderr.isTTY && !line.startsWith(' ') ? breakLines(line) : line);
  process.stderr.write(`${lines.map(fit).join('\n')}\n`);
}

export function warn(warnings: readonly string[]): void {
  for (const warning of warnings) say(`Warning: ${warning}`);
}

export function sayGaps(gaps: readonly Gap[], showTarget = false): void {
  for (const gap of gaps) say(`Gap: ${toSafeLine(describeGap(gap, showTarget))}`);
}

/** `--output -` means standard output. */
export const isFile = (output: string | undefined): output is string => Boolean(output) && output !== '-';

/** Any other format may have no place for gaps and warnings, and a file would hide them from the person at the terminal. */
export const isPrintedTable = ({ format, output }: { format: string; output?: string }): boolean =>
  format === 'table' && !isFile(output);

/** Colour for a terminal that has it, and never for a file or a pipe. */
export const paintFor = (output?: string): Paint =>
  !isFile(output) && process.stdout.isTTY && process.stdout.hasColors() ? styleText : (_, text) => text;

const reasonFor = (error: unknown): string =>
  ({ ENOENT: 'its folder does not exist', ENOSPC: 'the disk is full' })[thrown(error).code ?? ''] ??
  errorMessage(error);

export const cannotWrite = (place: string, error: unknown) =>
  new UserError(`Cannot write ${place}: ${reasonFor(error)}.`);

/** Fails before a long scan rather than after it. */
export function checkWritable(file: string | undefined): void {
  if (!isFile(file)) return;
  try {
    accessSync(existsSync(file) ? file : dirname(file), constants.W_OK);
    if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) throw new Error('it is a folder');
  } catch (error) {
    throw cannotWrite(file, error);
  }
}

/** Writes all of the text or none: a command that is cut short within a number would name another version. */
function writeWhole(descriptor: number, text: string): void {
  const before = fstatSync(descriptor);
  try {
    writeFileSync(descriptor, text);
  } catch (error) {
    if (before.isFile() && fstatSync(descriptor).size > before.size) ftruncateSync(descriptor, before.size);
    throw error;
  }
}

/** Writes to files and devices directly, because Node's own stream misses a partial write and reports errors too late. */
export function print(text: string): void {
  const { fd, isTTY } = process.stdout;
  try {
    const target = fd === undefined || isTTY ? undefined : fstatSync(fd);
    if (target?.isFile() || target?.isCharacterDevice()) writeWhole(fd, text);
    else process.stdout.write(text);
  } catch (error) {
    throw cannotWrite('to standard output', error);
  }
}

function save(text: string, file: string): void {
  try {
    const descriptor = openSync(file, 'w');
    writeWhole(descriptor, text);
    closeSync(descriptor);
    say(`Wrote ${file}`);
  } catch (error) {
    if (thrown(error).code !== 'EPIPE') throw cannotWrite(file, error);
  }
}

/** Adds to a file that other programs write to as well, such as a job's summary. */
export function append(text: string, file: string): void {
  try {
    appendFileSync(file, `${text}\n`);
  } catch (error) {
    throw cannotWrite(file, error);
  }
}

/** Writes the result to the file, or else to standard output. */
export function emit(text: string, file?: string): void {
  const content = text.endsWith('\n') || text === '' ? text : `${text}\n`;
  if (isFile(file)) save(content, file);
  else print(content);
}
