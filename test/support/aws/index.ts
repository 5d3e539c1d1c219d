/** A loopback AWS that speaks the real wire protocols to real SDK clients, for tests, the demo and the benchmark. */
import { createServer } from 'node:http';
import type { Fault } from './faults';
import { listen, shutDown } from './http';
import type { Order } from './paging';
import { serve } from './serve';

export type { Fault } from './faults';

export interface Options {
  /** Documents for further regions. Any other region is empty. */
  regions?: Record<string, object>;
  /** The order of versions, templates, groups and updates. @default 'newest' */
  order?: Order;
  /** Caps every page below the service's own maximum. */
  pageSize?: number;
  /** How MinVersion and MaxVersion are read, which AWS does not document. @default 'inclusive' */
  bounds?: 'inclusive' | 'exclusive';
  /** The name of a DynamoDB table to serve. */
  table?: string;
  /** False leaves `params` out of `calls`, to save memory. @default true */
  keepParams?: boolean;
  /** Further services, or replacements for the usual ones, by the name that signs their calls. */
  services?: Record<string, object>;
}

export interface Call {
  /** The IAM prefix. */
  service: string;
  action: string;
  region: string;
  /** Named as in the SDK's input. Times are epoch seconds, and DynamoDB values are marshalled. */
  params?: Record<string, unknown>;
  userAgent?: string;
  accessKey: string;
  /** From `performance.now()`. */
  at: number;
}

/** Serves `account`, a document as `account()` in records.ts builds it. Every call sees the current properties. */
export async function startAws(account, options: Options = {}) {
  const table = options.table ? await (await import('./table')).startTable(options.table) : undefined;
  const mistakes = [];
  const server = createServer((request, response) =>
    serve(request, response, state).catch((error) => {
      if (!state.closed) mistakes.push(error);
      response.destroy();
    }),
  );

  const aws = {
    endpoint: await listen(server),
    account,
    calls: [] as Call[],
    /** The time in each answer's Date header. There is none without it. */
    now: undefined as number | undefined,
    /** Runs before each call is served, and may name a fault for it. */
    intercept: undefined as ((call: Call) => Fault | undefined | Promise<Fault | undefined>) | undefined,
    published: [],
    subscriptions: [],
    securityHub: [],
    rejectFinding: undefined as ((finding) => boolean) | undefined,
    secrets: {} as Record<string, string>,
    events: [],
    rejectEvent: undefined as ((event) => string | undefined) | undefined,
    /** The accounts that ListAccounts gives. */
    organization: undefined as object[] | undefined,
    /** The SSM parameters of an account and region, by name. */
    parameters: (_target): Record<string, string> | undefined => undefined,
    /** Every item of the table, unmarshalled. Leaves no trace in `calls`. */
    items: async () => (await table?.items()) ?? [],

    /** Rejects if `intercept` or the server itself threw, which a client's retries would otherwise hide. */
    async close() {
      if (state.closed) return;
      state.closed = true;
      await shutDown(server);
      await table?.close();
      if (mistakes.length > 0) throw mistakes[0];
    },
  };
  const state = { aws, options, table, closed: false };
  return aws;
}

export type Aws = Awaited<ReturnType<typeof startAws>>;
