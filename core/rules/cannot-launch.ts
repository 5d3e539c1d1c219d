import { uniq } from 'es-toolkit';
import { onGroup } from '../advice/commands';
import { awsSays, diagnose } from '../advice/failures';
import { type Advice, scanAgain, verifyAdvice } from '../advice/steps';
import { causeOfVersions, orWriterOf, UNKNOWN } from '../attribution/culprit';
import { diagnosis, type FailureKind } from '../errors/diagnose';
import { type FailedLaunches, failedLaunches } from '../history/failed-launches';
import { type Cause, resourceKey } from '../model/finding';
import type { Group } from '../model/inventory';
import type { Context } from '../usage/context';
import { danglingUses } from '../usage/dangling';
import { type DoomedLaunch, doomedLaunches, type Unmet } from '../usage/doomed-launches';
import { groupsUnder } from '../usage/groups';
import { plannedLaunches } from '../usage/launch-needs';
import { groupBy, last, type Some } from '../util/collections';
import { count, duration, list } from '../util/text';
import { DAY, iso, MINUTE } from '../util/time';
import type { Observation, Rule } from './rule';

type CannotLaunchEvidence =
  | {
      seenIn: FailedLaunches['seenIn'];
      problem?: FailureKind;
      errorCode?: string;
      errorMessage?: string;
      failedLaunches?: number;
      lastAt?: string;
      desired?: number;
      inService?: number;
    }
  | { foreseen: true; template: string; templateId: string; version: number; fields: string[]; missing: string[] };

type Seen = Observation<CannotLaunchEvidence>;

const READ_THE_MESSAGE = "Correct what AWS's message names, in the template or the group.";

/** A version that was written just before the failures began is the likely cause. Nobody is blamed for a shortage. */
function likelyCause({ resource, attempts }: FailedLaunches, context: Context): Cause {
  const began = attempts?.[0].at ?? context.now;
  const launch = context
    .shared(plannedLaunches)
    .find(
      ({ user, version: { at } }) =>
        resourceKey(user.resource) === resourceKey(resource) && at <= began && began - at <= DAY,
    );
  return orWriterOf(UNKNOWN, launch?.version, launch?.template, context);
}

/** Whoever mutes a dangling reference has accepted a risk, not an outage. So only one that is reported explains failures. */
function isExplainedByDangling({ resource }: FailedLaunches, kind: FailureKind | undefined, context: Context): boolean {
  if (!context.reports('dangling-reference', resource) || context.read('templates').extent !== 'whole') return false;
  return context
    .shared(danglingUses)
    .filter((use) => resourceKey(use.resource) === resourceKey(resource))
    .some(({ resolves }) => kind === 'template' || (!kind && resolves === 'at each launch'));
}

/** A few failed attempts may pass by themselves, and old ones say little about the next. */
function isWorthReporting({ seenIn, attempts }: FailedLaunches, { now, thresholds }: Context): boolean {
  if (seenIn !== 'activities' || !attempts) return true;
  const lastAt = last(attempts).at;
  return lastAt - attempts[0].at >= thresholds.failingMinutes * MINUTE && now - lastAt <= DAY;
}

function whatWasSeen({ seenIn, failure, attempts }: FailedLaunches): string {
  if (seenIn === 'suspension') return 'AWS has suspended its launches because they kept failing';
  if (!attempts) return `Its health reports ${failure.code}`;
  return `${count(attempts.length, 'attempt')} to launch failed in ${duration(last(attempts).at - attempts[0].at)}`;
}

function* observeFailure(failed: FailedLaunches, context: Context): Generator<Seen> {
  const { resource, seenIn, failure, attempts, desired, inService, restsOn } = failed;
  const found = diagnose(failure);
  if (isExplainedByDangling(failed, found?.kind, context)) return;
  const { target } = context.inventory;
  const resume = (group: Group) => onGroup(target, group, 'resume-processes', '--scaling-processes', 'Launch');
  const cleanUp: Advice =
    seenIn === 'suspension'
      ? ['Let it launch again:', ...groupsUnder(resource, context).map(resume)]
      : context.nodegroup(resource.id)?.status === 'CREATE_FAILED' &&
        'A node group that failed to be created cannot be updated: delete it, and create it again.';
  const isShort = desired !== undefined && inService !== undefined && inService < desired;
  yield {
    resource,
    severity: found?.isShortage ? 'medium' : 'critical',
    title: `${whatWasSeen(failed)}${found ? `: ${found.says}` : ''}.${isShort ? ` It has ${inService} of ${desired} in service.` : ''}`,
    evidence: {
      seenIn,
      problem: found?.kind,
      errorCode: failure.code,
      errorMessage: failure.message,
      failedLaunches: attempts?.length,
      lastAt: attempts && iso(last(attempts).at),
      desired,
      inService,
    },
    cause: found?.isShortage ? UNKNOWN : likelyCause(failed, context),
    fix: {
      repair: [awsSays(failure.message), found?.repair ?? READ_THE_MESSAGE],
      cleanUp,
      verify: verifyAdvice(target, resource),
    },
    since: attempts?.[0].at,
    outlook: 'It cannot grow, and an instance that it loses is not replaced.',
    restsOn,
  };
}

