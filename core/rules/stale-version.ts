import { uniq } from 'es-toolkit';
import { catchUp, updateEnvironment } from '../advice/catch-up';
import { causeOfEvents, causeOfVersions } from '../attribution/culprit';
import { withMarks } from '../attribution/marks';
import type { Cause, Resource } from '../model/finding';
import { type ComputeEnvironment, type Group, isUnderway } from '../model/inventory';
import { environmentResource, groupResource } from '../model/resources';
import type { Context } from '../usage/context';
import { copyLags, defaultLags, instanceLags, isBehind, type Lag, risksOnlyIn } from '../usage/lag';
import { isSome, type Some } from '../util/collections';
import { count, duration, formatNumber, list } from '../util/text';
import { DAY } from '../util/time';
import type { Observation, Rule } from './rule';

type StaleEvidence = {
  template: string;
  templateId: string;
  /** The version that it has, and the one that it lacks. */
  staleVersion: number;
  currentVersion: number;
  fields: string[];
  staleInstances?: number;
  risks: string[];
};

const risksLeft = ({ has, wants }: Lag): string[] => risksOnlyIn(has.version, wants.version);

/** The writer of the version or, where its tool is not known, the tool that updates the group. */
function findCause({ wants }: Lag, resource: Resource, context: Context): Cause {
  const writer = withMarks(causeOfVersions([wants.version], wants.template, context), resource, context);
  const updater = causeOfEvents(context.succeeded(resource.id, 'CreateAutoScalingGroup', 'UpdateAutoScalingGroup'));
  const isOwnGroup = resource.type === 'auto-scaling-group';
  return isOwnGroup && writer.tool === 'unknown' && updater.tool !== 'unknown' ? updater : writer;
}

/** The start of a sentence that goes on with a version. */
function whoLags({ instances = [] }: Group, stale: number | undefined, lags: Lag[]): string {
  if (!stale) return 'It follows the default, which is still';
  const some = `${formatNumber(stale)} of its ${count(instances.length, 'instance')}`;
  return `${some} still ${stale === 1 ? 'runs' : 'run'}${lags.length > 1 ? ' older versions, such as' : ''}`;
}

/** `lags` are all about instances, all about the default, or all about Batch's copy. */
function observe(lags: Some<Lag>, user: Group | ComputeEnvironment, context: Context): Observation<StaleEvidence> {
  const isGroup = 'refreshes' in user;
  const resource = isGroup ? groupResource(user) : environmentResource(user);
  const lag = lags.find((other) => risksLeft(other).length > 0) ?? lags[0];
  const { has, wants, fields, since } = lag;
  const risks = risksLeft(lag);
  const staleInstances = lag.instances && lags.reduce((sum, { instances = 0 }) => sum + instances, 0);
  const cause = findCause(lag, resource, context);
  const who = isGroup ? whoLags(user, staleInstances, lags) : 'Batch still launches from its copy of';
  const lacks = isBehind(lag)
    ? `without the change to ${list(fields, 3)} that was made ${duration(context.now - since)} ago`
    : `though it now launches version ${wants.version.number} of ${wants.template.name}, which differs in ${list(fields, 3)}`;
  return {
    resource,
    severity: risks.length > 0 ? 'medium' : 'low',
    title: `${who} version ${has.version.number} of ${has.template.name}, ${lacks}.${risks.length > 0 ? ` That version ${list(risks)}.` : ''}`,
    evidence: {
      template: wants.template.name,
      templateId: wants.template.id,
      staleVersion: has.version.number,
      currentVersion: wants.version.number,
      fields: uniq([lag, ...lags].flatMap((other) => other.fields)),
      staleInstances,
      risks,
    },
    cause,
    fix: { repair: isGroup ? catchUp(lag, user, cause, context) : updateEnvironment(lag, user, context) },
    since,
    outlook: staleInstances ? 'They keep it until something replaces them.' : 'New instances lack the change too.',
    dependsOn: ['templates', 'versions', 'groups', isGroup ? 'refreshes' : 'computeEnvironments'],
  };
}

export const staleVersion: Rule<StaleEvidence> = {
  id: 'stale-version',
  on: 'Auto Scaling group, compute environment',
  severities: 'low; medium when the change ends a risky setting',
  summary: 'An edit never reached the instances.',
  means:
    'A real change is over 7 days old, no refresh is running, and the group still lacks it: either the group follows `$Default` and the default was never moved, or its instances were never replaced. For a Batch compute environment, it names `$Latest` or `$Default` and Batch still launches from the copy that it made before the change. A change of tags does not count, and neither does a newer version above a pinned number.',
  matters: 'The apply succeeded, so everyone believes that the new image or the security fix is live.',
  confirm: [
    "aws autoscaling describe-auto-scaling-groups --auto-scaling-group-names GROUP --query 'AutoScalingGroups[].[LaunchTemplate.Version, Instances[].LaunchTemplate.Version]'",
  ],
  fix: 'Move the default or give the group the new version number, and start an instance refresh. Have your tool do both for each edit.',
  needs: [['versions'], ['groups']],

  *check(context) {
    const isOld = ({ since }: Lag) => context.now - since > context.thresholds.staleDays * DAY;
    for (const group of context.ownGroups) {
      if (group.refreshes.some(isUnderway) || context.isBeingDeleted(groupResource(group))) continue;
      for (const all of [instanceLags(group, context), defaultLags(group, context)]) {
        const lags = all.filter(isOld).sort((a, b) => a.since - b.since);
        if (isSome(lags)) yield observe(lags, group, context);
      }
    }
    for (const environment of context.inventory.computeEnvironments) {
      const lags = copyLags(environment, context).filter(isOld);
      if (environment.status === 'VALID' && environment.state !== 'DISABLED' && isSome(lags))
        yield observe(lags, environment, context);
    }
  },
};
