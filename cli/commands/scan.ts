import { type Command, Option } from 'commander';
import { Accounts, type AccountsOptions } from '../../adapters/aws/accounts';
import { chosenRegions, inRegion, type Login } from '../../adapters/aws/login';
import { audit } from '../../adapters/sources/audit';
import { evaluate } from '../../core/evaluate';
import { asOf } from '../../core/model/as-of';
import type { Evaluation } from '../../core/model/evaluation';
import type { Inventory } from '../../core/model/inventory';
import type { Settings } from '../../core/model/settings';
import { scanCoverage } from '../../core/queries/coverage';
import { type Scans, scanReport } from '../../core/queries/scan-report';
import { UserError } from '../../core/util/errors';
import { iso } from '../../core/util/time';
import { viewOf } from '../../output/view';
import { exitFor } from '../exit';
import { fromOption, type ReadOptions, settingsFrom, withAccounts, withSettings } from '../options';
import { printReport, type ReportOptions, withReportOptions } from '../print-report';
import { LiveReading, readFrom } from '../reading';
import { checkWritable } from '../terminal';
import { accountId, instant, regionsOrAll, several } from '../values';

interface Options extends AccountsOptions, Pick<ReadOptions, 'config' | 'maxRate'>, ReportOptions {
  from?: string[];
  asOf?: number;
  cache?: string;
}

/** Each account has rate limits of its own, so only memory limits how many can be read at once. */
const ACCOUNTS_AT_ONCE = 4;

const judge = (inventory: Inventory, settings: Settings, options: Options): Evaluation =>
  evaluate(options.asOf ? asOf(inventory, options.asOf) : inventory, settings);

async function scanLive(settings: Settings, options: Options): Promise<Scans> {
  const accounts = await Accounts.from(options);
  // Regions have rate limits of their own, so they are read side by side.
  const scanRegions = (live: LiveReading, login: Login, regions: string[], accountName?: string) =>
    Promise.all(
      regions.map((region) =>
        live.read({ login: inRegion(login, region), settings, cache: options.cache }, async (scan) => {
          const { inventory, evaluation } = await audit(scan);
          const coverage = scanCoverage(
            { ...inventory.target, accountName },
            { ...evaluation, scannedAt: iso(inventory.now) },
          );
          return { coverage, evaluation: options.asOf ? judge(inventory, settings, options) : evaluation };
        }),
      ),
    );
  const scanAlone = async (login: Login) => {
    const regions = await chosenRegions(login, options.region);
    const what = `${login.account} ${regions.length > 2 ? `in ${regions.length} regions` : regions.join(', ')}`;
    return LiveReading.during(what, (live) => scanRegions(live, login, regions));
  };
  const scanSeveral = (live: LiveReading) =>
    accounts.read(
      ACCOUNTS_AT_ONCE,
      async (login, name) => scanRegions(live, login, await chosenRegions(login, options.region), name),
      live.signal,
    );
  const { results, missed } = accounts.areSeveral
    ? await LiveReading.during(accounts.description, scanSeveral, () => accounts.progress)
    : await accounts.read(1, scanAlone);
  const coverage = [...results, ...missed].map((result) => result.coverage);
  const evaluations = results.map(({ evaluation }) => evaluation);
  return { evaluations, missed, coverage: accounts.areSeveral || coverage.length > 1 ? coverage : undefined };
}

async function scan(options: Options): Promise<Scans> {
  const settings = settingsFrom(options);
  const { region: regions = [], from } = options;
  if (options.account && !options.org)
    throw new UserError('--account narrows --org. For one account, pass --profile or --role-arn.');
  if (!from) return scanLive(settings, options);
  if (regions.includes('all') || regions.length > 1)
    throw new UserError('Saved input holds one region, so --from takes one --region at most.');
  return { evaluations: [judge(await readFrom(from, { region: regions[0] }), settings, options)] };
}

export function define(command: Command): Command {
  withSettings(withAccounts(command))
    .description('audit an account, several, an organization, or saved AWS CLI output')
    .option('--region <region...>', 'the regions to read, or all for the enabled ones', regionsOrAll)
    .option('--account <id...>', 'with --org: only these accounts', several(accountId))
    .addOption(fromOption().conflicts(['org', 'roleName']))
    .option('--as-of <time>', 'evaluate the rules as of this time', instant)
    .addOption(
      new Option('--cache <dir>', 'remember what was read, so that the next scan reads only what is new').conflicts(
        'from',
      ),
    );
  return withReportOptions(command).allowExcessArguments();
}

export async function run(options: Options, { args: [stray] }: Command): Promise<number> {
  if (stray) throw new UserError(`scan takes no argument. To audit saved output, pass --from ${stray}`);
  checkWritable(options.output);
  const scans = await scan(options);
  const report = scanReport(scans, Date.now());
  const warnings = scans.evaluations.flatMap(({ muteNotes }) => muteNotes);
  printReport(viewOf(report), warnings, options);
  return exitFor(report, options.failOn);
}
