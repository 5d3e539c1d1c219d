/** A deployment's table, as `ltaudit mute` and `ltaudit unmute` use it. */
import type { MuteState } from '../../core/queries/muting';
import type { Login } from '../aws/login';
import { findTable, type TableOptions } from './deployment';
import { findingsWith, lastScans, type StatusFilter } from './findings';
import { deleteMute, loadMutes, saveMute } from './mutes';
import type { Table } from './table';

export async function openMutes(login: Login, options: TableOptions) {
  const now = Date.now() + login.clockOffset;
  const { regions, withTable } = await findTable(options, login);
  const [stored, scans, { records }] = await withTable('dynamodb:Query', (table) =>
    Promise.all([loadMutes(table), lastScans(table, now), findingsWith(table, 'all', 'info', now)]),
  );
  const findings = (status: StatusFilter) =>
    records.filter((tracked) => tracked.status === status).map(({ finding }) => finding);
  const state: MuteState = {
    ...stored,
    account: login.account,
    region: login.region,
    now,
    regions: regions ?? scans.map(({ region }) => region),
    open: findings('open'),
    resolved: findings('resolved'),
  };
  const writeEach =
    <T>(action: string, write: (table: Table, item: T) => Promise<void>) =>
    (items: T[]) =>
      withTable(`${action}, which the stack's mute policy allows,`, async (table) => {
        for (const item of items) await write(table, item);
      });
  return { state, add: writeEach('dynamodb:PutItem', saveMute), remove: writeEach('dynamodb:DeleteItem', deleteMute) };
}
