import { byTime, type Group, isUnderway, type Refresh } from '../model/inventory';
import type { Context } from '../usage/context';

export type DatedRefresh = Refresh & { at: number };

/** These ended without the change being made, and not because a person cancelled them. */
export const hasFailedRefresh = ({ status }: Refresh): boolean => /^(Failed|Rollback)/.test(status);

/**
 * A group's refreshes, oldest first. One with no start is dated by the call that asked for it, else by the first scan
 * that saw it, and is left out when neither is known.
 */
export function datedRefreshes({ name, refreshes }: Group, context: Context): DatedRefresh[] {
  const calls = context.succeeded(name, 'StartInstanceRefresh');
  const newestStart = refreshes.findLast(({ at }) => at !== undefined)?.at ?? 0;
  function askedAt({ id, status }: Refresh): number | undefined {
    const own = calls.find(({ refreshId }) => refreshId === id);
    // A group runs one refresh at a time, so the newest call that names none started the one that is underway.
    const newest = calls.at(-1);
    const mayBeOwn = newest && !newest.refreshId && newest.at > newestStart && isUnderway({ status });
    return own?.at ?? (mayBeOwn ? newest.at : undefined);
  }
  return refreshes
    .flatMap((refresh) => {
      const at = refresh.at ?? askedAt(refresh) ?? refresh.firstSeenAt;
      return at === undefined ? [] : [{ ...refresh, at }];
    })
    .sort(byTime);
}
