import { uniq } from 'es-toolkit';
import { fixFor, toolFix } from '../advice/by-tool';
import { scanAgain } from '../advice/steps';
import { callerOn, causeOfVersions, UNKNOWN } from '../attribution/culprit';
import { isThrottle } from '../errors/diagnose';
import { deepestBurst } from '../history/bucket';
import { hasStopped, recent, usualGap } from '../history/loops';
import { historyLength, UPDATE_ACTIONS, whenListed } from '../history/updates';
import type { Nodegroup } from '../model/inventory';
import { shortPrincipal } from '../model/principal';
import { sampleIn } from '../model/read';
import { hasHealth, nodegroupResource, regionResource } from '../model/resources';
import type { Context } from '../usage/context';
import { commonest, isSome, last } from '../util/collections';
import { count, duration, formatNumber, formatTime, list } from '../util/text';
import { DAY, iso, MINUTE } from '../util/time';
import { type ErrorEvidence, errorEvidence } from './failure';
import type { Observations, Rule } from './rule';

type ThrottleEvidence =
  | (ErrorEvidence & {
      throttledMinutes: number;
      throttledCalls: number;
      lastAt: string;
      callers: { action: string; principal?: string; count: number }[];
      /** The counts are lower bounds, and exact only from `coveredSince` on. */
      atLeast?: true;
      coveredSince?: string;
    })
  | { action: string; count: number; atLeast?: true; tokensUsed: number; bucket: number; templates: string[] }
  | (ErrorEvidence & { updateCount: number; growing?: boolean });

const SLOW_DOWN = 'Have this caller poll less often, ask only for what it needs, and back off when it is throttled.';

const OTHER_WAYS =
  'Upgrading the caller may also help, since newer releases often make fewer calls. If all the calls are needed, ask AWS Support to raise the limit.';

/** Where only the newest of the last day's events were read for one of these actions: from when on all were. */
function cutOffAt(actions: string[], context: Context): number | undefined {
  const since = Math.max(...actions.map((action) => context.eventsReadSince(action)));
  return since > context.now - DAY ? since : undefined;
}

function* throttledCalls(context: Context): Observations<ThrottleEvidence> {
  const { events, target } = context.inventory;
  const throttled = events.filter(
    ({ at, failure, fleet }) => failure && !fleet && isThrottle(failure) && at >= context.now - DAY,
  );
  const minutes = uniq(throttled.map(({ at }) => Math.floor(at / MINUTE))).length;
  const callers = commonest(throttled, ({ action, principal }) => `${action} ${principal}`);
  if (minutes < context.thresholds.throttledMinutes || !isSome(throttled) || !isSome(callers)) return;
  const [{ action, principal, failure }] = callers[0];
  const cause = callerOn(regionResource(target), callers[0], context);
  const readSince = cutOffAt(uniq(throttled.map((call) => call.action)), context);
  const most = `${action}${principal ? ` by ${shortPrincipal(principal)}` : ''}`;
  yield {
    resource: regionResource(target),
    severity: 'high',
    title: `Calls were throttled in ${readSince ? 'at least ' : ''}${count(minutes, 'different minute')} of the last day, most often ${most}.`,
    evidence: {
      throttledMinutes: minutes,
      throttledCalls: throttled.length,
      lastAt: iso(last(throttled).at),
      ...errorEvidence(failure),
      callers: callers
        .slice(0, 10)
        .map((calls) => ({ action: calls[0].action, principal: calls[0].principal, count: calls.length })),
      atLeast: readSince ? true : undefined,
      coveredSince: readSince ? iso(readSince) : undefined,
    },
    cause,
    fix: {
      repair: [fixFor(cause, 'throttled', SLOW_DOWN), OTHER_WAYS],
      verify: ['The finding lasts up to a day longer than the throttling, so watch its `lastAt`.', scanAgain(target)],
    },
    since: throttled[0].at,
    outlook: 'AWS throttles every caller in the account that makes the same call.',
    dependsOn: ['events'],
  };
}

