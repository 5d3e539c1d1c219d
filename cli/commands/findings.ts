import { type Command, Option } from 'commander';
import { Accounts } from '../../adapters/aws/accounts';
import { CONFIG_FILE, loadSettings } from '../../adapters/config/file';
import { type Query, readStoredReport } from '../../adapters/store/stored-report';
import type { Report } from '../../core/model/report';
import { matchedByMutes } from '../../core/queries/stored-report';
import { errorMessage } from '../../core/util/errors';
import { count } from '../../core/util/text';
import { viewOf } from '../../output/view';
import { exitFor } from '../exit';
import { severityOption, stackOption, tableOption, withAccounts } from '../options';
import { printReport, type ReportOptions, withReportOptions } from '../print-report';
import { showProgress } from '../progress';
import { checkWritable } from '../terminal';
import { accountId, instantOrAge, regionCode, regionsOrAll, rulePattern, several } from '../values';

interface Options extends ReportOptions, Omit<Query, 'since'> {
  since?: { typed: string; time: number };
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

function typedFilters(options: Options): string[] {
  const given = {
    status: options.status === 'resolved' ? options.status : undefined,
    severity: options.severity === 'info' ? undefined : options.severity,
    rule: options.rule,
    account: options.account,
    'in-region': options.inRegion,
    resource: options.resource,
    owner: options.owner,
    since: options.since?.typed,
  };
  return Object.entries(given).flatMap(([name, value]) =>
    value === undefined ? [] : `--${name} ${[value].flat().join(' ')}`,
  );
}

export function define(command: Command): Command {
  withAccounts(command)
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
      (typed) => ({ typed, time: instantOrAge(typed) }),
    );
  return withReportOptions(command);
}

export async function run(options: Options): Promise<number> {
  checkWritable(options.output);
  const accounts = await Accounts.from(options);
  const endProgress = accounts.areSeveral ? showProgress(accounts.description, () => accounts.progress) : undefined;
  const stored = await readStoredReport(accounts, { ...options, since: options.since?.time }).finally(endProgress);
  const warnings = localMuteNotes(stored);
  const report = { ...stored, filters: typedFilters(options), notes: [...stored.notes, ...warnings] };
  printReport(viewOf(report), warnings, options);
  return exitFor(report, options.failOn);
}
