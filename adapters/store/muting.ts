/** A deployment's table, as `ltaudit mute` and `ltaudit unmute` use it. */
import type { MuteState } from '../../core/queries/muting';
import type { StoredMute } from '../../core/tracking/stored-mutes';
import type { Login } from '../aws/login';
import { findTable, type TableOptions, usingTable } from './deployment';
import { findingsWith, lastScans } from './findings';
import { deleteMute, loadMutes, saveMute } from './mutes';

export async function openMutes(login: Login, options: TableOptions) {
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
  const state: MuteState = {
    ...stored,
    account: login.account,
    region: login.region,
    now,
    regions: regions ?? scans.map(({ region }) => region),
    open: open.records.map(({ finding }) => finding),
    resolved: resolved.records.map(({ finding }) => finding),
  };
  const allowedByPolicy = (action: string) => `${action}, which the stack's mute policy allows,`;
  return {
    state,
    add: (mutes: StoredMute[]) =>
      usingTable(name, login, allowedByPolicy('dynamodb:PutItem'), async (table) => {
        for (const mute of mutes) await saveMute(table, mute);
      }),
    remove: (ids: string[]) =>
      usingTable(name, login, allowedByPolicy('dynamodb:DeleteItem'), async (table) => {
        for (const id of ids) await deleteMute(table, id);
      }),
  };
}
