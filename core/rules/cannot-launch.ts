import { uniq } from 'es-toolkit';
import { onGroup } from '../advice/commands';
import { awsSays, repairLaunch } from '../advice/failures';
import { type Advice, verifyAdvice } from '../advice/steps';
import { causeOfVersions, orWriterOf, UNKNOWN } from '../attribution/culprit';
import { diagnose, diagnosis, type FailureKind, isOfClass } from '../errors/diagnose';
import { describeFailures, type FailedLaunches, failedLaunches } from '../history/failed-launches';
import { triedVersion } from '../history/moves';
import { datedRefreshes } from '../history/refreshes';
import { type Trouble, troubleOfRefresh } from '../history/suspects';
import { type Cause, resourceKey } from '../model/finding';
import { type Failure, type Group, isUnderway } from '../model/inventory';
import type { Context } from '../usage/context';
import { danglingUses } from '../usage/dangling';
import { type DoomedLaunch, doomedLaunches, type Unmet } from '../usage/doomed-launches';
import { askedByUpdate, groupsUnder, isOn } from '../usage/groups';
import { groupBy, last, type Some } from '../util/collections';
import { list } from '../util/text';
import { DAY, iso, MINUTE } from '../util/time';
import { errorEvidence, type FailureEvidence, type FailureObservation, withSuspect } from './failure';
import type { Rule } from './rule';

type SeenEvidence = Pick<FailedLaunches, 'seenIn' | 'desired' | 'inService'> & {
  problem?: FailureKind;
  failedLaunches?: number;
  lastAt?: string;
};
type ForeseenEvidence = { foreseen: true; missing: string[] };
type CannotLaunchEvidence = FailureEvidence & (SeenEvidence | ForeseenEvidence);

type Seen = FailureObservation<CannotLaunchEvidence>;

const READ_THE_MESSAGE = "Correct what AWS's message names, in the template or the group.";

/** Whoever mutes a dangling reference has accepted a risk, not an outage. So only one that is reported explains failures. */
function isExplainedByDangling({ resource, failure }: FailedLaunches, context: Context): boolean {
  if (!context.reports('dangling-reference', resource) || context.read('templates').extent !== 'whole') return false;
  const kind = diagnose(failure)?.kind;
  return context
    .shared(danglingUses)
    .filter(isOn(resource))
    .some(({ resolves }) => kind === 'template' || (!kind && resolves === 'at each launch'));
}

/** A group that is mostly down cannot wait, so there this many failures over this long are enough. */
const IN_AN_OUTAGE = { failures: 3, span: 5 * MINUTE };

const isShortage = (failure: Partial<Failure>): boolean => isOfClass(['capacity', 'limit'], failure);

/** A few failed attempts may pass by themselves, and old ones say little about the next. */
function isWorthReporting(failed: FailedLaunches, { now, thresholds }: Context): boolean {
  const { seenIn, attempts, failure, isTrying, desired = 0, inService = desired } = failed;
  if (seenIn !== 'activities' || !attempts) return true;
  const lastAt = last(attempts).at;
  const span = lastAt - attempts[0].at;
  const mayPass = isTrying || isShortage(failure) || isOfClass(['busy'], failure);
  const isOutage = inService < desired / 2 && attempts.length >= IN_AN_OUTAGE.failures && span >= IN_AN_OUTAGE.span;
  return now - lastAt <= DAY && (span >= thresholds.failingMinutes * MINUTE || (isOutage && !mayPass));
}

function cleanUp({ resource, seenIn }: FailedLaunches, context: Context): Advice {
  const resume = (group: Group) => onGroup(context.target, group, 'resume-processes', '--scaling-processes', 'Launch');
  if (seenIn === 'suspension') return ['Let it launch again:', ...groupsUnder(resource, context).map(resume)];
  if (resource.type === 'compute-environment') return 'Batch checks the environment again only when it is updated.';
  return (
    context.nodegroupOf(resource)?.status === 'CREATE_FAILED' &&
    'A node group that failed to be created cannot be updated: delete it, and create it again.'
  );
}

/** A node group's health has no time, and an update that is failing has not changed the version that it names. */
function describeTrouble({ resource }: FailedLaunches, context: Context): Trouble {
  const nodegroup = context.nodegroupOf(resource);
  const update = nodegroup?.updates.at(-1);
  const group = context.groupOf(resource);
  const refresh = group && datedRefreshes(group, context).findLast(isUnderway);
  const own = context.shared(failedLaunches).filter(isOn(resource));
  const began = own.find(({ attempts }) => attempts)?.attempts?.[0].at;
  if (nodegroup && update && isUnderway(update)) return { began, asked: askedByUpdate(update, nodegroup, context) };
  return { began, asked: refresh && troubleOfRefresh(refresh).asked };
}

