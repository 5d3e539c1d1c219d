import { type Command, Option } from 'commander';
import { Accounts, type AccountsOptions } from '../../adapters/aws/accounts';
import { chosenRegions, inRegion, type Login } from '../../adapters/aws/login';
import { missed } from '../../adapters/aws/missed';
import { CONFIG_FILE, loadSettings } from '../../adapters/config/file';
import { type ContentsOptions, readContents } from '../../adapters/store/contents';
import type { Severity } from '../../core/model/finding';
import type { Report } from '../../core/model/report';
import { type Missed, targetName } from '../../core/queries/coverage';
import type { Contents, Filters } from '../../core/queries/stored-coverage';
import { matchedByMutes, storedReport } from '../../core/queries/stored-report';
import { errorMessage } from '../../core/util/errors';
import { count } from '../../core/util/text';
import { exitFor, type Finish } from '../exit';
import {
  accountId,
  failOnOption,
  instantOrAge,
  regionCode,
  regionsOrAll,
  rulePattern,
  several,
  severityOption,
  stackOption,
  tableOption,
  withAccounts,
} from '../options';
import { type FormatOptions, formatOption, outputOption, printReport } from '../print-report';
import { showProgress } from '../progress';
import { checkWritable } from '../terminal';
import { warnUnlessShown } from '../warnings';

interface Options extends FormatOptions, Filters, AccountsOptions, ContentsOptions {
  failOn?: Severity;
}

const ACCOUNTS_AT_ONCE = 16;

async function query(options: Options): Promise<Report> {
  let now = Date.now();
  const accounts = await Accounts.from(options);
  // A reader's role may not list its account's regions, so in an organization `all` means the caller's.
  const commonRegions = accounts.caller && (await chosenRegions(accounts.caller, options.region));
  const readAccount = async (login: Login, accountName?: string) => {
    // The scans are dated by AWS's clock. By a local one that is fast, they would all look stale.
    now = Date.now() + login.clockOffset;
    const regions = commonRegions ?? (await chosenRegions(login, options.region));
    const readRegion = (region: string): Promise<Contents | Missed> =>
      readContents(inRegion(login, region), options, now).then(
        (contents) => ({ ...contents, accountName }),
        (error: unknown) => {
          // Outside an organization, an account with one region to read fails as a whole.
          if (!options.org && regions.length === 1) throw error;
          const place = { account: login.account, region, accountName };
          return missed(place, `the findings of ${targetName(place)}`, error, 'table');
        },
      );
    return Promise.all(regions.map(readRegion));
  };
  const endProgress = accounts.areSeveral ? showProgress(accounts.description, () => accounts.progress) : undefined;
  const { results, missed: unread } = await accounts.read(ACCOUNTS_AT_ONCE, readAccount).finally(endProgress);
  const contents = results.filter((result) => 'scans' in result);
  return storedReport(contents, [...unread, ...results.filter((result) => 'gap' in result)], options, now);
}

/** The table shows the mutes that the deployed scans had. Someone who has only edited the local config must be warned. */
function localMuteNotes({ findings }: Report): string[] {
  try {
    const unmuted = matchedByMutes(loadSettings().mute, findings, Date.now());
    if (unmuted.length === 0) return [];
    const effect = `They may match ${count(unmuted.length, 'finding')} here: deploy them, or use \`ltaudit mute\`.`;
    return [`The mutes in the local ${CONFIG_FILE} are not applied to stored findings. ${effect}`];
  } catch (error) {
    return [`The local ${CONFIG_FILE} is not applied to stored findings. ${errorMessage(error)}`];
  }
}

function typedFilters(options: Options, since: string | undefined): string[] {
  const given = {
    status: options.status === 'resolved' ? options.status : undefined,
    severity: options.severity === 'info' ? undefined : options.severity,
    rule: options.rule,
    account: options.account,
    'in-region': options.inRegion,
    resource: options.resource,
    owner: options.owner,
    since,
  };
  return Object.entries(given).flatMap(([name, value]) =>
    value === undefined ? [] : `--${name} ${[value].flat().join(' ')}`,
  );
}

export function addFindings(program: Command, finish: Finish): void {
  let typedSince: string | undefined;
  const since = (value: string) => {
    typedSince = value;
    return instantOrAge(value);
  };
  withAccounts(program.command('findings'))
    .description('list the stored findings of one account, several, or an organization')
    .option('--region <region...>', 'the regions where ltaudit is deployed, or all', regionsOrAll)
    .addOption(stackOption())
    .addOption(tableOption())
    .addOption(
      new Option('--status <status>', 'which findings to list').choices(['open', 'resolved', 'all']).default('open'),
    )
    .addOption(severityOption('--severity <severity>', 'only findings of at least this severity').default('info'))
    .option('--rule <id...>', 'only these rules; patterns work too', several(rulePattern))
    .option('--account <id...>', 'only these accounts', several(accountId))
    .option('--in-region <region...>', 'only findings in these regions', several(regionCode))
    .option('--resource <glob>', 'only resources whose name or id matches')
    .option('--owner <team...>', 'only these owners, in any letter case; patterns work too', several(String))
    .option(
      '--since <time>',
      'only what opened since a time, or an age such as 7d; to see what was resolved since then too, add --status all',
      since,
    )
    .addOption(formatOption())
    .addOption(outputOption())
    .addOption(failOnOption())
    .action(async (options: Options) => {
      checkWritable(options.output);
      const stored = await query(options);
      const warnings = localMuteNotes(stored);
      const report = { ...stored, filters: typedFilters(options, typedSince), notes: [...stored.notes, ...warnings] };
      printReport(report, options);
      warnUnlessShown(warnings, options);
      finish(exitFor(report, options.failOn));
    });
}
