/** How long a group's instances lived, and what ended them. */

import type { Activity } from '../model/inventory';
import { hasFailedActivity } from '../usage/groups';
import { MINUTE } from '../util/time';

export interface Lifetime {
  launchedAt: number;
  /** Absent while the instance runs, or when its termination was not read. */
  end?: Activity;
}

/** An instance that stays in service for this long has shown that its version works. */
export const PROVEN_AFTER = 30 * MINUTE;

/** By instance id, for the launches that worked. A warm pool's instances come and go by design, and are left out. */
export function lifetimes(activities: readonly Activity[]): Map<string, Lifetime> {
  const lives = new Map<string, Lifetime>();
  for (const activity of activities) {
    const { kind, instanceId, warmPool, at } = activity;
    if (!instanceId || warmPool || hasFailedActivity(activity)) continue;
    if (kind === 'launch') lives.set(instanceId, { launchedAt: at });
    const life = lives.get(instanceId);
    if (kind === 'termination' && life) life.end = activity;
  }
  return lives;
}

/**
 * `fault`: a check by a load balancer, EC2, EBS or any other service. `unclear`: build machines mark themselves
 * unhealthy or shut down on purpose, and a lost Spot instance can look the same. The rest is routine scaling.
 */
export function kindOfEnd({ endReason = '' }: Activity): 'fault' | 'unclear' | 'routine' {
  if (/user health.?check|terminated or stopped/i.test(endReason)) return 'unclear';
  return /health.?check|status check/i.test(endReason) ? 'fault' : 'routine';
}
