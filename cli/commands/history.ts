import type { Command } from 'commander';
import { forHistory } from '../../adapters/sources/one-resource';
import { historyOf } from '../../core/queries/history';
import { PAGE } from '../../core/queries/history/selection';
import { historyText } from '../../output/history';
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
import { readSubject, type SubjectOptions } from '../subject';
import { emit, sayGaps } from '../terminal';

interface Options extends SubjectOptions {
  format: 'table' | 'json';
  since?: RelativeTime;
  limit?: number;
  group?: boolean;
}

async function history(name: string, options: Options): Promise<number> {
  const { since, limit, format, group } = options;
  const context = await readSubject(name, options, forHistory(name, group));
  const result = historyOf(name, context, { since: since?.(context.now), limit }, group);
  const { gaps, target } = context.inventory;
  const read = { ...target, complete: gaps.length === 0, gaps };
  emit(format === 'json' ? json({ schemaVersion: 1, ...read, ...result }) : historyText(result, limit));
  sayGaps(gaps);
  return exitForGaps(gaps);
}

export function addHistory(program: Command, finish: Finish): void {
  withReading(program.command('history'))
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
    .addOption(textOrJsonOption())
    .action(async (name: string, options: Options) => finish(await history(name, options)));
}