function* writeBurst(context: Context): Observations<ThrottleEvidence> {
  const { tokens, writes } = deepestBurst(context);
  const bucket = context.quotas.versionWriteBurst;
  if (tokens < bucket / 2 || !isSome(writes)) return;
  const byTemplate = commonest(writes, ({ template }) => template);
  const busiest = byTemplate[0] ?? writes;
  const stored = busiest.flatMap(({ version }) => version ?? []);
  const cause = causeOfVersions(stored, busiest[0].template, context);
  const [start, end] = [writes[0].at, last(writes).at];
  // Deleted versions are counted from CloudTrail.
  const isCutOff = writes.some(({ version }) => !version) && cutOffAt(['CreateLaunchTemplateVersion'], context);
  const templates = byTemplate.map(([{ template }]) => template.name);
  yield {
    resource: regionResource(context.target),
    severity: 'medium',
    title: `At ${formatTime(start)}, ${isCutOff ? 'at least ' : ''}${count(writes.length, 'version write')} in ${duration(end - start)} used ${Math.floor(tokens)} of the ${bucket} tokens in EC2's rate limit.`,
    evidence: {
      action: 'CreateLaunchTemplateVersion',
      count: writes.length,
      atLeast: isCutOff ? true : undefined,
      tokensUsed: Math.floor(tokens),
      bucket,
      templates: templates.slice(0, 10),
    },
    cause,
    fix: {
      repair: [`Spread out the writes to ${list(templates, 3)}.`, toolFix(cause.tool, 'throttled'), OTHER_WAYS],
      verify: false,
    },
    since: start,
    outlook: 'If a burst uses up all the tokens, EC2 throttles further writes.',
    agesOutAt: start + DAY,
    dependsOn: ['templates', 'versions'],
  };
}

function isGrowing(nodegroup: Nodegroup, context: Context): boolean {
  const { name, updates, read, modifiedAt = 0 } = nodegroup;
  const newest = recent(updates, context);
  if (!isSome(newest)) return false;
  if (!sampleIn(read)) return !hasStopped(last(newest).at, usualGap(newest), whenListed(nodegroup, context));
  const lastWrite = Math.max(last(newest).at, modifiedAt, context.succeeded(name, ...UPDATE_ACTIONS).at(-1)?.at ?? 0);
  const gap = (usualGap(newest) * updates.length) / historyLength(nodegroup);
  return !hasStopped(lastWrite, gap, context);
}

const slowGrowth = ({ updates }: Nodegroup): string =>
  updates.at(-1)?.params.DesiredSize
    ? 'Each resize through EKS lengthens the history. Leave resizing to Cluster Autoscaler, which adds no update.'
    : 'The history stops growing once the group is updated only for real changes.';

function* busyNodegroup(nodegroup: Nodegroup, context: Context): Observations<ThrottleEvidence> {
  const resource = nodegroupResource(nodegroup);
  const updateCount = historyLength(nodegroup);
  const limited = hasHealth(nodegroup, 'AutoScalingGroupRateLimitExceeded', 'IamThrottling');
  if (limited) {
    yield {
      resource,
      severity: 'high',
      title: `Its health reports a rate limit: ${limited.code}.`,
      evidence: { updateCount, ...errorEvidence(limited) },
      cause: UNKNOWN,
      fix: {
        repair:
          'Find the busiest caller of that service in CloudTrail, and slow it down: the whole account shares the limit.',
      },
      outlook: 'EKS may fail to scale or update the group.',
      dependsOn: ['nodegroups'],
    };
  }
  if (updateCount < context.thresholds.longHistory) return;
  const growing = isGrowing(nodegroup, context);
  const calls = context.succeeded(nodegroup.name, ...UPDATE_ACTIONS);
  yield {
    resource,
    severity: growing ? 'medium' : 'low',
    title: `Its history holds ${formatNumber(updateCount)} updates${growing ? ' and is growing' : ''}.`,
    evidence: { updateCount, growing },
    cause: callerOn(resource, calls, context),
    fix: {
      repair: growing
        ? slowGrowth(nodegroup)
        : 'The history has stopped growing, so nothing is needed while it still loads.',
      cleanUp: 'A history cannot be shortened: replace the node group if loading it fails.',
      verify: false,
    },
    outlook: 'EKS may throttle the console, and any tool that loads the whole history.',
    dependsOn: ['nodegroups', 'updates'],
  };
}

export const throttleRisk: Rule<ThrottleEvidence> = {
  id: 'throttle-risk',
  on: 'region, node group',
  severities: 'low to high',
  summary: 'AWS is throttling calls, or soon will.',
  means:
    'For a region: in 10 different minutes of the last day, AWS throttled calls about templates or groups (high), or a burst of new versions used half of what EC2 allows at once (medium). For a node group: its health reports a rate limit (high), or its history holds 1,000 updates, which is enough for loading it to fail (medium while it grows, else low).',
  matters: 'The whole account shares each rate limit, so one noisy caller delays every deploy and every scale-out.',
  confirm: [
    `aws cloudtrail lookup-events --lookup-attributes AttributeKey=EventName,AttributeValue=ACTION --max-items 200 --query "Events[?contains(CloudTrailEvent, 'RequestLimitExceeded')].[EventTime,Username]"`,
    "aws eks list-updates --name CLUSTER --nodegroup-name GROUP --output json --query 'length(updateIds)'",
  ],
  fix: `${SLOW_DOWN} A node group's history goes away only with the node group.`,
  needs: [['events', 'versions', 'nodegroups']],

  *check(context) {
    yield* throttledCalls(context);
    yield* writeBurst(context);
    for (const nodegroup of context.inventory.nodegroups) yield* busyNodegroup(nodegroup, context);
  },
};
