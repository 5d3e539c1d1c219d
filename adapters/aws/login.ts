/** Gets credentials the way the AWS CLI does, and finds out which account they belong to. */
import { DescribeRegionsCommand, EC2Client } from '@aws-sdk/client-ec2';
import { GetCallerIdentityCommand, STSClient } from '@aws-sdk/client-sts';
import { fromIni, fromNodeProviderChain, fromTemporaryCredentials } from '@aws-sdk/credential-providers';
import type { Access } from '../../core/advice/commands';
import { byText } from '../../core/util/collections';
import { UserError } from '../../core/util/errors';
import { type Connection, callLimits } from './client';
import { notFromAws, using } from './explain';

/** Which credentials and region to use. What is left out comes from the environment. */
export interface LoginOptions extends Access {
  region?: string;
}

/** Credentials that work, with their account and the region to use them in. */
export interface Login {
  account: string;
  /** The ARN of the user or role session. */
  caller: string;
  region: string;
  connection: Connection;
  /** The profile and role that were used, which printed commands repeat. */
  access: Access;
  /** How far AWS's clock is ahead of this machine's. */
  clockOffset: number;
}

/** The SDK ignores AWS_DEFAULT_REGION, but the AWS CLI reads it, so many shells set only that. */
export async function defaultRegion(profile: string | undefined, fallback: string | undefined): Promise<string> {
  const { AWS_REGION, AWS_DEFAULT_REGION } = process.env;
  const region =
    AWS_REGION || AWS_DEFAULT_REGION || (await new STSClient({ profile }).config.region().catch(() => fallback));
  if (region) return region;
  throw new UserError(
    profile
      ? `The profile ${profile} does not exist or has no region. Pass --region, or see \`aws configure list-profiles\`.`
      : 'No AWS region is set. Pass --region, set AWS_REGION, or give the profile a region.',
  );
}

/** Without it the SDK prints eight lines when AWS_PROFILE wins over keys in the environment. */
const SILENT = { debug() {}, info() {}, warn() {}, error() {} };

type RegionalConnection = Connection & { region: string };

const withRole = ({ region, profile, credentials }: RegionalConnection, roleArn: string): RegionalConnection => ({
  region,
  profile,
  credentials: fromTemporaryCredentials({
    masterCredentials: credentials,
    params: { RoleArn: roleArn, RoleSessionName: 'ltaudit' },
    clientConfig: { region, profile, ...callLimits() },
  }),
});

/** Tries the credentials, and learns whose they are. */
async function identify(given: RegionalConnection, access: Access): Promise<Login> {
  const { roleArn } = access;
  // Every client shares this one's credentials, which it caches and renews.
  const connection = { ...given, credentials: new STSClient(given).config.credentials };
  const action = roleArn ? `sts:AssumeRole on ${roleArn}` : 'sts:GetCallerIdentity';
  const { Account, Arn, clockOffset } = await using(STSClient, connection, action, async (sts) => ({
    ...(await sts.send(new GetCallerIdentityCommand())),
    // The SDK learns this from the answer's Date header.
    clockOffset: sts.config.systemClockOffset,
  }));
  if (!Account) throw notFromAws('sts:GetCallerIdentity');
  return { account: Account, caller: Arn ?? Account, region: given.region, connection, access, clockOffset };
}

/** A profile from the environment counts, since the shell that a command is pasted into may not have it. */
export const accessFor = ({ profile, roleArn }: Access): Access => ({
  profile: profile ?? (process.env.AWS_PROFILE || undefined),
  roleArn,
});

/** The region comes from the options, else the environment, else the profile, else `fallbackRegion`. */
export async function logIn(
  { region: given, profile, roleArn }: LoginOptions,
  fallbackRegion?: string,
): Promise<Login> {
  const region = given ?? (await defaultRegion(profile, fallbackRegion));
  // For a mistyped profile, the default chain would fall back to the machine's own role and audit the wrong account.
  const own = (profile ? fromIni : fromNodeProviderChain)({ profile, clientConfig: { region }, logger: SILENT });
  const connection = { region, profile, credentials: own };
  return identify(roleArn ? withRole(connection, roleArn) : connection, accessFor({ profile, roleArn }));
}

export const assumeRole = ({ connection, region, access }: Login, roleArn: string): Promise<Login> =>
  identify(withRole({ ...connection, region }, roleArn), { ...access, roleArn });

/** The same credentials, used in another region. */
export const inRegion = (login: Login, region: string): Login => ({
  ...login,
  region,
  connection: { ...login.connection, region },
});

export async function enabledRegions({ connection }: Login): Promise<string[]> {
  const action = 'ec2:DescribeRegions';
  const { Regions } = await using(EC2Client, connection, action, (ec2) => ec2.send(new DescribeRegionsCommand()));
  if (!Regions?.length) throw notFromAws(action);
  return Regions.flatMap(({ RegionName }) => RegionName ?? []).sort(byText);
}

/** The regions that `--region` names, where `all` stands for the account's enabled ones, else the login's own. */
export const chosenRegions = async (login: Login, named = [login.region]): Promise<string[]> =>
  named.includes('all') ? enabledRegions(login) : named;
