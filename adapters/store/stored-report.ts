/** Reads the tables of the deployments that `ltaudit findings` asks about. */
import type { Severity } from '../../core/model/finding';
import type { Report } from '../../core/model/report';
import { type Missed, targetName } from '../../core/queries/coverage';
import type { Contents, Filters } from '../../core/queries/stored-coverage';
import { storedReport } from '../../core/queries/stored-report';
import type { Accounts, AccountsOptions } from '../aws/accounts';
import { missed } from '../aws/explain';
import { chosenRegions, inRegion, type Login } from '../aws/login';
import { findTable, type TableOptions } from './deployment';
import { findingsWith, lastScans, type StatusFilter } from './findings';

export interface Query extends AccountsOptions, TableOptions, Filters {
  status: StatusFilter;
  severity: Severity;
}

const ACCOUNTS_AT_ONCE = 16;

/** The findings and the last scans of the deployment in the login's account and region. */
async function readContents(login: Login, query: Query, now: number): Promise<Contents> {
  const { account, region, access } = login;
  const { regions, withTable } = await findTable(query, login);
  const [scans, { records: findings, notes }] = await withTable('dynamodb:Query', (table) =>
    Promise.all([lastScans(table, now), findingsWith(table, query.status, query.severity, now)]),
  );
  return { account, region, access, regions, scans, findings, notes };
}

export async function readStoredReport(accounts: Accounts, query: Query): Promise<Report> {
  let now = Date.now();
  // A reader's role may not list its account's regions, so in an organization `all` means the caller's.
  const commonRegions = accounts.caller && (await chosenRegions(accounts.caller, query.region));
  const { results, missed: unread } = await accounts.read(ACCOUNTS_AT_ONCE, async (login, accountName) => {
    // The scans are dated by AWS's clock. By a local one that is fast, they would all look stale.
    now = Date.now() + login.clockOffset;
    const regions = commonRegions ?? (await chosenRegions(login, query.region));
    const readRegion = async (region: string): Promise<Contents | Missed> => {
      try {
        return { ...(await readContents(inRegion(login, region), query, now)), accountName };
      } catch (error) {
        // Outside an organization, an account with one region to read fails as a whole.
        if (!query.org && regions.length === 1) throw error;
        const place = { account: login.account, region, accountName };
        return missed(place, `the findings of ${targetName(place)}`, error, 'table');
      }
    };
    return Promise.all(regions.map(readRegion));
  });
  const contents = results.filter((result) => 'scans' in result);
  return storedReport(contents, [...unread, ...results.filter((result) => 'gap' in result)], query, now);
}
