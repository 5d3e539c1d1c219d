/** What changed just before a failure. */

import { type Diagnosis, diagnose, type FailureKind } from '../errors/diagnose';
import type { ErrorClass } from '../errors/known-error';
import { compareContent, differences } from '../launch/compare';
import type { Resource } from '../model/finding';
import type { Instance, Nodegroup, TrailEvent, Update } from '../model/inventory';
import type { Context, TemplateVersion } from '../usage/context';
import { type Asked, activitiesOf, askedByUpdate } from '../usage/groups';
import { MINUTE } from '../util/time';
import { headcount } from './failed-launches';
import { type Lifetime, lifetimes, PROVEN_AFTER } from './lifetimes';
import { windowMs } from './loops';
import { findMove, isSameMachine, type VersionMove } from './moves';
import type { DatedRefresh } from './refreshes';

export interface Trouble {
  /** When the first failure was. Absent where AWS reports only that it is failing now. */
  began?: number;
  /** The version that the first failed request asked for, if it named one. */
  asked?: Asked;
  diagnosis?: Diagnosis;
  /** The failure is known to have another cause. */
  isNotTheTemplate?: boolean;
}

export function troubleOfCall({ action, at, sets, version, subject, failure }: TrailEvent): Trouble {
  const named = subject?.type === 'nodegroup' ? version && { version } : sets?.references?.[0];
  const diagnosis = failure && diagnose(failure, action);
  // Auto Scaling checks the group's template on these calls even when they do not name it.
  const checksTemplate = named || /^(UpdateAutoScalingGroup|StartInstanceRefresh)$/.test(action);
  const isNotTheTemplate = !checksTemplate || diagnosis?.kind === 'denied' || diagnosis?.class === 'busy';
  return { began: at, asked: named ? { ...named, at } : undefined, diagnosis, isNotTheTemplate };
}

export function troubleOfUpdate(update: Update, nodegroup: Nodegroup, context: Context): Trouble {
  const asked = askedByUpdate(update, nodegroup, context);
  return { began: update.at, asked, diagnosis: update.failure && diagnose(update.failure), isNotTheTemplate: !asked };
}

export const troubleOfRefresh = ({ at, desired, reason }: DatedRefresh): Trouble => ({
  began: at,
  asked: desired?.references[0] && { ...desired.references[0], at },
  diagnosis: diagnose({ message: reason }),
  // Old instances that it may not replace are no fault of the new version.
  isNotTheTemplate: /standby|protect/i.test(reason ?? ''),
});

export interface Suspect extends VersionMove {
  fields: string[];
}

/** These errors name their cause, so an edit is the suspect only if it touched that. */
const CAUSED_BY: Partial<Record<FailureKind | ErrorClass, RegExp>> = {
  image: /^ImageId/,
  'key-pair': /^KeyName/,
  'security-group': /^SecurityGroup|^NetworkInterfaces/,
  profile: /^IamInstanceProfile/,
  snapshot: /^BlockDeviceMappings|^ImageId/,
  subnet: /^NetworkInterfaces/,
  capacity: /^Instance(Type|Requirements|MarketOptions)|^Placement|^CapacityReservation/,
  limit: /^Instance(Type|Requirements|MarketOptions)|^Placement|^NetworkInterfaces|^BlockDeviceMappings/,
};

/** No version can cause these. */
const NOT_THE_TEMPLATE: (FailureKind | ErrorClass)[] = [
  'aws fault',
  'tool bug',
  'throttled',
  'eviction',
  'load-balancer',
  'account-validation',
  'desired-size',
];

function couldCause(fields: string[], diagnosis: Diagnosis | undefined): boolean {
  if (!diagnosis) return fields.length > 0;
  if (NOT_THE_TEMPLATE.some((name) => name === diagnosis.kind || name === diagnosis.class)) return false;
  const related = CAUSED_BY[diagnosis.kind] ?? CAUSED_BY[diagnosis.class];
  return fields.some((field) => related?.test(field) ?? true);
}

/** Whether an instance of the version has stayed in service. Undefined when what was read shows neither. */
function hasWorked(resource: Resource, move: VersionMove, began: number, context: Context): boolean | undefined {
  const { now } = context;
  if (move.wasOnlyAsked || now - move.at < PROVEN_AFTER) return false;
  const lives = lifetimes(activitiesOf(resource, context));
  const nodegroup = context.nodegroupOf(resource);
  if (nodegroup) {
    // Its instances run EKS's copy, and count as in service even if they never join. So only its updates can tell.
    const update = nodegroup.updates.findLast(({ params }) => params.LaunchTemplateVersion);
    if (update && update.status !== 'Successful') return false;
    if (began - move.at < PROVEN_AFTER) return false;
    return headcount(resource, context).inService === 0 ? undefined : true;
  }

  const instances = context.groupOf(resource)?.instances?.filter(({ state }) => state === 'InService') ?? [];
  const runsIt = ({ reference }: Instance) =>
    context
      .versions(reference ? [reference] : [])
      .some((run) => run.template === move.template && isSameMachine(run, move));
  // An instance whose launch is not among the recent activities is older than they are.
  const isOld = ({ id = '' }: Instance) => now - (lives.get(id)?.launchedAt ?? 0) >= PROVEN_AFTER;
  const livedLong = ({ launchedAt, end }: Lifetime) =>
    launchedAt >= move.at && end && end.at - launchedAt > PROVEN_AFTER;
  if (instances.filter(runsIt).some(isOld) || [...lives.values()].some(livedLong)) return true;
  return instances.some(({ reference }) => reference) ? false : undefined;
}

/** The version that the resource moved to, or asked for, before the trouble began, unless it has been seen to work. */
export function findSuspect(
  resource: Resource,
  trouble: Trouble,
  tried: TemplateVersion,
  context: Context,
): Suspect | undefined {
  const { began = context.now, asked, diagnosis } = trouble;
  const move = trouble.isNotTheTemplate ? undefined : findMove(resource, tried, asked, context);
  if (!move || move.at > began + MINUTE) return undefined;
  const { previous, version } = move;
  const fields = differences(previous.version, version, false).map(({ field }) => field);
  if (compareContent(previous.version, version, false) !== 'changed' || !couldCause(fields, diagnosis))
    return undefined;
  // With no sign either way, an old version has probably launched instances that are long gone.
  const isProven = hasWorked(resource, move, began, context) ?? began - move.at > windowMs(context);
  return isProven ? undefined : { ...move, fields };
}
