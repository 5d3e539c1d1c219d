/** Reads the one template or group that a command is about, from AWS or from saved input, and prints the answer. */

import { logIn } from '../adapters/aws/login';
import { LiveAccount } from '../adapters/sources/account';
import { type ReadMore, type ReadPlan, templateFirst } from '../adapters/sources/one-resource';
import { Context } from '../core/usage/context';
import { json } from '../output/text';
import { exitForGaps } from './exit';
import { type ReadOptions, settingsFrom, type TextOrJson } from './options';
import { readFrom, readRegion } from './reading';
import { emit, say, sayGaps } from './terminal';

export interface SubjectOptions extends ReadOptions {
  from?: string[];
}

export async function readSavedPart(paths: string[], options: ReadOptions, keepText?: boolean): Promise<Context> {
  const settings = settingsFrom(options);
  return new Context(await readFrom(paths, { region: options.region, keepText }), settings);
}

/** The saved input if there is any, and otherwise as much of the account as the plan asks for. */
export async function readPart(options: SubjectOptions, { read, ...how }: ReadPlan): Promise<Context> {
  if (options.from) return readSavedPart(options.from, options, how.keepText);
  const settings = settingsFrom(options);
  return readRegion({ login: await logIn(options), settings, ...how }, async (scan) => {
    const account = new LiveAccount(scan);
    await read(account);
    return account.context();
  });
}

/** The same, starting with the template of this name. */
export async function readSubject(name: string, options: SubjectOptions, more: ReadMore): Promise<Context> {
  const context = await readPart(options, templateFirst(name, more));
  if (options.from) for (const note of context.inventory.notes) say(`Note: ${note}`);
  return context;
}

/** Prints an answer with how much was read for it, and gives the exit code. */
export function printAnswer<T>(
  answer: T,
  toText: (answer: T) => string,
  context: Context,
  { format }: TextOrJson,
): number {
  const { gaps, target } = context.inventory;
  const read = { ...target, complete: gaps.length === 0, gaps };
  emit(format === 'json' ? json({ schemaVersion: 1, ...read, ...answer }) : toText(answer));
  sayGaps(gaps);
  return exitForGaps(gaps);
}
