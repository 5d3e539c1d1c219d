/** The options that several commands share. */
import { type Command, Option } from 'commander';
import type { LoginOptions } from '../adapters/aws/login';
import { loadSettings } from '../adapters/config/file';
import { SEVERITIES } from '../core/model/finding';
import type { Settings } from '../core/model/settings';
import { rate, regionCode, roleArn, roleArns, roleName, several } from './values';

export interface ReadOptions extends LoginOptions {
  config?: string;
  maxRate?: number;
}

export const severityOption = (flags: string, description: string) =>
  new Option(flags, description).choices(SEVERITIES);
export const failOnOption = () =>
  severityOption('--fail-on <severity>', 'exit with 1 if an open finding has at least this severity');
export const regionOption = (description = 'the region to read') =>
  new Option('--region <region>', description).argParser(regionCode);
export const fromOption = () =>
  new Option(
    '--from <path...>',
    'read saved AWS CLI output instead of calling AWS: files, folders, or - for standard input',
  ).conflicts(['profile', 'roleArn']);
export const stackOption = () => new Option('--stack <name>', 'the stack that holds ltaudit, where there are several');
export const tableOption = () =>
  new Option('--table <name>', 'the DynamoDB table, instead of looking up the deployment').conflicts('stack');
export const configOption = () =>
  new Option('--config <file>', 'the config file (default: ltaudit.config.json, if it exists)');
export const outputOption = () => new Option('--output <file>', 'write to this file instead of standard output');
export const formatOption = (formats: object) =>
  new Option('--format <format>', 'how to print the findings').choices(Object.keys(formats)).default('table');
export const textOrJsonOption = () =>
  new Option('--format <format>', 'the output format').choices(['table', 'json']).default('table');
export type TextOrJson = { format: 'table' | 'json' };

export const withCredentials = (command: Command): Command =>
  command
    .optionsGroup('Account and settings:')
    .option('--profile <name>', 'the AWS profile to use')
    .option('--role-arn <arn>', 'a role to assume', roleArn)
    .optionsGroup('Options:');

export const withAccounts = (command: Command): Command =>
  command
    .optionsGroup('Account and settings:')
    .option('--profile <name...>', 'the AWS profile to use, or one for each account', several(String))
    .option('--role-arn <arn...>', 'a role to assume, or one for each account', roleArns)
    .option('--org', "every active account of the caller's organization")
    .option('--role-name <name>', "with --org: the role to assume in every account except the caller's", roleName)
    .optionsGroup('Options:');

export const withSettings = (command: Command): Command =>
  command
    .optionsGroup('Account and settings:')
    .addOption(configOption())
    .option(
      '--max-rate <n>',
      'the most calls a second to EC2; limits for other services scale with it (default: 5)',
      rate,
    )
    .optionsGroup('Options:');

/** The options of a command that reads the audited services of one account. */
export const withReading = (command: Command): Command => withSettings(withCredentials(command));

export function settingsFrom({ config, maxRate }: Pick<ReadOptions, 'config' | 'maxRate'>): Settings {
  const settings = loadSettings(config);
  return { ...settings, maxRate: maxRate ?? settings.maxRate };
}
