import { uniqBy } from 'es-toolkit';
import { fixFor } from '../advice/by-tool';
import { offerUpgrade, pauseAdvice } from '../advice/pause';
import { callerOn } from '../attribution/culprit';
import { describePace, findLoop } from '../history/loops';
import { type Resource, resourceKey } from '../model/finding';
import type { TrailEvent } from '../model/inventory';
import { isServiceRole } from '../model/resources';
import type { Context } from '../usage/context';
import { countWhile } from '../util/bisect';
import { pairs } from '../util/collections';
import { count } from '../util/text';
import { DAY } from '../util/time';
import type { Observations, Rule } from './rule';

type RepeatedEvidence = { action: string; atLeast?: true };

const COMPARE_FIRST =
  'Have the caller compare its request with the current settings, and send it only when they differ.';

/** When the resource's templates got a new version, which gives the same request a new meaning. Oldest first. */
const versionTimes = (resource: Resource, context: Context): number[] =>
  context
    .templatesOf(resource)
    .flatMap(({ id, versions }) => [...versions, ...context.succeeded(id, 'CreateLaunchTemplateVersion')])
    .map(({ at }) => at)
    .sort((a, b) => a - b);

function* observe(resource: Resource, action: string, context: Context): Observations<RepeatedEvidence> {
  const { now, thresholds } = context;
  const calls = context
    .succeeded(resource.id, action)
    .filter(({ setsOnlySizes, principal }) => !setsOnlySizes && !isServiceRole(principal));
  if (calls.length <= thresholds.fastPerDay) return;
  const written = versionTimes(resource, context);
  const versionsBy = ({ at }: TrailEvent) => countWhile(written, (time) => time <= at);
  const repeats = pairs(calls)
    .filter(([before, call]) => call.requestHash && call.requestHash === before.requestHash)
    .filter(([before, call]) => call.at >= now - DAY && versionsBy(before) === versionsBy(call))
    .map(([, call]) => call);
  const loop = findLoop('events', repeats, {
    now,
    thresholds: { ...thresholds, loopCount: thresholds.fastPerDay, loopMinutes: 0 },
  });
  if (!loop) return;

  const cause = callerOn(resource, repeats, context);
  const isUndercounted = context.eventsReadSince(action) > now - DAY;
  yield {
    resource,
    severity: 'medium',
    title: `${isUndercounted ? 'At least ' : ''}${count(loop.count, `${action} call`)} ${describePace(loop)} repeated the request before, and changed nothing.`,
    evidence: { action, atLeast: isUndercounted || undefined },
    cause,
    fix: {
      stop: pauseAdvice(cause, resource, context),
      repair: [fixFor(cause, 'repeated-write', COMPARE_FIRST), offerUpgrade(cause)],
    },
    loop,
    since: loop.first,
    outlook: "The calls use up the account's rate limit, and overwrite any change that someone else makes.",
    dependsOn: ['events', resource.type === 'launch-template' ? 'templates' : 'groups'],
  };
}

export const repeatedWrite: Rule<RepeatedEvidence> = {
  id: 'repeated-write',
  on: 'Auto Scaling group, template',
  severities: 'medium',
  summary: 'The same successful request is sent again and again.',
  means:
    "At least 24 times in the last day, an `UpdateAutoScalingGroup` or `ModifyLaunchTemplate` request was equal to the one before it, with no new template version in between, and this has not stopped. Requests that set only sizes and scale-in protection do not count, since autoscalers send those. Neither do the calls of AWS's own services.",
  matters:
    'The tool believes that the resource differs from its definition, and never settles. It uses up a rate limit that the whole account shares, and would hide a real difference.',
  confirm: [
    'aws cloudtrail lookup-events --lookup-attributes AttributeKey=EventName,AttributeValue=UpdateAutoScalingGroup --max-items 5',
  ],
  fix: `${COMPARE_FIRST} With a controller, write the definition as AWS reports it, or upgrade the controller.`,
  needs: [['events']],

  *check(context) {
    const calls = context.inventory.events.filter(({ requestHash }) => requestHash);
    const subjects = calls.map((call) => context.subjectOf(call));
    for (const resource of uniqBy(subjects, resourceKey)) {
      if (resource.type === 'launch-template') yield* observe(resource, 'ModifyLaunchTemplate', context);
      if (resource.type === 'auto-scaling-group') yield* observe(resource, 'UpdateAutoScalingGroup', context);
    }
  },
};
