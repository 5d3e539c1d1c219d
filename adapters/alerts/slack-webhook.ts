/** The webhook's address is a credential. No error from here quotes it, or carries a cause that might. */
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../core/util/time';
import type { SlackMessage } from '../../output/alerts/slack';

const ATTEMPTS = 5;
const TIMEOUT = 10 * SECOND;

/** The secret holds the address alone, or as the value of a key, which is how the console saves one. */
export function addressIn(secret: string | undefined): string {
  const [address, another] =
    secret?.replaceAll('\\/', '/').match(/(https:\/\/|http:\/\/127\.0\.0\.1[:/])[^\s"']+/g) ?? [];
  if (!address || another) throw new Error('The Slack secret must hold one https address of an incoming webhook.');
  return address;
}

async function attempt(
  address: string,
  message: SlackMessage,
): Promise<{ problem: string; wait?: number } | undefined> {
  try {
    const response = await fetch(address, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(message),
      redirect: 'error',
      signal: AbortSignal.timeout(TIMEOUT),
    });
    const code = (await response.text()).match(/^[a-z_]{1,50}$/)?.[0] ?? '';
    if (response.ok) return undefined;
    const problem = `Slack answered ${response.status} ${code}`.trim();
    if (response.status !== 429 && response.status < 500) return { problem };
    return { problem, wait: (Number(response.headers.get('retry-after')) || 1) * SECOND };
  } catch {
    return { problem: 'Slack could not be reached', wait: SECOND };
  }
}

/** Posts, and retries after the wait that Slack asks for while there is time left. After that Lambda's own retries take over. */
export async function post(address: string, message: SlackMessage, timeLeft: () => number): Promise<void> {
  for (let attempts = 1; ; attempts += 1) {
    const failed = await attempt(address, message);
    if (!failed) return;
    if (failed.wait === undefined || attempts === ATTEMPTS || failed.wait + TIMEOUT > timeLeft())
      throw new Error(`${failed.problem}.`);
    await sleep(failed.wait);
  }
}
