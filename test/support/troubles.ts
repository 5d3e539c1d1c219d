/** Groups with the troubles that show only in scaling activities and in CloudTrail. */

import { DAY, HOUR, MINUTE } from '../../core/util/time';
import {
  AGENTS,
  event,
  every,
  fleetEvent,
  group,
  instances,
  launched,
  NOW,
  resizedBy,
  template,
  terminated,
  uuid,
} from './records';

export const ELB = 'an ELB system health check failure';

const instanceId = (name: string, at: number) => `i-0${uuid(`${name} ${at}`).replaceAll('-', '').slice(0, 16)}`;

/** An instance that ends at each of these times, for this reason, after `lifetime`. */
export const shortLives = (name: string, ends: number[], reason = ELB, lifetime = 4 * MINUTE) =>
  ends.map((at) => [
    launched(name, at - lifetime, instanceId(name, at)),
    terminated(name, at, instanceId(name, at), reason),
  ]);

/** A change of the desired size, as the activity that it led to shows it. */
export const resized = (name: string, at: number, by, from: number, to: number) =>
  to > from
    ? launched(name, at, instanceId(name, at), resizedBy(by, from, to))
    : terminated(
        name,
        at,
        instanceId(name, at),
        'a difference between desired and actual capacity',
        resizedBy(by, from, to),
      );

export const groupUpdate = (name: string, at: number, request = {}, options = {}) =>
  event('UpdateAutoScalingGroup', at, {
    by: 'ci',
    agent: AGENTS.terraform,
    request: { autoScalingGroupName: name, ...request },
    ...options,
  });

/** A deployment cuts the size, and something raises it again. */
export const sizeCut = (
  name: string,
  at: number,
  { from = 10, to = 3, by = 'policy', back = from, after = 6 * MINUTE, ...options } = {},
) => [
  groupUpdate(name, at, { desiredCapacity: to }, options),
  resized(name, at, 'update', from, to),
  resized(name, at + after, by, to, back),
];

const full = (name: string, extra = {}) =>
  group(name, { uses: ['shared', 1], sizes: [2, 12, 4], Instances: instances(4, ['shared', 1]), ...extra });

/** One resource for each of `instance-churn`, `size-reset`, `repeated-write`, `refused-edit` and a fleet's `failing-loop`. */
export const quietTroubles = () => [
  template('shared'),
  full('churning', { HealthCheckGracePeriod: 0 }),
  shortLives('churning', every(5 * MINUTE, 20)),
  full('resized'),
  [4 * DAY, DAY].map((age) => sizeCut('resized', NOW - age)),
  full('rewritten'),
  every(MINUTE, 60).map((at) => groupUpdate('rewritten', at, { defaultCooldown: 300 })),
  full('refused'),
  groupUpdate('refused', NOW - HOUR, { placementGroup: 'rack' }, { error: ['ValidationError', 'No such thing.'] }),
  every(MINUTE, 45).map((at) =>
    fleetEvent(at, { uses: 'shared', errors: [['InvalidParameterValue', 'Not like that.']] }),
  ),
];
