import {
  accessSync,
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
import wrapAnsi from 'wrap-ansi';
import type { Gap } from '../core/model/report';
import { errorMessage, thrown, UserError } from '../core/util/errors';
import { toSafeLine } from '../core/util/text';

const WIDTH = 80;

/** Lines break at spaces, but not within a short `command`, so that it can be copied. */
function folded(text: string, width: number, hard: boolean): string {
  const tied = text.replace(/`[^`]*`/g, (code) => (code.length < width - 8 ? code.replaceAll(' ', '\u00a0') : code));
  return wrapAnsi(tied, width, { hard }).replaceAll('\u00a0', ' ');
}

/**
 * Progress and messages go to standard error, so that standard output holds only the result.
 * A log gets whole lines, to be searched, and an indented line is to be pasted.
 */
export function say(message: string): void {
  const lines = message.split('\n').map(toSafeLine);
  const fit = (line: string) => (process.stderr.isTTY && !line.startsWith(' ') ? folded(line, WIDTH, false) : line);
  process.stderr.write(`${lines.map(fit).join('\n')}\n`);
}

/** Among several accounts or regions, a gap says whose it is. */
export const describeGap = ({ message, account, region }: Gap, showTarget: boolean): string =>
  showTarget && account && region && !message.includes(`${account} ${region}`)
    ? `${account} ${region}: ${message}`
    : message;

export function sayGaps(gaps: readonly Gap[], showTarget = false): void {
  for (const gap of gaps) say(`Gap: ${toSafeLine(describeGap(gap, showTarget))}`);
}

/** Users' text within 80 columns. The first line starts with `label`, and the rest line up under its end. */
export function wrapped(text: string, label = ''): string {
  const lines = folded(toSafeLine(text), WIDTH - label.length, true).split('\n');
  return lines.map((line, index) => (index === 0 ? label : ' '.repeat(label.length)) + line).join('\n');
}

/** `--output -` means standard output. */
export const isFile = (output: string | undefined): output is string => Boolean(output) && output !== '-';

export type Paint = (style: Parameters<typeof styleText>[0], text: string) => string;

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

/** Node's own stream would not notice that a file took only a part, and reports a device's refusal too late. */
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

/** Writes the result to the file, or else to standard output. */
export function emit(text: string, file?: string): void {
  const content = text.endsWith('\n') || text === '' ? text : `${text}\n`;
  if (isFile(file)) save(content, file);
  else print(content);
}

/** Writes the characters that steer a terminal or reorder text as `\u001b`. Tabs and line breaks stay. */
export const escapeControls = (text: string): string =>
  text.replace(
    /(?![\t\r\n])[\p{Cc}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** JSON by itself escapes only the first 32 control characters. */
export const json = (value: unknown): string => escapeControls(JSON.stringify(value, undefined, 2));
