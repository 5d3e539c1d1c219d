import { type Command, InvalidArgumentError } from 'commander';
import { forDiff } from '../../adapters/sources/one-resource';
import { diffVersions } from '../../core/queries/diff';
import { templateNamed } from '../../core/queries/named';
import { diffText } from '../../output/history/diff';
import { fromOption, regionOption, type TextOrJson, textOrJsonOption, withReading } from '../options';
import { printAnswer, readSubject, type SubjectOptions } from '../subject';

interface Options extends SubjectOptions, TextOrJson {
  showUserData?: boolean;
}

/** The dollar is optional, since a shell would eat an unquoted `$Latest`. */
function versionName(value: string): string {
  if (/^\$?latest$/i.test(value)) return '$Latest';
  if (/^\$?default$/i.test(value)) return '$Default';
  if (/^v?\d+$/.test(value)) return value.replace('v', '');
  throw new InvalidArgumentError('Give a version number, latest or default.');
}

export const define = (command: Command) =>
  withReading(command)
    .description('compare two versions of a template')
    .argument('<template>', 'its name or id')
    .argument('<a>', 'the version before: a number, latest or default', versionName)
    .argument('<b>', 'the version after: a number, latest or default', versionName)
    .option('--show-user-data', 'show how the user data differs, with credentials masked')
    .addOption(regionOption())
    .addOption(fromOption())
    .addOption(textOrJsonOption());

export async function run(name: string, from: string, to: string, options: Options): Promise<number> {
  const context = await readSubject(name, options, forDiff);
  const diff = diffVersions(templateNamed(name, context), from, to, context, options.showUserData);
  return printAnswer(diff, diffText, context, options);
}
