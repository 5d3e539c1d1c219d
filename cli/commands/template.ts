import type { Command } from 'commander';
import { writeDeployable } from '../../adapters/config/deployable';
import { loadSettings } from '../../adapters/config/file';
import { refuseOtherShapes } from '../../adapters/config/template';
import { suspectMutes } from '../../core/tracking/mutes';
import { UserError } from '../../core/util/errors';
import { say } from '../terminal';

export function addTemplate(program: Command): void {
  program
    .command('template')
    .description('write a CloudFormation template and its code, to deploy without the CDK')
    .requiredOption('--output <dir>', 'the folder for template.json and the zips')
    .option('--config <file>', 'the config file (default: ltaudit.config.json, if it exists)')
    .action(({ output, config }: { output: string; config?: string }) => {
      if (output === '-') throw new UserError('--output takes a folder, because this command writes several files.');
      const settings = loadSettings(config);
      refuseOtherShapes(settings);
      for (const warning of suspectMutes(settings.mute)) say(`Warning: ${warning}`);
      writeDeployable(settings, output, (path) => say(`Wrote ${path}`));
      say('In each region, copy the zips to a bucket named PREFIX-REGION. Then deploy with CodeBucketPrefix=PREFIX.');
    });
}
