/** What `mute` and `unmute` share: the options that select findings, and the deployment's table. */
import { type Command, InvalidArgumentError } from 'commander';
import { type LoginOptions, logIn } from '../adapters/aws/login';
import { findTable, type TableOptions, usingTable } from '../adapters/store/deployment';
import { findingsWith, lastScans } from '../adapters/store/findings';
import { LONGEST, loadMutes } from '../adapters/store/mutes';
import type { Table } from '../adapters/store/table';
import type { Selector } from '../core/tracking/mutes';
import { UserError } from '../core/util/errors';
import { formatNumber, toSafeLine } from '../core/util/text';
import { regionCode, regionOption, rulePattern, stackOption, tableOption, withCredentials } from './options';

export interface SelectorOptions extends LoginOptions, TableOptions {
  rule?: string;
  resource?: string;
  inRegion?: string;
}

export const atMost = (most: number) => (value: string) => {
  if (value.length > most) throw new InvalidArgumentError(`It may have ${formatNumber(most)} characters at most.`);
  return value;
};

const pattern = atMost(LONGEST.pattern);

export const withSelector = (command: Command): Command =>
  withCredentials(command)
    .option('--rule <id>', 'findings of this rule; a pattern works too', (value) => rulePattern(pattern(value)))
    .option('--resource <glob>', 'findings on resources whose name or id matches', pattern)
    .option('--in-region <region>', 'findings in this region only', regionCode)
    .addOption(regionOption('the region that holds the deployment'))
    .addOption(stackOption())
    .addOption(tableOption());

/** What the options select. Undefined when the command was given ids in their place. */
export function selectorFrom(
  ids: string[],
  { rule, resource, inRegion: region }: SelectorOptions,
): Selector | undefined {
  const selector = (rule ?? resource ?? region) ? { rule, resource, region } : undefined;
  if (selector && ids.length > 0) throw new UserError('Give ids, or --rule and --resource, but not both.');
  if (!selector && ids.length === 0) throw new UserError('Say which: give an id, or --rule or --resource.');
  return selector;
}

export function describeSelector({ findingId, rule = 'any rule', resource, account, region }: Selector): string {
  const place = [account, region].filter(Boolean).join(' ');
  return toSafeLine(findingId ?? `${rule} on ${resource ? `"${resource}"` : 'any resource'}${place && ` in ${place}`}`);
}

/** The deployment's mutes, findings and scans, with `write` to change its table. */
export async function openMutes(options: SelectorOptions) {
  const login = await logIn(options);
  const now = Date.now() + login.clockOffset;
  const { table: name, regions } = await findTable(options, login);
  const [stored, scans, open, resolved] = await usingTable(name, login, 'dynamodb:Query', (table) =>
    Promise.all([
      loadMutes(table),
      lastScans(table, now),
      findingsWith(table, 'open', 'info', now),
      findingsWith(table, 'resolved', 'info', now),
    ]),
  );
  return {
    ...stored,
    login,
    now,
    /** Those that the deployment audits. Empty when that is not known. */
    regions: regions ?? scans.map(({ region }) => region),
    open: open.records.map(({ finding }) => finding),
    resolved: resolved.records.map(({ finding }) => finding),
    write: (action: string, work: (table: Table) => Promise<void>) =>
      usingTable(name, login, `${action}, which the stack's mute policy allows,`, work),
  };
}

export type OpenedMutes = Awaited<ReturnType<typeof openMutes>>;
