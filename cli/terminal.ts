import { accessSync, constants, existsSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { styleText } from 'node:util';
import wrapAnsi from 'wrap-ansi';
import { messageOf, UserError } from '../lambda/errors';
import type { Gap } from '../lambda/findings/finding';
import { inline } from '../lambda/text';

const WIDTH = 80;

/** Progress and messages go to standard error, so that standard output holds only the result. */
export function say(message: string): void {
  process.stderr.write(`${message.split('\n').map(inline).join('\n')}\n`);
}

export function sayGaps(gaps: readonly Gap[]): void {
  for (const { message } of gaps) say(`Gap: ${message}`);
}

/** Users' text within 80 columns. The first line starts with `label`, and the rest line up under its end. */
export function wrapped(text: string, label = ''): string {
  const lines = wrapAnsi(inline(text), WIDTH - label.length, { hard: true }).split('\n');
  return lines.map((line, index) => (index === 0 ? label : ' '.repeat(label.length)) + line).join('\n');
}

export type Paint = (style: Parameters<typeof styleText>[0], text: string) => string;

/** Colour for a terminal that has it, and never for a file or a pipe. */
export const paintFor = (output?: string): Paint =>
  !output && process.stdout.isTTY && process.stdout.hasColors() ? styleText : (_, text) => text;

const cannotWrite = (file: string, error: unknown) =>
  new UserError(
    `Cannot write ${file}: ${Object(error).code === 'ENOENT' ? 'its folder does not exist' : messageOf(error)}.`,
  );

/** Fails before a long scan rather than after it. */
export function checkWritable(file: string | undefined): void {
  if (!file || file === '-') return;
  try {
    accessSync(existsSync(file) ? file : dirname(file), constants.W_OK);
  } catch (error) {
    throw cannotWrite(file, error);
  }
}

/** Writes the result to the file, or else to standard output. */
export function emit(text: string, file?: string): void {
  const content = text.endsWith('\n') || text === '' ? text : `${text}\n`;
  if (!file || file === '-') return void process.stdout.write(content);
  try {
    writeFileSync(file, content);
  } catch (error) {
    throw cannotWrite(file, error);
  }
  say(`Wrote ${file}`);
}

export const json = (value: unknown): string => JSON.stringify(value, undefined, 2);
