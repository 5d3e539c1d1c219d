/** Auto Scaling says what an activity was, and why, only in sentences. This reads them. */
import * as z from 'zod';
import type { Activity, Resize } from '../../../core/model/inventory';
import { iso, parseTime } from '../../../core/util/time';
import { optional, safeMessage, text, time } from '../common/values';

const DESCRIPTIONS: Record<Activity['kind'], string> = {
  launch: 'Launching a new EC2 instance',
  termination: 'Terminating EC2 instance',
  other: 'Other activity',
};

function kindOf(description: string, message = ''): Activity['kind'] {
  if (description.startsWith(DESCRIPTIONS.launch) || message.includes('Launching EC2 instance failed')) return 'launch';
  return description.startsWith(DESCRIPTIONS.termination) ? 'termination' : 'other';
}

/** AWS's own limit. */
const CAUSE_LENGTH = 1023;

const RESIZERS: [Resize['by'], RegExp][] = [
  ['schedule', /^a scheduled action/],
  ['update', /^a user request update of AutoScalingGroup constraints/],
  ['set', /^a user request explicitly set group desired capacity/],
  ['policy', /^a monitor alarm|(triggered|executed) policy|predictive scaling/i],
];

/** A cause is a chain of sentences, each of which starts with "At" and a time. */
function resizesIn(cause: string): Resize[] | undefined {
  const resizes = cause.split(/\bAt (?=\d{4}-)/).flatMap((sentence): Resize[] => {
    const [, when, who = '', from, to] =
      sentence.match(/^(\S+) (.*)changing the desired capacity from (\d+) to (\d+)/) ?? [];
    const at = parseTime(when);
    const by = RESIZERS.find(([, words]) => words.test(who))?.[0] ?? 'other';
    return at === undefined ? [] : [{ at, from: Number(from), to: Number(to), by }];
  });
  return resizes.length > 0 ? resizes : undefined;
}

const endReasonIn = (cause: string): string | undefined =>
  cause.match(/taken out of service in response to (.+?)(?:, shrinking|\.(?: |$)|$)/)?.[1];

export const activityRecord = z
  .object({
    ActivityId: text,
    AutoScalingGroupName: text,
    AutoScalingGroupState: optional(z.string()),
    Description: optional(text),
    Cause: optional(text),
    StartTime: time,
    StatusCode: text,
    StatusMessage: optional(text),
  })
  .transform(({ Description = '', Cause, StatusMessage: message, ...activity }): Activity | undefined => {
    // A deleted group's name may have gone to a new one.
    if (activity.AutoScalingGroupState === 'Deleted') return undefined;
    const cause = Cause ? safeMessage(Cause, '', CAUSE_LENGTH) : undefined;
    const [what = ''] = Description.split('Status Reason');
    return {
      id: activity.ActivityId,
      group: activity.AutoScalingGroupName,
      at: activity.StartTime,
      kind: kindOf(Description, message),
      status: activity.StatusCode,
      message: message ? safeMessage(message) : undefined,
      instanceId: what.match(/\bi-[\da-f]+\b/)?.[0],
      warmPool: /warm pool/i.test(what) || undefined,
      cause,
      endReason: cause && endReasonIn(cause),
      resizes: cause ? resizesIn(cause) : undefined,
    };
  });

export const writeActivity = ({ id, group, at, kind, status, message, instanceId, warmPool, cause }: Activity) => ({
  ActivityId: id,
  AutoScalingGroupName: group,
  Description: `${DESCRIPTIONS[kind]}${warmPool ? ' (warm pool)' : ''}${instanceId ? `: ${instanceId}` : ''}`,
  Cause: cause,
  StartTime: iso(at),
  StatusCode: status,
  StatusMessage: message,
});
