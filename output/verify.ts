import type { Look } from '../cli/verify/judge';
import { tenths } from '../core/history/loops';
import { type Resource, resourceKey } from '../core/model/finding';
import { type Judged, type State, worstState } from '../core/queries/silence';
import { duration, formatTime, list } from '../core/util/text';
import { DAY, iso, MINUTE } from '../core/util/time';
import { RESOURCE_NOUNS } from './alerts/grouping';
import { json, wrapped } from './text';

/** `unknown`: nothing that was read goes on, but too little was read. */
export function overallState({ troubles, gaps, isBlind }: Look): State | 'unknown' {
  const state = worstState(troubles);
  return state === 'stopped' && (gaps.length > 0 || isBlind) ? 'unknown' : state;
}

/** When all of its troubles count as stopped, if none happens again. Never, for a state that AWS reports. */
export function allStoppedAt({ troubles }: Look): number | undefined {
  const times = troubles.map(({ stoppedAt }) => stoppedAt ?? Number.POSITIVE_INFINITY);
  return Number.isFinite(Math.max(...times)) ? Math.max(...times) : undefined;
}

/** Rounded up, so that asking again at the time that is shown gets an answer. */
export const describeFuture = (time: number, now: number): string =>
  `${formatTime(Math.ceil(time / MINUTE) * MINUTE)}, in ${duration(time - now)}`;

const LABELS: Record<State, string> = { 'goes-on': 'GOES ON', 'too-early': 'TOO EARLY', stopped: 'STOPPED' };

function troubleText({ rule, title, state, rhythm }: Judged, now: number): string {
  const when = rhythm && `It last happened at ${formatTime(rhythm.lastAt)}, ${duration(now - rhythm.lastAt)} ago.`;
  return wrapped([`${rule}: ${title}`, when].filter(Boolean).join(' '), `  ${LABELS[state]}`.padEnd(13));
}

const troublesOn = (resource: Resource, { troubles }: Look): Judged[] =>
  troubles.filter((trouble) => resourceKey(trouble.resource) === resourceKey(resource));

function resourceText(resource: Resource, look: Look): string {
  const { type, id, name } = resource;
  const own = troublesOn(resource, look);
  const remark = look.absent.includes(resource) ? ', which does not exist' : '';
  return [
    wrapped(`${RESOURCE_NOUNS[type]} ${name}${id === name ? '' : ` (${id})`}${remark}`),
    ...own.map((trouble) => troubleText(trouble, look.now)),
    ...(own.length === 0 ? ['  No loop, churn or failing launch shows.'] : []),
  ].join('\n');
}

const ALL_CLEAR_COMES_LATER = 'The scheduled scan waits longer, so its own all-clear comes later.';

function conclusion(look: Look, canWait: boolean): string {
  const stoppedAt = allStoppedAt(look);
  const then = stoppedAt !== undefined && describeFuture(stoppedAt, look.now);
  const isLate = look.troubles.some(({ state, rhythm }) => state !== 'stopped' && rhythm?.isFromTrail);
  const advice = [isLate && "That allows for CloudTrail's delay.", canWait && 'Pass --wait to keep looking.'];
  return {
    'goes-on': [
      'It goes on.',
      ...(then ? [`If it has just been repaired, that can be told at ${then}.`, ...advice] : []),
    ],
    'too-early': [`Whether it has stopped cannot be told until ${then}.`, ...advice],
    stopped: [
      look.troubles.length > 0 ? 'It has stopped.' : 'Nothing goes on. Other kinds of finding show only in a scan.',
      ALL_CLEAR_COMES_LATER,
    ],
    unknown: ['It cannot be told: nothing that was read goes on, but not everything was read.'],
  }[overallState(look)]
    .filter(Boolean)
    .join(' ');
}

export function verifyText(look: Look, canWait: boolean): string {
  // The reading ends once a trouble is seen to go on, so then nothing can be said of the rest.
  const goesOn = overallState(look) === 'goes-on';
  const resources = look.resources.filter((resource) => !goesOn || troublesOn(resource, look).length > 0);
  const remarks = [
    ...look.notes.map((note) => wrapped(note, 'Note: ')),
    ...(look.unread.length > 0 && !goesOn ? [wrapped(`${list(look.unread)}.`, 'Not read: ')] : []),
  ];
  return [
    ...resources.map((resource) => resourceText(resource, look)),
    remarks.join('\n'),
    wrapped(conclusion(look, canWait)),
  ]
    .filter(Boolean)
    .join('\n\n');
}

const isoIfAny = (time: number | undefined) => (time === undefined ? undefined : iso(time));

export function verifyJson(look: Look): string {
  const { target, now, resources, gaps, unread, notes } = look;
  const troubles = look.troubles.map(({ rhythm, stoppedAt, ...trouble }) => ({
    ...trouble,
    lastAt: isoIfAny(rhythm?.lastAt),
    perDay: rhythm && tenths(DAY / rhythm.gap),
    stoppedAt: isoIfAny(stoppedAt),
  }));
  const verdict = { state: overallState(look), stoppedAt: isoIfAny(allStoppedAt(look)) };
  const read = { asOf: iso(now), complete: gaps.length === 0, gaps, unread, notes };
  return json({ schemaVersion: 1, ...target, ...read, ...verdict, resources, troubles });
}
