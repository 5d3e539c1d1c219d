/** How one report speaks of several accounts and regions. */
import type { Target } from '../core/model/finding';
import type { Coverage, Gap } from '../core/model/report';
import { byText } from '../core/util/collections';
import { errorMessage } from '../core/util/errors';
import { ReadError } from './login';

export const targetName = ({ account, region }: Target): string => `${account} ${region}`;

export const byTarget = (a: Target, b: Target): number => byText(targetName(a), targetName(b));

export type Place = Pick<Coverage, 'account' | 'region' | 'accountName'>;

/** An account and region of which nothing could be read. */
export interface Missed {
  coverage: Coverage;
  gap: Gap;
}

export function stateFor(reason: Gap['reason']): Coverage['state'] {
  if (reason === 'denied' || reason === 'credentials') return 'denied';
  return reason === 'stale' || reason === 'not-deployed' ? reason : 'failed';
}

export function missed(place: Place, label: string, error: unknown, source: Gap['source'] = 'account'): Missed {
  const reason = error instanceof ReadError ? error.reason : 'failed';
  const message = reason === 'not-deployed' ? errorMessage(error) : `Could not read ${label}: ${errorMessage(error)}`;
  return {
    coverage: { ...place, state: stateFor(reason) },
    gap: { source, reason, account: place.account, region: place.region, message },
  };
}