const NEEDS = {
  images: { noun: 'image', kind: 'image' },
  keyPairs: { noun: 'key pair', kind: 'key-pair' },
  securityGroups: { noun: 'security group', kind: 'security-group' },
} as const;

const describeNeed = ({ source, id, name, state }: Unmet): string =>
  `${NEEDS[source].noun} ${id ?? name}${state ? ` (${state})` : ''}`;

function observeDoomed(launches: Some<DoomedLaunch>, context: Context): Seen {
  const { user, template, version, unmet: first } = launches[0];
  const { target } = context.inventory;
  // With no image there is nothing to look up; anything else that is gone shows once that is mended.
  const unmet = first.length > 0 ? launches.flatMap((launch) => launch.unmet) : [];
  const missing = uniq(unmet.map(describeNeed));
  const mayBeShared = unmet.length > 0 && unmet.every((need) => need.mayBeShared);
  const would = `It would launch version ${version.number} of ${template.name}`;
  return {
    resource: user.resource,
    severity: mayBeShared ? 'low' : 'high',
    title:
      unmet.length > 0
        ? `${would}, but ${list(missing, 3)} ${missing.length > 1 ? 'are' : 'is'} not available to this account.`
        : `${would}, which has no ImageId.`,
    evidence: {
      foreseen: true,
      template: template.name,
      templateId: template.id,
      version: version.number,
      fields: unmet.length > 0 ? uniq(unmet.map(({ field }) => field)) : ['ImageId'],
      missing,
    },
    cause: unmet.length > 0 ? UNKNOWN : causeOfVersions([version], template, context),
    fix: {
      repair: [
        mayBeShared && 'If another account shares that security group, all may be well: ask its owner.',
        ...uniq(unmet.map(({ source }) => diagnosis(NEEDS[source].kind).repair)),
        unmet.length === 0 &&
          'Write a version with an `ImageId`, or point the group back at one that has it. Only EKS and Batch pick an image themselves.',
      ],
      verify: scanAgain(target),
    },
    since: unmet.length > 0 ? undefined : version.at,
    outlook: 'Nothing fails until it next scales out or replaces an instance.',
    // What is gone was read some time ago, and may be back.
    rereads: [{ source: user.source, id: user.id }, ...unmet.map(({ source, id, name }) => ({ source, id, name }))],
    restsOn: ['templates', 'versions', user.source, ...uniq(unmet.map(({ source }) => source))],
  };
}

export const cannotLaunch: Rule<CannotLaunchEvidence> = {
  id: 'cannot-launch',
  on: 'node group, Auto Scaling group, fleet',
  severities:
    'critical when seen, or medium for lack of capacity, addresses or quota; high when foreseen, or low for a security group that another account may own',
  summary: 'A group cannot start an instance.',
  means:
    "It is seen when a node group's health says so, when a group's launches have failed for 15 minutes with no success since, or when AWS has suspended the group for that. A group that has all the instances it wants is left alone. It is foreseen when the version that the group would launch names an image, key pair or security group that is gone, or gives an Auto Scaling group no image.",
  matters: 'The instances that run keep running, so nobody notices until a scale-out or a replacement fails.',
  confirm: [
    'aws autoscaling describe-scaling-activities --auto-scaling-group-name GROUP --max-items 5',
    'aws eks describe-nodegroup --cluster-name CLUSTER --nodegroup-name GROUP --query nodegroup.health',
  ],
  fix: 'Bring back what is missing, or write a version without it and move the group to that. The finding gives the repair for its cause, such as a KMS key, an image or a lack of capacity.',
  needs: [['nodegroups', 'groups', 'activities', 'fleets', 'spotFleets']],

  *check(context) {
    for (const failed of context.shared(failedLaunches))
      if (isWorthReporting(failed, context)) yield* observeFailure(failed, context);
    const byUser = groupBy(doomedLaunches(context), ({ user }) => resourceKey(user.resource));
    for (const launches of byUser.values()) yield observeDoomed(launches, context);
  },
};
