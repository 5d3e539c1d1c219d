import { type Command, InvalidArgumentError } from 'commander';
import { accessFor } from '../../adapters/aws/login';
import { readForPrune } from '../../adapters/sources/for-prune';
import { templateNamed } from '../../core/queries/named';
import { planPrune } from '../../core/queries/prunable';
import { USER_KIND_NAMES, type UserKindName } from '../../core/usage/user-kinds';
import { pruneCommands, pruneSummary, pruneWarnings } from '../../output/prune';
import { exitForGaps } from '../exit';
import { fromOption, regionOption, withReading } from '../options';
import { readSubject, type SubjectOptions } from '../subject';
import { emit, say, sayGaps, warn } from '../terminal';
import { pastTime, positiveCount, type RelativeTime, several } from '../values';

interface Options extends SubjectOptions {
  keepLast?: number;
  olderThan?: RelativeTime;
  withSecrets?: boolean;
  assumeNo?: UserKindName[];
}

function userKind(value: string): UserKindName {
  const kind = USER_KIND_NAMES.find((name) => name === value);
  if (!kind) throw new InvalidArgumentError(`The kinds are ${USER_KIND_NAMES.join(', ')}.`);
  return kind;
}

const GUIDE = `
By default it offers only versions that are the same as the one before them.
--keep-last, --older-than and --with-secrets also offer real changes. If you give
several, a version must match them all.

It always keeps version 1, the default, the latest, every version in use, and
those that a group used in the last 7 days. It prints nothing unless it has read
every kind of user completely, or --assume-no names that kind:
  ${USER_KIND_NAMES.join(' ')}`;

export const define = (command: Command) =>
  withReading(command)
    .description("print the AWS CLI commands that delete a template's unused versions, without running them")
    .argument('<template>', "the template's name or id")
    .option('--keep-last <n>', 'offer every version except the newest n', positiveCount)
    .option('--older-than <age>', 'offer the versions older than an age such as 30d, or than a date', pastTime)
    .option('--with-secrets', 'offer the versions whose user data holds a credential')
    .option(
      '--assume-no <kind...>',
      'assume that nothing of these kinds uses the template, if they could not be read',
      several(userKind),
    )
    .addOption(regionOption())
    .addOption(fromOption())
    .addHelpText('after', GUIDE);

export async function run(name: string, options: Options): Promise<number> {
  const context = await readSubject(name, options, { template: readForPrune });
  const { keepLast, withSecrets, assumeNo, from } = options;
  const choice = { keepLast, withSecrets, assumeNo, writtenBefore: options.olderThan?.(context.now) };
  const plan = planPrune(templateNamed(name, context), context, choice);
  const { target } = context;
  emit(pruneCommands(plan, target, from ? {} : accessFor(options)).join('\n'));
  for (const line of pruneSummary(plan, target)) say(line);
  warn(pruneWarnings(plan, from && context.now));
  sayGaps(plan.gaps);
  return exitForGaps(plan.gaps);
}
