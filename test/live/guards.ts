/** What must be true before the live test changes anything. */
import { createInterface } from 'node:readline';
import { UserError } from '../../core/util/errors';
import type { Session } from './session';

/** Whether the environment sends every call, the CLI's too, to a stand-in for AWS on this machine. */
export function usesStandIn(env: NodeJS.ProcessEnv): boolean {
  const overridden = Object.keys(env).some((name) => /^AWS_(ENDPOINT_URL_|IGNORE_CONFIGURED_ENDPOINT)/.test(name));
  return /^http:\/\/127\.0\.0\.1:\d+\/?$/.test(env.AWS_ENDPOINT_URL ?? '') && !overridden;
}

/** This comes before any call, so that no script or CI job reaches AWS, whatever credentials it has. */
export function requirePerson(env: NodeJS.ProcessEnv, hasTerminal: boolean): void {
  if (usesStandIn(env) || (hasTerminal && !env.CI)) return;
  throw new UserError('The live test only runs against AWS from a terminal, and never where CI is set.');
}

export async function requireAccount({ aws, account }: Session): Promise<void> {
  const { Account } = await aws.sts.getCallerIdentity();
  if (Account !== account) throw new UserError(`The credentials are for account ${Account}, not ${account}.`);
}

export async function requireYes(plan: string): Promise<void> {
  process.stdout.write(`${plan}\n\nType yes to go ahead: `);
  const lines = createInterface({ input: process.stdin, terminal: false });
  const { value = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (value.trim() !== 'yes') throw new UserError('The answer was not yes.');
}
