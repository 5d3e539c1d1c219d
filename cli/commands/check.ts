import { type Command, InvalidArgumentError, Option } from 'commander';
import { type CheckInput, readChangeSet } from '../../adapters/check';
import { fromRepositoryRoot, isFolder } from '../../adapters/files/paths';
import { judgeChanges } from '../../core/changes/report';
import type { Severity } from '../../core/model/finding';
import { UserError } from '../../core/util/errors';
import { CHECK_FORMATS } from '../../output/check/formats';
import { checkViewOf } from '../../output/check/view';
import type { AccountOptions } from '../check-account';
import { exitFor } from '../exit';
import { failOnOption, formatOption, outputOption, regionOption, settingsFrom, withReading } from '../options';
import { append, checkWritable, emit, isPrintedTable, paintFor, sayGaps } from '../terminal';
import { positiveCount } from '../values';

interface Options extends Omit<CheckInput, 'stdin'>, AccountOptions {
  maxNodes?: number;
  format: keyof typeof CHECK_FORMATS;
  output?: string;
  summary?: string;
  failOn: Severity;
}

const EXAMPLES = `
Examples:
  terraform show -json plan.out | ltaudit check -
  ltaudit check manifests --base-ref origin/main --max-nodes 20
  ltaudit check cdk.out --base old.out --format github`;

function folder(path: string): string {
  if (!isFolder(path)) throw new InvalidArgumentError('It is not a folder.');
  return path;
}

/** It takes one value each time, so that it never swallows the paths after it. */
const repeatable = (flags: string, description: string) =>
  new Option(flags, `${description}; may be repeated`)
    .argParser((value, earlier: string[]) => [...earlier, value])
    .default([], 'none');

function nodeLimit(value: string): number {
  if (!/^[\d,]+$/.test(value))
    throw new InvalidArgumentError('Give a whole number. With 0, replacing any node fails the check.');
  return value === '0' ? 0 : positiveCount(value);
}

function refuseUnusable(paths: string[], { base, from, live, profile, roleArn }: Options): void {
  const piped = [paths, [base], from].filter((some) => some.includes('-'));
  if (piped.length > 1) throw new UserError('Standard input can be read only once. Save the other input to a file.');
  if (piped.length > 0 && process.stdin.isTTY)
    throw new UserError('Nothing is piped in. Try `terraform show -json plan.out | ltaudit check -`.');
  if (!live && (profile || roleArn))
    throw new UserError('check calls AWS only with --live. Add that, or leave out --profile and --role-arn.');
}

export const define = (command: Command) =>
  withReading(command)
    .description('say what applying a plan or an edit would do to running nodes')
    .argument(
      '<path...>',
      'Terraform plan JSON, Kubernetes manifests or CloudFormation templates: files, folders, or - for standard input',
    )
    .addOption(new Option('--base <path>', 'a file or folder with the files as they were before').conflicts('baseRef'))
    .option('--base-ref <revision>', 'compare with the same paths at this git revision')
    .option('--max-nodes <n>', 'report it as high when the change replaces more nodes than this', nodeLimit)
    .option('--root <dir>', "the plan's root module, to find lines in (default: the working folder)", folder)
    .addOption(repeatable('--exclude <pattern>', 'skip these in folders, written as in .gitignore'))
    .option('--skip-unrelated', 'skip named files of other kinds, as in a folder')
    .option('--live', 'also read the groups and template versions that the change names from AWS')
    .addOption(repeatable('--from <path>', 'read those from saved AWS CLI output instead').conflicts('live'))
    .addOption(regionOption('with --live: the region of resources whose files name none'))
    .addOption(formatOption(CHECK_FORMATS))
    .addOption(outputOption())
    .option('--summary <file>', 'also append the Markdown format to this file, such as $GITHUB_STEP_SUMMARY')
    .addOption(failOnOption().default('medium'))
    .addHelpText('after', EXAMPLES);

export async function run(paths: string[], options: Options): Promise<number> {
  const { format, output, summary, failOn, maxNodes, live, from } = options;
  refuseUnusable(paths, options);
  for (const file of [output, summary]) checkWritable(file);
  const settings = settingsFrom(options);
  const changeSet = await readChangeSet(paths, { ...options, stdin: process.stdin });
  const account = live || from.length > 0 ? await import('../check-account') : undefined;
  const inventories = await account?.readAccount(changeSet, options, settings);
  const report = judgeChanges(changeSet, { settings, now: Date.now(), maxNodes, inventories });
  const view = checkViewOf(report);
  const surroundings = { paint: paintFor(output), failOn, fromRepositoryRoot: fromRepositoryRoot() };
  emit(CHECK_FORMATS[format](view, surroundings), output);
  if (summary) append(CHECK_FORMATS.markdown(view, surroundings), summary);
  if (!isPrintedTable(options)) sayGaps(report.gaps);
  return exitFor(report, failOn);
}