/** A group that is new has no version to go back to, but whoever wrote its template that day is still the lead. */
function firstWriter({ resource, attempts }: FailedLaunches, context: Context): Cause {
  const began = attempts?.[0].at ?? context.now;
  const tried = triedVersion(resource, undefined, context);
  const age = began - (tried?.version.at ?? 0);
  return age >= 0 && age <= DAY ? orWriterOf(UNKNOWN, tried, context) : UNKNOWN;
}

function observeFailure(failed: FailedLaunches, context: Context): Seen {
  const { resource, seenIn, failure, attempts, desired, inService, dependsOn } = failed;
  const found = diagnose(failure);
  const isEnvironment = resource.type === 'compute-environment';
  const isShort = desired !== undefined && inService !== undefined && inService < desired;
  return {
    resource,
    severity: isShortage(failure) ? 'medium' : desired === 0 ? 'high' : 'critical',
    title: `${describeFailures(failed)}${found ? `: ${found.says}` : ''}.${isShort ? ` It has ${inService} of ${desired} in service.` : ''}`,
    evidence: {
      seenIn,
      problem: found?.kind,
      ...errorEvidence(failure),
      failedLaunches: attempts?.length,
      lastAt: attempts && iso(last(attempts).at),
      desired,
      inService,
    },
    cause: isShortage(failure) ? UNKNOWN : firstWriter(failed, context),
    fix: {
      repair: [awsSays(failure.message), repairLaunch(found, resource, context) ?? READ_THE_MESSAGE],
      cleanUp: cleanUp(failed, context),
      verify: verifyAdvice(context.target, resource),
    },
    since: attempts?.[0].at,
    outlook: isEnvironment ? 'It runs no jobs.' : 'It cannot grow, and an instance that it loses is not replaced.',
    dependsOn,
    trouble: { ...describeTrouble(failed, context), diagnosis: found },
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
  // With no image there is nothing to look up; anything else that is gone shows once that is fixed.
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
        mayBeShared &&
          'If another account shares that security group with this one, it may still exist: ask its owner.',
        ...uniq(unmet.map(({ source }) => diagnosis(NEEDS[source].kind).repair)),
        unmet.length === 0 &&
          'Write a version with an `ImageId`, or point the group back at one that has it. Only EKS and Batch pick an image themselves.',
      ],
    },
    since: unmet.length > 0 ? undefined : version.at,
    outlook: 'Nothing fails until it next scales out or replaces an instance.',
    // What is gone was read some time ago, and may be back.
    rereads: [{ source: user.source, id: user.id }, ...unmet.map(({ source, id, name }) => ({ source, id, name }))],
    dependsOn: ['templates', 'versions', user.source, ...uniq(unmet.map(({ source }) => source))],
    trouble: {
      asked: { id: template.id, version: String(version.number), at: context.now },
      diagnosis: diagnosis(NEEDS[first[0]?.source ?? 'images'].kind),
    },
  };
}

export const cannotLaunch: Rule<CannotLaunchEvidence> = {
  id: 'cannot-launch',
  on: 'node group, Auto Scaling group, compute environment, fleet',
  severities:
    'critical when launches are failing, or medium if they fail for lack of capacity, addresses or quota; high when the next launch will fail, or for an invalid compute environment with no work; low for a missing security group that another account may own',
  summary: 'A group cannot start an instance.',
  means:
    "ltaudit sees this when a node group's health says so or it could not be created, when a Batch compute environment is `INVALID`, when a group's launches have failed for 15 minutes with no success since, or when AWS has suspended the group for that. If under half of the group is in service, three failures over 5 minutes are enough. A group that has all the instances it wants is not reported. ltaudit also predicts it, before any launch fails, when the version that the group would launch names an image, key pair or security group that is gone, or gives an Auto Scaling group no image.",
  matters: 'The instances that run keep running, so nobody notices until a scale-out or a replacement fails.',
  confirm: [
    'aws autoscaling describe-scaling-activities --auto-scaling-group-name GROUP --max-items 5',
    'aws eks describe-nodegroup --cluster-name CLUSTER --nodegroup-name GROUP --query nodegroup.health',
  ],
  fix: 'Bring back what is missing, or write a version without it and move the group to that. The finding gives the repair for its cause, such as a KMS key, an image or a lack of capacity.',
  needs: [['nodegroups', 'groups', 'activities', 'fleets', 'spotFleets', 'computeEnvironments']],

  *check(context) {
    for (const failed of context.shared(failedLaunches))
      if (isWorthReporting(failed, context) && !isExplainedByDangling(failed, context))
        yield withSuspect(observeFailure(failed, context), context);
    const byUser = groupBy(doomedLaunches(context), ({ user }) => resourceKey(user.resource));
    for (const launches of byUser.values()) yield withSuspect(observeDoomed(launches, context), context);
  },
};
