import { type Account, OrganizationsClient, paginateListAccounts } from '@aws-sdk/client-organizations';
import { byText } from '../../core/util/collections';
import { UserError } from '../../core/util/errors';
import { errorName, gapReason } from './client';
import { notFromAws, using } from './explain';
import type { Login } from './login';

interface Member {
  id: string;
  name?: string;
}

const ACTION = 'organizations:ListAccounts';

async function listAccounts(client: OrganizationsClient): Promise<Account[]> {
  const accounts: Account[] = [];
  for await (const { Accounts = [] } of paginateListAccounts({ client }, {})) accounts.push(...Accounts);
  return accounts;
}

/** The active accounts of the caller's organization, by id. */
export async function activeAccounts({ account, connection }: Login): Promise<Member[]> {
  const accounts = await using(OrganizationsClient, connection, ACTION, (client) =>
    listAccounts(client).catch((error: unknown) => {
      if (errorName(error) === 'AWSOrganizationsNotInUseException')
        throw new UserError(`The account ${account} is not in an organization. Leave out --org.`);
      if (gapReason(error) !== 'denied') throw error;
      throw new UserError(
        `${ACTION} was denied in ${account}. --org needs that permission, and credentials for the management account or a delegated administrator.`,
      );
    }),
  );
  // `State` replaces `Status`, and either may be absent.
  const active = accounts.flatMap(({ Id, Name, State, Status }) =>
    Id && (State ?? Status ?? 'ACTIVE') === 'ACTIVE' ? [{ id: Id, name: Name }] : [],
  );
  if (active.length === 0) throw notFromAws(ACTION);
  return active.sort((a, b) => byText(a.id, b.id));
}
