import type { Command } from 'commander';
import { logIn } from '../../adapters/aws/login';
import { toSnapshot } from '../../adapters/saved/snapshot';
import { capture } from '../../adapters/sources/audit';
import { exitForGaps } from '../exit';
import { type ReadOptions, regionOption, settingsFrom, withReading } from '../options';
import { readRegion } from '../reading';
import { checkWritable, emit, say, sayGaps } from '../terminal';

interface Options extends ReadOptions {
  output: string;
  cache?: string;
}

export const define = (command: Command) =>
  withReading(command)
    .description('save an account for `scan --from`, without its user data')
    .requiredOption('--output <file>', 'the file to write, or - for standard output')
    .addOption(regionOption())
    .option('--cache <dir>', 'remember what was read, as scan does');

export async function run(options: Options): Promise<number> {
  checkWritable(options.output);
  const settings = settingsFrom(options);
  const inventory = await readRegion({ login: await logIn(options), settings, cache: options.cache }, capture);
  emit(JSON.stringify(toSnapshot(inventory)), options.output);
  for (const note of inventory.notes) say(`Note: ${note}`);
  sayGaps(inventory.gaps);
  return exitForGaps(inventory.gaps);
}
