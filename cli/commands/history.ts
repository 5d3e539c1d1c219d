import type { Command } from 'commander';
import type { Nodegroup, Template } from '../../core/model/inventory';
import type { Context } from '../../core/usage/context';
import { UserError } from '../../core/util/errors';
import { nodegroupHistory, nodegroupHistoryText } from '../../output/history/nodegroup';
import { PAGE, type Selection } from '../../output/history/selection';
import { templateHistory } from '../../output/history/template';
import { templateHistoryText } from '../../output/history/template-text';
import { json } from '../../output/text';
import { exitForGaps, type Finish } from '../exit';
import {
  fromOption,
  pastTime,
  positiveCount,
  type RelativeTime,
  regionOption,
  textOrJsonOption,
  withReading,
} from '../options';
import { isNodegroupName, readSubject, type SubjectOptions, subjectNamed } from '../subject';
import { emit, sayGaps } from '../terminal';

interface Options extends SubjectOptions {
  format: 'table' | 'json';
  since?: RelativeTime;
  limit?: number;
}

/** A history that was not read must not pass for an empty one. */
function requireHistory(subject: Template | Nodegroup, context: Context): void {
  const read = 'versions' in subject ? subject.read : context.read('updates');
  if (read.extent !== 'none') return;
  const why = read.why === 'left out' ? 'left out by skipSources' : 'not in the saved input';
  throw new UserError(`The ${'versions' in subject ? 'versions' : 'updates'} of ${subject.name} are ${why}.`);
}

async function history(name: string, options: Options): Promise<number> {
  const context = await readSubject(name, options, {
    template: (account) =>
      Promise.all([account.readUsers(), account.readEvents(['CreateLaunchTemplateVersion', 'CreateLaunchTemplate'])]),
    keepText: true,
    otherwise: async (account) =>
      isNodegroupName(name) &&
      Promise.all([
        account.readNodegroupHistory(name),
        account.readEvents(['UpdateNodegroupVersion', 'UpdateNodegroupConfig']),
      ]),
  });
  const subject = subjectNamed(name, context);
  const { gaps, target } = context.inventory;
  if (gaps.length === 0) requireHistory(subject, context);
  const selection = { since: options.since?.(context.now), limit: options.limit };
  const print = <T>(result: T, text: (result: T, selection: Selection) => string) =>
    emit(
      options.format === 'json'
        ? json({ schemaVersion: 1, ...target, complete: gaps.length === 0, gaps, ...result })
        : text(result, selection),
    );
  if ('versions' in subject) print(templateHistory(subject, context, selection), templateHistoryText);
  else print(nodegroupHistory(subject, context, selection), nodegroupHistoryText);
  sayGaps(gaps);
  return exitForGaps(gaps);
}

export function addHistory(program: Command, finish: Finish): void {
  withReading(program.command('history'))
    .description('show what really changed in a template or node group, when, and who did it')
    .argument('<name>', "a template's name or id, or CLUSTER/GROUP")
    .option('--since <time>', 'only what happened since a time, or an age such as 7d', pastTime)
    .option(
      '--limit <n>',
      `only the newest n entries, one by one (default: a page of ${PAGE}; in JSON, all)`,
      positiveCount,
    )
    .addOption(regionOption())
    .addOption(fromOption())
    .addOption(textOrJsonOption())
    .action(async (name: string, options: Options) => finish(await history(name, options)));
}
