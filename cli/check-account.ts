/** What `check` learns from the account. Only `--live` and `--from` load this, since it brings in the AWS clients. */
import { inRegion, logIn } from '../adapters/aws/login';
import { readWanted } from '../adapters/check/live';
import { wantedFromAccount } from '../core/changes/account';
import type { ChangeSet } from '../core/changes/change';
import type { Inventory } from '../core/model/inventory';
import type { Settings } from '../core/model/settings';
import { groupBy } from '../core/util/collections';
import type { ReadOptions } from './options';
import { readFrom, readRegion } from './reading';

export interface AccountOptions extends ReadOptions {
  live?: boolean;
  from: string[];
}

/** A resource is read in the region that its file names. `--region` is for the files that name none. */
export async function readAccount(
  changeSet: ChangeSet,
  options: AccountOptions,
  settings: Settings,
): Promise<Inventory[]> {
  if (options.from.length > 0) return [await readFrom(options.from, options)];
  const wanted = wantedFromAccount(changeSet);
  if (wanted.length === 0) return [];
  const login = await logIn(options, wanted.find(({ region }) => region)?.region);
  const inventories: Inventory[] = [];
  for (const [region, some] of groupBy(wanted, (one) => one.region ?? login.region))
    inventories.push(await readRegion({ login: inRegion(login, region), settings }, (scan) => readWanted(some, scan)));
  return inventories;
}
