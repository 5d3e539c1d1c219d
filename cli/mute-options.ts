/** The options with which `mute` and `unmute` select findings. */
import { type Command, InvalidArgumentError } from 'commander';
import type { LoginOptions } from '../adapters/aws/login';
import type { TableOptions } from '../adapters/store/deployment';
import type { Selector } from '../core/model/mutes';
import { LONGEST } from '../core/tracking/stored-mutes';
import { UserError } from '../core/util/errors';
import { formatNumber } from '../core/util/text';
import { regionOption, stackOption, tableOption, withCredentials } from './options';
import { regionCode, rulePattern } from './values';

export interface SelectorOptions extends LoginOptions, TableOptions {
  rule?: string;
  resource?: string;
  inRegion?: string;
}

export const atMost = (most: number) => (value: string) => {
  if (value.length > most) throw new InvalidArgumentError(`The limit is ${formatNumber(most)} characters.`);
  return value;
};

const pattern = atMost(LONGEST.pattern);

export const withSelector = (command: Command): Command =>
  withCredentials(command)
    .option('--rule <id>', 'findings of this rule; a pattern works too', (value) => rulePattern(pattern(value)))
    .option('--resource <glob>', 'findings on resources whose name or id matches', pattern)
    .option('--in-region <region>', 'findings in this region only', regionCode)
    .addOption(regionOption('the region where ltaudit is deployed'))
    .addOption(stackOption())
    .addOption(tableOption());

/** What the options select. Undefined when the command was given ids instead. */
export function selectorFrom(
  ids: string[],
  { rule, resource, inRegion: region }: SelectorOptions,
): Selector | undefined {
  const selector = (rule ?? resource ?? region) ? { rule, resource, region } : undefined;
  if (selector && ids.length > 0) throw new UserError('Give ids, or --rule and --resource, but not both.');
  if (!selector && ids.length === 0)
    throw new UserError('Say which findings you mean: give an id, or pass --rule or --resource.');
  return selector;
}
