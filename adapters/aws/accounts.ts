/** The accounts that `scan` and `findings` cover: one, several profiles or roles, or a whole organization. */
import pLimit from 'p-limit';
import { partitionName } from '../../core/model/links';
import type { Missed } from '../../core/queries/coverage';
import { UserError } from '../../core/util/errors';
import { count, formatNumber } from '../../core/util/text';
import { missed, ReadError } from './explain';
import { assumeRole, defaultRegion, type Login, type LoginOptions, logIn } from './login';
import { activeAccounts } from './organization';

export interface AccountsOptions {
  /** Region codes, or `all`. */
  region?: string[];
  profile?: string[];
  roleArn?: string[];
  org?: true;
  roleName?: string;
  account?: string[];
}

interface Account {
  /** For a profile, this is not known before logging in. */
  id?: string;
  name?: string;
  /** What a message calls it. */
  label: string;
  /** The region to read when --region is not given. */
  region(): Promise<string>;
  logIn(): Promise<Login>;
}

const firstNamed = ({ region = [] }: AccountsOptions) => region.find((code) => code !== 'all');
const fallbackRegion = ({ region = [] }: AccountsOptions) => (region.includes('all') ? 'us-east-1' : undefined);

/** Roles are assumed from the one profile, if there is one. With several profiles, each is an account of its own. */
function namedAccounts(options: AccountsOptions): Account[] {
  const { profile: profiles = [], roleArn: roles = [] } = options;
  const base = profiles.length === 1 ? profiles[0] : undefined;
  const named: LoginOptions[] = [
    ...(base ? [] : profiles).map((profile) => ({ profile })),
    ...roles.map((roleArn) => ({ profile: base, roleArn })),
  ];
  return (named.length > 0 ? named : [{ profile: base }]).map(({ profile, roleArn }) => ({
    id: roleArn?.split(':')[4],
    name: roleArn ? undefined : profile,
    label: roleArn ?? `profile ${profile}`,
    region: () => defaultRegion(profile, undefined).catch(() => 'unknown'),
    logIn: () => logIn({ region: firstNamed(options), profile, roleArn }, fallbackRegion(options)),
  }));
}

/** The login that lists the organization's accounts, and assumes their roles. */
function organizationCaller(options: AccountsOptions): Promise<Login> {
  const [first, second] = namedAccounts(options);
  if (!options.roleName) throw new UserError('--org needs --role-name: the role to assume in each account.');
  if (!first || second)
    throw new UserError(
      '--org lists the accounts with one login, so it takes at most one --profile and one --role-arn.',
    );
  return first.logIn();
}

async function organizationAccounts(caller: Login, options: AccountsOptions): Promise<Account[]> {
  const members = new Map((await activeAccounts(caller)).map(({ id, name }) => [id, name]));
  const logInTo = async (id: string) => {
    if (!members.has(id)) throw new ReadError('It is not an active account of the organization.', 'failed');
    if (id === caller.account) return caller;
    return assumeRole(caller, `arn:${partitionName(caller.region)}:iam::${id}:role/${options.roleName}`);
  };
  return (options.account ?? [...members.keys()]).map((id) => {
    const name = members.get(id);
    return {
      id,
      name,
      label: name ? `${id} (${name})` : id,
      region: async () => caller.region,
      logIn: () => logInTo(id),
    };
  });
}

export class Accounts {
  private done = 0;

  private constructor(
    private readonly accounts: Account[],
    private readonly options: AccountsOptions,
    /** With `--org`. */
    readonly caller?: Login,
  ) {}

  static async from(options: AccountsOptions): Promise<Accounts> {
    if (options.roleName && !options.org)
      throw new UserError('--role-name only works with --org. To assume one role, pass --role-arn.');
    if (!options.org) return new Accounts(namedAccounts(options), options);
    const caller = await organizationCaller(options);
    return new Accounts(await organizationAccounts(caller, options), options, caller);
  }

  /** With one account, a failure ends the command. With several, it is a gap. */
  get areSeveral(): boolean {
    return Boolean(this.options.org) || this.accounts.length > 1;
  }

  get description(): string {
    return count(this.accounts.length, 'account');
  }

  get progress(): string {
    return `${formatNumber(this.done)} done`;
  }

  /** With --region, every login to an account reads the same regions. Without it, each reads its own default region. */
  private scopeOf(account: string, region: string): string {
    return this.options.region ? account : `${account} ${region}`;
  }

  /** Runs `work` in `atOnce` accounts at a time. Of several profiles or roles that lead to one place, the first is used. */
  async read<T>(atOnce: number, work: (login: Login, name?: string) => Promise<T[]>, signal?: AbortSignal) {
    const claimed = new Set<string>();
    const logins: { id?: string; login: Promise<Login> }[] = [];
    const outcomes = await pLimit(atOnce).map(this.accounts, async (account) => {
      let login: Login | undefined;
      try {
        if (signal?.aborted)
          throw new ReadError('The command was stopped before it got to this account.', 'out-of-time');
        const earlierLogins = logins.filter(({ id }) => !id || !account.id || id === account.id);
        const attempt = account.logIn();
        logins.push({ id: account.id, login: attempt });
        login = await attempt;
        const scope = this.scopeOf(login.account, login.region);
        for (const earlier of await Promise.allSettled(earlierLogins.map((each) => each.login)))
          if (earlier.status === 'fulfilled' && this.scopeOf(earlier.value.account, earlier.value.region) === scope)
            return {};
        claimed.add(scope);
        return { results: await work(login, this.options.org && account.name) };
      } catch (error) {
        if (!this.areSeveral) throw error;
        return { missed: await this.missedIn(account, login, error), loggedIn: login !== undefined };
      } finally {
        this.done += 1;
      }
    });
    // A login that failed is no gap where another login read the same place.
    const failures = outcomes.flatMap(({ missed = [], loggedIn }) =>
      missed.filter(({ coverage }) => loggedIn || !claimed.has(this.scopeOf(coverage.account, coverage.region))),
    );
    if (!this.options.org && outcomes.every((outcome) => outcome.missed))
      throw new UserError([...new Set(failures.map(({ gap }) => gap.message))].join('\n'));
    return { results: outcomes.flatMap(({ results = [] }) => results), missed: failures };
  }

  private async missedIn(account: Account, login: Login | undefined, error: unknown): Promise<Missed[]> {
    const regions = this.options.region ?? [login?.region ?? (await account.region())];
    const where = { account: login?.account ?? account.id ?? 'unknown', accountName: account.name };
    return regions.map((region) => missed({ ...where, region }, account.label, error));
  }
}
