/** Advice on failures that the table of error messages does not cover by itself. */
import { isOfClass, diagnose as lookUp } from '../errors/diagnose';
import type { Failure } from '../model/inventory';

export function diagnose(failure: Partial<Failure>) {
  const found = lookUp(failure);
  return found && { ...found, isShortage: isOfClass(['capacity', 'limit'], failure) };
}

export const FIND_THE_BLOCKER =
  'Either the new instances do not pass their health checks, or old ones are protected from scale-in or in standby.';

/** For an instance refresh that hangs or has failed, by its status reason. */
export function repairRefresh(reason = ''): string {
  if (/standby|protect/i.test(reason))
    return 'Take the old instances out of standby and remove their scale-in protection, or have the refresh replace or ignore such instances.';
  if (/alarm/i.test(reason))
    return 'Find out what set that alarm off on the new instances, and fix it in the template.';
  const cause = diagnose({ message: reason });
  if (cause) return cause.repair;
  return /health/i.test(reason)
    ? "Read a new instance's console output and its load balancer's health check. Fix the template, or lengthen the grace period if the instance only starts slowly."
    : FIND_THE_BLOCKER;
}

export const awsSays = (message: string | undefined): string | undefined => message && `AWS says: "${message}"`;

export const isAwsFault = (failure: Failure): boolean => isOfClass(['aws fault'], failure);
