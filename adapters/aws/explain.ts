/** Turns a failed AWS call into a message that says what to do about it. */

import type { Gap } from '../../core/model/report';
import { type Missed, missedPlace, type Place } from '../../core/queries/coverage';
import { errorMessage, thrown, UserError } from '../../core/util/errors';
import { BadAnswer } from './answers';
import { type AwsClient, type ClientClass, type Connection, connect, errorName, gapReason } from './client';

/** A failed read. Where other accounts or regions can still be read, it becomes a gap with this reason. */
export class ReadError extends UserError {
  constructor(
    message: string,
    readonly reason: Gap['reason'],
  ) {
    super(message);
  }
}

export const notFromAws = (action: string): ReadError =>
  new ReadError(
    `The answer to ${action} does not look like it came from AWS. Check any proxy, and AWS_ENDPOINT_URL.`,
    'failed',
  );

export function explain(action: string, error: unknown, connection: Pick<Connection, 'profile'> = {}): UserError {
  if (error instanceof UserError) return error;
  if (error instanceof BadAnswer) return notFromAws(action);
  return new ReadError(advice(action, error, connection), gapReason(error));
}

function advice(action: string, error: unknown, connection: Pick<Connection, 'profile'>): string {
  const profile = connection.profile ?? process.env.AWS_PROFILE;
  const login = `aws sso login${profile ? ` --profile ${profile}` : ''}`;
  const message = errorMessage(error);
  if (/Could not (load credentials from any providers|resolve credentials using profile)/.test(message)) {
    return profile
      ? `The profile ${profile} does not exist or has no credentials. See \`aws configure list-profiles\`.`
      : 'No AWS credentials were found. Pass --profile, set AWS_PROFILE, or run `aws configure`. To audit saved AWS CLI output without credentials, use `ltaudit scan --from`.';
  }
  switch (gapReason(error)) {
    case 'credentials':
      if (/expired/i.test(errorName(error) + message))
        return `The AWS credentials have expired. Renew them, for example with \`${login}\`.`;
      return `The AWS credentials do not work: ${message}\nCheck them with \`aws sts get-caller-identity\`, and check that the region is enabled.`;
    case 'denied':
      return `${action} was denied. Allow it for your role, or pass another --profile or --role-arn.`;
    default:
      if (thrown(error).$fault) return `${action} failed: ${message}`;
      return `AWS could not be reached for ${action} (${message}). Check the network, the region and AWS_ENDPOINT_URL.`;
  }
}

/** Runs `work` with a new client, closes the client, and explains any failure. */
export async function using<Client extends AwsClient, T>(
  Kind: ClientClass<Client>,
  connection: Connection,
  action: string,
  work: (client: Client) => Promise<T>,
): Promise<T> {
  const client = connect(Kind, connection);
  try {
    return await work(client);
  } catch (error) {
    throw explain(action, error, connection);
  } finally {
    client.destroy();
  }
}

/** The coverage and the gap for a place where reading failed with this error. */
export function missed(place: Place, label: string, error: unknown, source: Gap['source'] = 'account'): Missed {
  const reason = error instanceof ReadError ? error.reason : 'failed';
  const message = reason === 'not-deployed' ? errorMessage(error) : `Could not read ${label}: ${errorMessage(error)}`;
  return missedPlace(place, { source, reason, message });
}
