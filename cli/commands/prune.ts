import type { Command } from 'commander';
import { chunk } from 'es-toolkit';
import { join } from 'shlex';
import type { Template } from '../../core/model/inventory';
import { type Choice, holdsSecret, prunable, reachesRealChanges, toleratedGaps } from '../../core/queries/prunable';
import type { Context } from '../../core/usage/context';
import { unreadOfGroups, unreadUsers } from '../../core/usage/needed-versions';
import { count, formatNumber, formatTime, list, ranges } from '../../core/util/text';
import { describeTarget, known } from '../../output/formats/facts';
import { exitForGaps, type Finish } from '../exit';
import { fromOption, pastTime, positiveCount, type RelativeTime, regionOption, withReading } from '../options';
import { readSubject, type SubjectOptions, savedInputNote, templateNamed } from '../subject';
import { emit, say, sayGaps } from '../terminal';

interface Options extends SubjectOptions {
  keepLast?: number;
  olderThan?: RelativeTime;
  withSecrets?: boolean;
}

/** The most that DeleteLaunchTemplateVersions takes. */
const PER_CALL = 200;

const numbersText = (numbers: number[]): string => list(ranges(numbers), 10);
const versionsText = (numbers: number[]): string => `version${numbers.length > 1 ? 's' : ''} ${numbersText(numbers)}`;

function deleteCommands(numbers: number[], template: Template, context: Context, options: Options): string[] {
  const region = known(context.inventory.target.region);
  const start = [
    ...['aws', 'ec2', 'delete-launch-template-versions'],
    ...(region ? ['--region', region] : []),
    ...(options.profile && !options.roleArn ? ['--profile', options.profile] : []),
    ...['--launch-template-id', template.id, '--versions'],
  ];
  return chunk(numbers, PER_CALL).map((some) => join([...start, ...some.map(String)]));
}

function nothingToDelete(template: Template, choice: Choice): string {
  if (!reachesRealChanges(choice))
    return `${template.name} has no no-op that can go. To be offered real changes too, pass --keep-last, --older-than or --with-secrets.`;
  if (choice.withSecrets && !template.versions.some(holdsSecret))
    return `No credential was found in any version of ${template.name}.`;
  return `No version of ${template.name} can go: none meets the options but the default, the latest or one in use.`;
}

function secretWarnings(template: Template, going: Set<number>): string[] {
  const staying = template.versions.filter(({ number }) => !going.has(number));
  const holders = staying.filter(holdsSecret).map(({ number }) => number);
  const unsearched = staying.filter(({ userData }) => userData?.searched === false).map(({ number }) => number);
  return [
    template.versions.some(holdsSecret) && 'Deleting a version does not revoke its credential. Rotate that first.',
    holders.length > 0 &&
      `A credential stays in ${versionsText(holders)}. Move the default and every user to a version without it, then prune again.`,
    unsearched.length > 0 && `The user data of ${versionsText(unsearched)} could not be searched whole.`,
  ].filter((warning) => warning !== false);
}

function deletionWarnings(template: Template, going: Set<number>, context: Context, options: Options): string[] {
  const noops = new Set(context.history(template).noops.map(({ version }) => version.number));
  const real = [...going].filter((number) => !noops.has(number));
  const unread = [...unreadUsers(context), ...unreadOfGroups(template, context)];
  return [
    real.length > 0 && `Real history would go: the content and the author of ${versionsText(real)}.`,
    unread.length > 0 && `A version may be needed by something that was not read: ${unread.join('; ')}.`,
    options.from !== undefined && `${savedInputNote(context)} A group may have moved to one of these versions since.`,
    'ltaudit cannot see a CloudFormation stack, a pipeline or a script that pins a version, and a deleted version cannot be brought back.',
  ].filter((warning) => warning !== false);
}

async function prune(name: string, options: Options): Promise<number> {
  const context = await readSubject(name, options, {
    async template(account, template) {
      await account.readUsers();
      await account.readRollsOf(template);
    },
  });
  const template = templateNamed(name, context);
  const { keepLast, withSecrets } = options;
  const choice = { keepLast, withSecrets, writtenBefore: options.olderThan?.(context.now) };
  const numbers = prunable(template, context, choice);
  const going = new Set(numbers);
  const warnings = withSecrets ? secretWarnings(template, going) : [];

  if (choice.writtenBefore !== undefined)
    say(`Only versions from before ${formatTime(choice.writtenBefore)} are offered.`);
  if (numbers.length === 0) say(nothingToDelete(template, choice));
  else {
    const commands = deleteCommands(numbers, template, context, options);
    const kept = template.versions.map(({ number }) => number).filter((number) => !going.has(number));
    const where = describeTarget(context.inventory.target);
    emit(commands.join('\n'));
    say(
      `${count(commands.length, 'command')} to delete ${formatNumber(numbers.length)} of the ${count(template.versions.length, 'version')} of ${template.name}${where && ` in ${where}`}: ${numbersText(numbers)}. Kept: ${numbersText(kept)}. Nothing was deleted.`,
    );
    warnings.push(...deletionWarnings(template, going, context, options));
  }
  for (const warning of warnings) say(`Warning: ${warning}`);
  const gaps = toleratedGaps(template, context);
  sayGaps(gaps);
  return exitForGaps(gaps);
}

const GUIDE = `
By itself it offers only versions that change nothing. --keep-last, --older-than
and --with-secrets offer real changes too, and together only what meets them
all. The default, the latest and every version in use always stay.`;

export function addPrune(program: Command, finish: Finish): void {
  withReading(program.command('prune'))
    .description("print the AWS CLI commands that would delete a template's spare versions, and run none")
    .argument('<template>', 'its name or id')
    .option('--keep-last <n>', 'offer every version but the newest n', positiveCount)
    .option('--older-than <age>', 'offer the versions older than an age such as 30d, or a time', pastTime)
    .option('--with-secrets', 'offer the versions whose user data holds a credential')
    .addOption(regionOption())
    .addOption(fromOption())
    .addHelpText('after', GUIDE)
    .action(async (name: string, options: Options) => finish(await prune(name, options)));
}
