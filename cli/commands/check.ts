import { statSync } from 'node:fs';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { readDeclarations } from '../../adapters/check';
import { loadSettings } from '../../adapters/config/file';
import { readChanges } from '../../adapters/formats/changes';
import { type CheckReport, judgeChanges } from '../../core/changes/report';
import type { Severity } from '../../core/model/finding';
import { UserError } from '../../core/util/errors';
import { toAnnotations } from '../../output/check/github';
import { toMarkdown } from '../../output/check/markdown';
import { toSarif } from '../../output/check/sarif';
import { toCheckTable } from '../../output/check/table';
import { json } from '../../output/text';
import { exitFor, type Finish } from '../exit';
import { failOnOption } from '../options';
import { checkWritable, emit, paintFor, sayGaps } from '../terminal';

interface Options {
  root?: string;
  exclude?: string[];
  skipUnrelated?: boolean;
  config?: string;
  format: keyof typeof FORMATS;
  output?: string;
  failOn: Severity;
}

const FORMATS = {
  table: (report, { output }) => toCheckTable(report, paintFor(output)),
  json: (report) => json(report),
  sarif: (report) => json(toSarif(report)),
  github: (report, { failOn }) => toAnnotations(report, failOn),
  markdown: (report) => toMarkdown(report),
} satisfies Record<string, (report: CheckReport, options: { output?: string; failOn: Severity }) => string>;

const EXAMPLES = `
Examples:
  terraform show -json plan.out | ltaudit check -
  helm template ./chart | ltaudit check -
  ltaudit check manifests cdk.out --format github`;

function folder(path: string): string {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new InvalidArgumentError('It is not a folder.');
  return path;
}

export function addCheck(program: Command, finish: Finish): void {
  program
    .command('check')
    .description('say what applying a plan or manifest would do')
    .argument(
      '<path...>',
      'Terraform plan JSON, Crossplane, ACK or Cluster API manifests, or CloudFormation: files, folders, or - for standard input',
    )
    .option('--root <dir>', "the plan's root module, to find lines in (default: the working folder)", folder)
    .addOption(
      new Option('--exclude <pattern>', 'skip these in folders, written as in .gitignore; may be repeated')
        .argParser((pattern, earlier: string[]) => [...earlier, pattern])
        .default([], 'none'),
    )
    .option('--skip-unrelated', 'pass over named files of other kinds, as in a folder')
    .option('--config <file>', 'the settings (default: ltaudit.config.json, if it is there)')
    .addOption(
      new Option('--format <format>', 'how to print the findings').choices(Object.keys(FORMATS)).default('table'),
    )
    .option('--output <file>', 'write to this file in place of standard output')
    .addOption(failOnOption().default('medium'))
    .addHelpText('after', EXAMPLES)
    .action(async (paths: string[], options: Options) => {
      const { format, output = '-', failOn } = options;
      if (paths.includes('-') && process.stdin.isTTY)
        throw new UserError('Nothing is piped in. Try `terraform show -json plan.out | ltaudit check -`.');
      checkWritable(output);
      const settings = loadSettings(options.config);
      const { after, notes } = await readDeclarations(paths, { ...options, stdin: process.stdin });
      const report = judgeChanges(readChanges(after), { settings, now: Date.now() });
      report.notes.push(...notes);
      emit(FORMATS[format](report, options), output);
      if (format !== 'table' || output !== '-') sayGaps(report.gaps);
      finish(exitFor(report, failOn));
    });
}
