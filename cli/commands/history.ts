import type { Command } from 'commander';
import { forHistory } from '../../adapters/sources/one-resource';
import { historyOf } from '../../core/queries/history';
import { PAGE } from '../../core/queries/history/selection';
import { historyText } from '../../output/history';
import { fromOption, regionOption, type TextOrJson, textOrJsonOption, withReading } from '../options';
import { printAnswer, readSubject, type SubjectOptions } from '../subject';
import { pastTime, positiveCount, type RelativeTime } from '../values';

interface Options extends SubjectOptions, TextOrJson {
  since?: RelativeTime;
  limit?: number;
  group?: boolean;
}

export const define = (command: Command) =>
  withReading(command)
    .description('show what really changed in a template or group, when, and who did it')
    .argument('<name>', "a template's name or id, CLUSTER/GROUP, or an Auto Scaling group's name")
    .option('--group', 'the name is that of an Auto Scaling group, though a template has it too')
    .option('--since <time>', 'only what happened since a time, or an age such as 7d', pastTime)
    .option(
      '--limit <n>',
      `only the newest n entries, one by one (default: a page of ${PAGE}; in JSON, all)`,
      positiveCount,
    )
    .addOption(regionOption())
    .addOption(fromOption())
    .addOption(textOrJsonOption());

export async function run(name: string, options: Options): Promise<number> {
  const { since, limit, group } = options;
  const context = await readSubject(name, options, forHistory(name, group));
  const history = historyOf(name, context, { since: since?.(context.now), limit }, group);
  return printAnswer(history, () => historyText(history, limit), context, options);
}
