import type { Group, Reference } from '../model/inventory';
import type { Context } from '../usage/context';
import type { DatedRefresh } from './refreshes';

/** What one call, refresh or scan shows of an Auto Scaling group's settings. */
export interface GroupState {
  at: number;
  seenIn: 'creation' | 'update' | 'refresh' | 'scan';
  references?: Reference[];
  policy?: string;
  subnets?: string;
}

/** What CloudTrail, these refreshes and earlier scans show of the group, oldest first. */
export function groupStates({ name, setups = [] }: Group, refreshes: DatedRefresh[], context: Context): GroupState[] {
  const states: GroupState[] = [];
  for (const { at, action, sets } of context.succeeded(name, 'CreateAutoScalingGroup', 'UpdateAutoScalingGroup'))
    states.push({ at, seenIn: action === 'CreateAutoScalingGroup' ? 'creation' : 'update', ...sets });
  for (const { at, desired } of refreshes)
    if (desired)
      states.push({ at, seenIn: 'refresh', references: desired.references, policy: desired.policy ?? 'none' });
  for (const [index, { firstSeenAt, launches, policy, subnets }] of setups.entries()) {
    // A scan finds a change only after it was made, so it is dated by the last scan that did not show it.
    const at = (setups[index - 1]?.lastSeenAt ?? firstSeenAt) + 1;
    states.push({ at, seenIn: 'scan', references: launches, policy, subnets });
  }
  return states.sort((a, b) => a.at - b.at);
}
