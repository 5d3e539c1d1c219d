import { type Command, InvalidArgumentError } from 'commander';
import { forDiff } from '../../adapters/sources/one-resource';
import { diffVersions } from '../../core/queries/diff';
import { templateNamed } from '../../core/queries/named';
import { diffText } from '../../output/history/diff';
import { json } from '../../output/text';
import { exitForGaps, type Finish } from '../exit';
import { fromOption, regionOption, textOrJsonOption, withReading } from '../options';
import { readSubject, type SubjectOptions } from '../subject';
import { emit, sayGaps } from '../terminal';

interface Options extends SubjectOptions {
  format: 'table' | 'json';
  showUserData?: boolean;
}

/** The dollar is optional, since a shell would eat an unquoted `$Latest`. */
function versionName(value: string): string {
  if (/^\$?latest$/i.test(value)) return '$Latest';
  if (/^\$?default$/i.test(value)) return '$Default';
  if (/^v?\d+$/.test(value)) return value.replace('v', '');
  throw new InvalidArgumentError('Give a version number, latest or default.');
}

async function diff(name: string, from: string, to: string, options: Options): Promise<number> {
  const context = await readSubject(name, options, forDiff);
  const result = await diffVersions(templateNamed(name, context), from, to, context, options.showUserData);
  const { gaps, target } = context.inventory;
  const read = { ...target, complete: gaps.length === 0, gaps };
  emit(options.format === 'json' ? json({ schemaVersion: 1, ...read, ...result }) : diffText(result));
  sayGaps(gaps);
  return exitForGaps(gaps);
}

export function addDiff(program: Command, finish: Finish): void {
  withReading(program.command('diff'))
    .description('compare two versions of a template')
    .argument('<template>', 'its name or id')
    .argument('<a>', 'the version before: a number, latest or default', versionName)
    .argument('<b>', 'the version after: a number, latest or default', versionName)
    .option('--show-user-data', 'show how the user data differs, with credentials masked')
    .addOption(regionOption())
    .addOption(fromOption())
    .addOption(textOrJsonOption())
    .action(async (name: string, a: string, b: string, options: Options) => finish(await diff(name, a, b, options)));
}
