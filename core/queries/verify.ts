/** Whether the loops and failed launches of one template or group have stopped. */

import { differenceBy, uniq } from 'es-toolkit';
import { historyLength, UPDATE_ACTIONS } from '../history/updates';
import { type Resource, resourceKey, type Target } from '../model/finding';
import { sampleIn } from '../model/read';
import type { Gap } from '../model/report';
import { SOURCES, type Source } from '../model/sources';
import type { Context } from '../usage/context';
import { unreadNouns } from '../usage/unread';
import { HOUR, MINUTE } from '../util/time';
import { blindSpots } from './blind-spots';
import { ANY_RESOURCE, existingResources, notFound, resourcesNamed } from './named';
import { isOnTime, type JudgedSymptom, judgeSilence } from './silence';
import { findSymptoms } from './symptoms';

export interface Verification {
  target: Target;
  now: number;
  /** The worst state of its symptoms. `unknown`: none is seen to continue, but too little was read to be sure. */
  state: JudgedSymptom['state'] | 'unknown';
  /** When all of its symptoms count as stopped, if none happens again. Absent where silence does not end one of them. */
  stoppedAt?: number;
  /** A template and an Auto Scaling group often share a name, and then both are judged. */
  resources: Resource[];
  /** Those of them that only failed calls name. */
  absent: Resource[];
  symptoms: JudgedSymptom[];
  gaps: Gap[];
  /** Why the state is `unknown`, apart from the gaps. */
  doubts: string[];
  /** Input that could have shown a symptom, and that was not given or is left out. */
  unread: string[];
  notes: string[];
}

/** For each type of resource, the source that lists it, then those that can show its symptoms. */
const SOURCES_BY_TYPE: Partial<Record<Resource['type'], Source[]>> = {
  'launch-template': ['templates', 'versions', 'events'],
  nodegroup: ['nodegroups', 'updates', 'groups', 'activities', 'events'],
  'auto-scaling-group': ['groups', 'refreshes', 'activities', 'events'],
};

const judgedSymptoms = (resources: Resource[], context: Context, watchedSince?: number): JudgedSymptom[] =>
  findSymptoms(resources, context).map((symptom) => judgeSilence(symptom, context, watchedSince));

/** One ongoing symptom settles the answer, unless it is a roll: CloudTrail may yet show that the roll changed something. */
export const isSurelyOngoing = (name: string, context: Context, watchedSince?: number): boolean =>
  judgedSymptoms(resourcesNamed(name, context), context, watchedSince).some(
    ({ state, rule }) => state === 'goes-on' && rule !== 'needless-roll',
  );

/** With `watchedSince`, only what happened after that time shows that a problem is still there. */
export function verify(name: string, context: Context, watchedSince?: number): Verification {
  const { target, now, notes } = context.inventory;
  const existing = existingResources(name, context);
  const resources = resourcesNamed(name, context);
  if (resources.length === 0) throw notFound(name, ANY_RESOURCE, context.inventory);
  const sources = uniq(resources.flatMap(({ type }) => SOURCES_BY_TYPE[type] ?? []));
  // Where templates or groups could not be read, one of them may have this name too.
  const relevant = new Set<Gap['source']>([...sources, 'templates', 'versions', 'groups']);
  const gaps = context.inventory.gaps.filter(({ source }) => relevant.has(source) || !(source in SOURCES));
  const symptoms = judgedSymptoms(resources, context, watchedSince);
  const open = (['goes-on', 'too-early'] as const).find((state) => symptoms.some((symptom) => symptom.state === state));
  const doubts = open ? [] : uniq(blindSpots(existing, symptoms, context));
  const stoppedAt = Math.max(...symptoms.map((symptom) => symptom.stoppedAt ?? Number.POSITIVE_INFINITY));
  return {
    target,
    now,
    state: open ?? (gaps.length > 0 || doubts.length > 0 ? 'unknown' : 'stopped'),
    stoppedAt: Number.isFinite(stoppedAt) ? stoppedAt : undefined,
    resources,
    absent: differenceBy(resources, existing, resourceKey).filter(
      ({ type }) => context.read(SOURCES_BY_TYPE[type]?.[0] ?? 'events').extent === 'whole',
    ),
    symptoms,
    gaps,
    doubts,
    unread: unreadNouns(sources, context),
    notes,
  };
}

/** This many updates take a minute to read at the default rate. */
const LONG_HISTORY = 300;

/**
 * Whether reading more of a node group's updates is pointless. A small sample cannot show that there is no loop, but it
 * does show one that is still running, or that no write has followed. A whole history shows a stop sooner, with no wait
 * for CloudTrail, so a short history is worth reading for that.
 */
export function isSettledBySample({ symptoms, gaps }: Verification, context: Context): boolean {
  const nodegroup = context.inventory.nodegroups.find(({ read }) => sampleIn(read));
  if (!nodegroup || gaps.length > 0) return true;
  const calls = context.succeeded(nodegroup.name, ...UPDATE_ACTIONS);
  const lastWrite = Math.max(nodegroup.modifiedAt ?? 0, calls.at(-1)?.at ?? 0);
  return symptoms.some(({ state, rhythm, needsSuccess }) => {
    if (!rhythm || needsSuccess || isOnTime(rhythm, context.now)) return true;
    if (rhythm.lastAt < lastWrite) return false;
    return state === 'stopped' ? calls.length > 0 : historyLength(nodegroup) > LONG_HISTORY;
  });
}

/** Each check calls an API that the loop is already straining, so checks are kept apart. */
const PAUSE = { shortest: MINUTE, longest: HOUR };

/** How long `--wait` pauses before it checks again. Undefined once there is nothing to wait for. */
export function pauseAfter(result: Verification): number | undefined {
  const { state, stoppedAt = Number.POSITIVE_INFINITY, symptoms, gaps, now } = result;
  // Ctrl-C during a read ends only that read, and leaves this gap.
  const wasInterrupted = gaps.some(({ reason }) => reason === 'out-of-time');
  if (state !== 'too-early' || wasInterrupted) return undefined;
  const usual = symptoms
    .filter((symptom) => symptom.state === 'too-early')
    .map(({ needsSuccess, rhythm }) => (needsSuccess ? 0 : (rhythm?.gap ?? 0)));
  return Math.min(Math.max(Math.min(...usual), PAUSE.shortest), PAUSE.longest, stoppedAt - now);
}
