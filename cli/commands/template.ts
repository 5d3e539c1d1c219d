import type { Command } from 'commander';
import { writeDeployable } from '../../adapters/config/deployable';
import { loadSettings } from '../../adapters/config/file';
import { refuseOtherShapes } from '../../adapters/config/template';
import { suspectMutes } from '../../core/tracking/mutes';
import { UserError } from '../../core/util/errors';
import { EXIT } from '../exit';
import { configOption } from '../options';
import { say, warn } from '../terminal';

export const define = (command: Command) =>
  command
    .description('write a CloudFormation template and its code, to deploy without the CDK')
    .requiredOption('--output <dir>', 'the folder for template.json and the zips')
    .addOption(configOption());

export function run({ output, config }: { output: string; config?: string }): number {
  if (output === '-') throw new UserError('--output takes a folder, because this command writes several files.');
  const settings = loadSettings(config);
  refuseOtherShapes(settings);
  warn(suspectMutes(settings.mute));
  writeDeployable(settings, output, (path) => say(`Wrote ${path}`));
  say('In each region, copy the zips to a bucket named PREFIX-REGION. Then deploy with CodeBucketPrefix=PREFIX.');
  return EXIT.done;
}
