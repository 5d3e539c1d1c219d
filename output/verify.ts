import { tenths } from '../core/history/loops';
import type { Resource } from '../core/model/finding';
import type { JudgedSymptom } from '../core/queries/silence';
import type { Verification } from '../core/queries/verify';
import { isOn } from '../core/usage/groups';
import { duration, formatTime, list, sentences } from '../core/util/text';
import { DAY, iso, MINUTE } from '../core/util/time';
import { joinLines, joinParagraphs, json, wrapped } from './text';
import { describeResource } from './view/wording';

/** Rounded up, so that asking again at the time shown gets an answer. */
const describeFuture = (time: number, now: number): string =>
  `${formatTime(Math.ceil(time / MINUTE) * MINUTE)} (in ${duration(time - now)})`;

export const waitingText = ({ stoppedAt, now }: Verification): string =>
  stoppedAt === undefined
    ? 'Watching for its next attempt to launch an instance.'
    : `Watching. If it does not happen again, it counts as stopped at ${describeFuture(stoppedAt, now)}.`;

const LABELS = { 'goes-on': 'ONGOING', 'too-early': 'TOO EARLY', stopped: 'STOPPED' };

function symptomText({ rule, title, state, rhythm }: JudgedSymptom, now: number, isUnknown: boolean): string {
  const when = rhythm && `It last happened at ${formatTime(rhythm.lastAt)}, ${duration(now - rhythm.lastAt)} ago.`;
  return wrapped(sentences(`${rule}: ${title}`, when), `  ${isUnknown ? 'UNKNOWN' : LABELS[state]}`.padEnd(13));
}

function resourceText(resource: Resource, { symptoms, absent, state, now }: Verification): string | undefined {
  const own = symptoms.filter(isOn(resource));
  // Reading ends at the first ongoing symptom, so nothing can be said about the other resources then.
  if (own.length === 0 && state === 'goes-on') return undefined;
  const remark = absent.includes(resource) ? ', which does not exist' : '';
  return joinLines(
    wrapped(describeResource(resource) + remark),
    own.map((symptom) => symptomText(symptom, now, state === 'unknown')),
    own.length === 0 && '  No loop, churn or failing launch was found.',
  );
}

function conclusion({ state, stoppedAt, symptoms, doubts, now }: Verification, canWait: boolean): string {
  const then = stoppedAt !== undefined && describeFuture(stoppedAt, now);
  const isLate = symptoms.some((symptom) => symptom.state !== 'stopped' && symptom.rhythm?.isFromTrail);
  const advice = sentences(isLate && "That allows for CloudTrail's delay.", canWait && 'Pass --wait to keep checking.');
  switch (state) {
    case 'goes-on':
      if (symptoms.some(({ needsSuccess, rhythm }) => needsSuccess && rhythm))
        return sentences(
          'It is not over until a launch works, or the group has all the instances it wants.',
          canWait && 'If you have just fixed it, pass --wait to watch its next attempt.',
        );
      return sentences(
        'It is still happening.',
        then && `If you have just fixed it, check again at ${then}.`,
        then && advice,
      );
    case 'too-early':
      return sentences('It is too early to say whether it has stopped.', then && `Check again at ${then}.`, advice);
    case 'stopped':
      return symptoms.length > 0
        ? 'It has stopped. The scheduled scan waits longer, so its message that the problem is over comes later.'
        : 'Nothing is looping or failing to launch. For other kinds of finding, run `ltaudit scan`.';
    case 'unknown':
      return doubts.length > 0
        ? sentences('Unknown: ltaudit cannot confirm that the problem has stopped.', ...doubts)
        : 'Unknown: nothing is looping or failing in what ltaudit could read, but some data was unavailable.';
  }
}

export function verifyText(result: Verification, canWait: boolean): string {
  const { resources, notes, unread, state } = result;
  const remarks = joinLines(
    notes.map((note) => wrapped(note, 'Note: ')),
    unread.length > 0 && state !== 'goes-on' && wrapped(`${list(unread)}.`, 'Not read: '),
  );
  const sections = resources.map((resource) => resourceText(resource, result));
  return joinParagraphs(sections, remarks, wrapped(conclusion(result, canWait)));
}

const isoIfAny = (time: number | undefined) => (time === undefined ? undefined : iso(time));

export function verifyJson(result: Verification): string {
  const { target, now, state, stoppedAt, resources, gaps, doubts, unread, notes } = result;
  const troubles = result.symptoms.map(({ rule, resource, title, state, rhythm, stoppedAt }) => ({
    rule,
    resource,
    title,
    state,
    lastAt: isoIfAny(rhythm?.lastAt),
    perDay: rhythm && rhythm.occurrences.length !== 1 ? tenths(DAY / rhythm.gap) : undefined,
    stoppedAt: isoIfAny(stoppedAt),
  }));
  const read = { asOf: iso(now), complete: gaps.length === 0, gaps, doubts, unread, notes };
  return json({ schemaVersion: 1, ...target, ...read, state, stoppedAt: isoIfAny(stoppedAt), resources, troubles });
}
