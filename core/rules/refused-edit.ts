import { takeRightWhile } from 'es-toolkit';
import { awsSays, repairCall } from '../advice/failures';
import { callerOn } from '../attribution/culprit';
import { diagnose, isOfClass } from '../errors/diagnose';
import type { ErrorClass } from '../errors/known-error';
import { madeAt } from '../history/failures';
import { lastedLongEnough, recent, windowMs } from '../history/loops';
import { troubleOfCall } from '../history/suspects';
import { type Resource, resourceKey } from '../model/finding';
import type { TrailEvent } from '../model/inventory';
import { isServiceRole } from '../model/resources';
import type { Source } from '../model/sources';
import type { Context } from '../usage/context';
import { groupBy, last, type Some } from '../util/collections';
import { count, formatTime } from '../util/text';
import { iso, MINUTE } from '../util/time';
import { type FailureEvidence, type FailureObservation, withSuspect } from './failure';
import type { Rule } from './rule';

type RefusedEvidence = FailureEvidence & {
  action: string;
  errorCode: string;
  errorMessage: string;
  refusedAt: string;
  /** The refusals since the last call that worked. */
  count: number;
};

/** The calls that change the settings of something that exists. */
const EDIT =
  /^(CreateLaunchTemplateVersion|ModifyLaunchTemplate|Update|StartInstanceRefresh|Put|Attach(LoadBalancer|Traffic))/;

/** None of these says that the edit was wrong. */
const HARMLESS: ErrorClass[] = ['throttled', 'dry run', 'busy', 'already exists', 'no change', 'aws fault'];

/** Someone who sees the error at once needs this long to correct it, and CloudTrail to show that. */
const TIME_TO_RETRY = 15 * MINUTE;

/** After these codes ACK marks the resource terminal, and tries again only when its spec changes. */
const ACK_GIVES_UP = new Set([
  'InvalidParameterException',
  'InvalidParameterValue',
  'InvalidParameterCombination',
  'InvalidQueryParameter',
  'MalformedQueryString',
  'MissingAction',
  'MissingParameter',
  'OptInRequired',
  'ValidationError',
  'ResourceLimitExceeded',
  'ResourceNotFound',
  'ResourceInUse',
]);

const SOURCE_OF: Partial<Record<Resource['type'], Source>> = {
  'launch-template': 'templates',
  nodegroup: 'nodegroups',
};

/** `calls` are all of one action on one resource, oldest first. */
function* observe(calls: Some<TrailEvent>, context: Context): Generator<FailureObservation<RefusedEvidence>> {
  const call = last(calls);
  const { action, at, failure } = call;
  const resource = context.subjectOf(call);
  const record = context.recordOf(resource);
  if (!failure || !record || context.isBeingDeleted(resource) || isOfClass(HARMLESS, failure, action)) return;
  const age = context.now - at;
  const doneAt = Math.max(record.createdAt ?? 0, madeAt(action, resource, context) ?? 0);
  if (age < TIME_TO_RETRY || age > windowMs(context) || doneAt > at) return;

  const sinceSuccess = recent(
    takeRightWhile(calls, (other) => other.failure !== undefined),
    context,
  );
  const refusals = sinceSuccess.filter((other) => other.failure?.code === failure.code && other.at > doneAt);
  const first = refusals[0]?.at ?? at;
  if (lastedLongEnough({ count: refusals.length, first, last: at }, context)) return;

  const cause = callerOn(resource, [call], context);
  const isAbandoned = cause.tool === 'ack' && ACK_GIVES_UP.has(failure.code);
  const diagnosis = diagnose(failure, action);
  const times = refusals.length > 1 ? ` ${count(refusals.length, 'time')}, most recently` : '';
  yield {
    resource,
    severity: isAbandoned ? 'medium' : 'low',
    title: `${action} was refused${times} at ${formatTime(at)} with ${failure.code}${diagnosis ? `: ${diagnosis.says}` : ''}. No such call has worked since.`,
    evidence: {
      action,
      errorCode: failure.code,
      errorMessage: failure.message,
      refusedAt: iso(at),
      count: refusals.length,
    },
    cause,
    fix: {
      repair: [
        awsSays(failure.message),
        repairCall({ action, failure, resource }, cause, context),
        isAbandoned && "ACK does not retry after this error until the resource's spec is edited.",
      ],
    },
    since: first,
    outlook: `The resource keeps its old settings${isAbandoned ? ', and nothing will try again' : ' until the edit is corrected and sent again'}.`,
    agesOutAt: at + windowMs(context),
    dependsOn: ['events', SOURCE_OF[resource.type] ?? 'groups'],
    trouble: troubleOfCall(call),
  };
}

export const refusedEdit: Rule<RefusedEvidence> = {
  id: 'refused-edit',
  on: 'template, node group, Auto Scaling group',
  severities: 'low; medium when a controller sent it and will not try again',
  summary: 'AWS refused an edit, and it was never made.',
  means:
    'The newest call of one API action that changes the resource was refused, between 15 minutes and 7 days ago. It does not count when the call was throttled or a dry run, when the resource was busy, when nothing needed to change, or when AWS itself failed. Refusals that come again and again are `failing-loop` instead.',
  matters:
    'The code says one thing and AWS has another. When a controller gives up after one try, no person ever sees the error.',
  confirm: [
    'aws cloudtrail lookup-events --lookup-attributes AttributeKey=EventName,AttributeValue=ACTION --max-items 5',
  ],
  fix: "Correct what AWS's message names and send the edit again, or take the edit back.",
  needs: [['events'], ['templates', 'nodegroups', 'groups']],

  *check(context) {
    const edits = context.inventory.events.filter(
      ({ action, principal }) => EDIT.test(action) && !isServiceRole(principal),
    );
    const byWrite = groupBy(edits, (call) => `${call.action} ${resourceKey(context.subjectOf(call))}`);
    const newestFirst = [...byWrite.values()].sort((a, b) => last(b).at - last(a).at);
    for (const calls of newestFirst) for (const seen of observe(calls, context)) yield withSuspect(seen, context);
  },
};
