/** How one report speaks of several accounts and regions. */
import { uniq } from 'es-toolkit';
import type { Target } from '../core/model/finding';
import type { Coverage, Gap, Report } from '../core/model/report';
import { byText, groupBy } from '../core/util/collections';
import { errorMessage } from '../core/util/errors';
import { list } from '../core/util/text';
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

type Remarks = Target & Pick<Report, 'notes'> & Partial<Pick<Report, 'skipped' | 'unread'>>;

/** Several scans' remarks, each said once. One that is not true of them all says where it is. */
export function jointRemarks(scans: Remarks[]): Pick<Report, 'notes' | 'skipped' | 'unread'> {
  const isOneAccount = uniq(scans.map(({ account }) => account)).length === 1;
  function joined<T>(pick: (scan: Remarks) => T[] | undefined, placed: (remark: T, where: string) => T): T[] {
    const all = scans.flatMap((scan) => (pick(scan) ?? []).map((remark) => ({ remark, scan })));
    return [...groupBy(all, ({ remark }) => JSON.stringify(remark)).values()].map((alike) => {
      const places = uniq(alike.map(({ scan }) => (isOneAccount ? scan.region : targetName(scan))));
      return places.length === scans.length ? alike[0].remark : placed(alike[0].remark, list(places, 3));
    });
  }
  return {
    skipped: joined(
      ({ skipped }) => skipped,
      ({ rule, reason }, where) => ({ rule, reason: `${reason}, in ${where}` }),
    ),
    unread: joined(
      ({ unread }) => unread,
      (what, where) => `${what} in ${where}`,
    ),
    notes: joined(
      ({ notes }) => notes,
      (note, where) => `${where}: ${note}`,
    ),
  };
}
