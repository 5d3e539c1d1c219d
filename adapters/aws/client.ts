/** What every AWS client shares: who it says it is, how long it waits, and how its errors are classified. */

import { Readable } from 'node:stream';
import type { AwsCredentialIdentityProvider, MiddlewareStack } from '@smithy/types';
import { isThrottle } from '../../core/errors/diagnose';
import type { Gap } from '../../core/model/report';
import { errorMessage, thrown } from '../../core/util/errors';
import { SECOND } from '../../core/util/time';
import { version } from '../../package.json';
import { refuseHollowAnswers, refuseRepeatedTokens } from './answers';

export interface Connection {
  region?: string;
  profile?: string;
  credentials?: AwsCredentialIdentityProvider;
  /** How long one attempt may wait for an answer, and again for its body. */
  timeout?: number;
  /** Builds the middleware once for each kind of call, which saves CPU. Any that is added after that call is ignored. */
  cacheMiddleware?: boolean;
}

/** A response as middleware sees it. */
export interface HttpResponse {
  body?: unknown;
  headers?: Record<string, string>;
}

export interface AwsClient {
  middlewareStack: unknown;
  destroy(): void;
}

export type ClientClass<Client extends AwsClient> = new (config: object) => Client;

/** Each client types its stack by its own commands, which middleware for any client never looks into. */
export const middleware = (client: AwsClient) => client.middlewareStack as MiddlewareStack<object, object>;

/** ltaudit puts this in its user agent, so that its own calls never cause a finding. */
export const OWN_AGENT = 'ltaudit';

const TIMEOUT = 15 * SECOND;

/** By default the SDK has no timeout, so one call could hold up all the rest. */
export const callLimits = (timeout = TIMEOUT) => ({
  maxAttempts: 5,
  requestHandler: { requestTimeout: timeout, throwOnRequestTimeout: true },
});

export function connect<Client extends AwsClient>(
  Kind: ClientClass<Client>,
  { timeout = TIMEOUT, ...connection }: Connection,
): Client {
  const client = new Kind({ ...connection, ...callLimits(timeout), customUserAgent: [[OWN_AGENT, version]] });
  // The SDK's timeout ends with the headers, so a body that stalls would be waited for forever.
  middleware(client).add(
    (next) => async (args) => {
      const result = await next(args);
      const { body } = result.response as HttpResponse;
      if (body instanceof Readable) {
        const stalled = Object.assign(new Error('The response stalled.'), { name: 'TimeoutError' });
        const timer = setTimeout(() => body.destroy(stalled), timeout).unref();
        body.once('close', () => clearTimeout(timer));
      }
      return result;
    },
    { step: 'deserialize', priority: 'low', name: 'bodyTimeout' },
  );
  middleware(client).add(refuseHollowAnswers, { step: 'initialize' });
  middleware(client).add(refuseRepeatedTokens, { step: 'initialize' });
  return client;
}

/** The records of all pages. */
export async function collect<Page, Item>(pages: AsyncIterable<Page>, records: (page: Page) => Item[] | undefined) {
  const all: Item[] = [];
  for await (const page of pages) all.push(...(records(page) ?? []));
  return all;
}

export const errorName = (error: unknown): string => thrown(error).name ?? '';

/** A bare `NotFound` is the SDK's name for a 404 without an error code, which is not from the service. */
const isNotFound = (error: unknown): boolean =>
  /.NotFound/.test(errorName(error)) ||
  (errorName(error) === 'ValidationError' && /not found/i.test(errorMessage(error)));

/** For a `catch`: what was deleted since it was listed is simply not there. */
export function unlessGone(error: unknown): undefined {
  if (!isNotFound(error)) throw error;
}

const BAD_CREDENTIALS =
  /ExpiredToken|RequestExpired|InvalidClientTokenId|UnrecognizedClient|AuthFailure|SignatureDoesNotMatch|InvalidSignature|(Credentials|Token)ProviderError/;

export function gapReason(error: unknown): Gap['reason'] {
  const name = errorName(error);
  const status = thrown(error).$metadata?.httpStatusCode;
  if (name === 'AbortError') return 'out-of-time';
  if (name === 'OverBudget') return 'truncated';
  if (BAD_CREDENTIALS.test(name)) return 'credentials';
  if (status === 429 || isThrottle({ code: name, message: errorMessage(error) })) return 'throttled';
  return status === 403 || /AccessDenied|Unauthorized|AuthorizationError/.test(name) ? 'denied' : 'failed';
}
