import { OrganizationsClient, paginateListAccounts } from '@aws-sdk/client-organizations';
import { byText } from '../../core/util/collections';
import { UserError } from '../../core/util/errors';
import { collect, errorName, gapReason } from './client';
import { notFromAws, using } from './explain';
import type { Login } from './login';

const ACTION = 'organizations:ListAccounts';

/** The active accounts of the caller's organization, by id. */
export async function activeAccounts({ account, connection }: Login): Promise<{ id: string; name?: string }[]> {
  const accounts = await using(OrganizationsClient, connection, ACTION, (client) =>
    collect(paginateListAccounts({ client }, {}), (page) => page.Accounts).catch((error: unknown) => {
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
