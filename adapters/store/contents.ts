import type { Severity } from '../../core/model/finding';
import type { Contents } from '../../core/queries/stored-coverage';
import type { Login } from '../aws/login';
import { findTable, type TableOptions, usingTable } from './deployment';
import { findingsWith, lastScans } from './findings';
import { strayNotes } from './items';

export interface ContentsOptions extends TableOptions {
  status: 'open' | 'resolved' | 'all';
  severity: Severity;
}

/** The findings and the last scans of the deployment in the login's account and region. */
export async function readContents(login: Login, options: ContentsOptions, now: number): Promise<Contents> {
  const { account, region, access } = login;
  const { table: name, regions } = await findTable(options, login);
  const statuses = options.status === 'all' ? (['open', 'resolved'] as const) : [options.status];
  return usingTable(name, login, 'dynamodb:Query', async (table) => {
    const [scans, ...found] = await Promise.all([
      lastScans(table, now),
      ...statuses.map((status) => findingsWith(table, status, options.severity, now)),
    ]);
    const findings = found.flatMap(({ records }) => records);
    return {
      account,
      region,
      access,
      regions,
      scans,
      findings,
      notes: strayNotes(found.flatMap(({ strays }) => strays)),
    };
  });
}
