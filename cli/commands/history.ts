import type { Command } from 'commander';
import { exitForGaps, type Finish } from '../exit';
import { nodegroupHistory, nodegroupHistoryText } from '../history/nodegroup';
import { templateHistory, templateHistoryText } from '../history/template';
import { fromOption, regionOption, textOrJsonOption, withReading } from '../options';
import { readSubject, type SubjectOptions, subjectNamed } from '../subject';
import { emit, json, sayGaps } from '../terminal';

interface Options extends SubjectOptions {
  format: 'table' | 'json';
}

async function history(name: string, options: Options): Promise<number> {
  const context = await readSubject(name, options, {
    template: (account) =>
      Promise.all([account.readUsers(), account.readEvents(['CreateLaunchTemplateVersion', 'CreateLaunchTemplate'])]),
    otherwise: async (account) =>
      /^[\w-]+\/[\w-]+$/.test(name) &&
      Promise.all([
        account.readNodegroup(name),
        account.readEvents(['UpdateNodegroupVersion', 'UpdateNodegroupConfig']),
      ]),
  });
  const subject = subjectNamed(name, context);
  const { gaps, target } = context.inventory;
  const print = <T>(result: T, text: (result: T) => string) =>
    emit(
      options.format === 'json'
        ? json({ schemaVersion: 1, ...target, complete: gaps.length === 0, gaps, ...result })
        : text(result),
    );
  if ('versions' in subject) print(templateHistory(subject, context), templateHistoryText);
  else print(nodegroupHistory(subject, context), nodegroupHistoryText);
  sayGaps(gaps);
  return exitForGaps(gaps);
}

export function addHistory(program: Command, finish: Finish): void {
  withReading(program.command('history'))
    .description('show what really changed in a template or node group, when, and who did it')
    .argument('<name>', "a template's name or id, or CLUSTER/GROUP")
    .addOption(regionOption())
    .addOption(fromOption())
    .addOption(textOrJsonOption())
    .action(async (name: string, options: Options) => finish(await history(name, options)));
}
