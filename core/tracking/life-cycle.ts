/** How a finding opens, alerts and closes from one scan to the next. Pure: the table only keeps the result. */

import type { Evaluation, Sighting } from '../model/evaluation';
import { atLeast, type Finding, type Resource, rank } from '../model/finding';
import type { Gap } from '../model/report';
import type { Settings } from '../model/settings';
import { isSkipped, SOURCES, type Source } from '../model/sources';
import { iso } from '../util/time';
import { type Alarm, afterAlert, type Mark, SCANS_TO_SETTLE, whileAlarming, whileCalm } from './marks';
import { mergedFrom, successorsAmong } from './successors';

export interface Tracked extends Sighting {
  status: 'open' | 'resolved';
  firstSeen: string;
  /** Right to within a day, since an unchanged finding is written only daily. */
  lastSeen: string;
  /** When it last opened. */
  openedAt: string;
  resolvedAt?: string;
  /** Why it was closed, if that was not because the problem ended. */
  resolution?: string;
  /** Scans in a row that did not see it. */
  cleanScans: number;
  /** The sources in `dependsOn` that `skipSources` left out when it was last seen. */
  seenWithout?: Source[];
  /** The topic's mark. */
  alert: Mark;
  /** The event bus's mark, while there is a bus. */
  event?: Mark;
  /** What Security Hub last accepted. */
  exported?: { hash: string; at: number };
}

export type Channel = 'alert' | 'event';
type Marks = Pick<Tracked, Channel>;

const HISTORY_OF: Partial<Record<Gap['source'], Resource['type']>> = {
  versions: 'launch-template',
  updates: 'nodegroup',
  refreshes: 'auto-scaling-group',
};

/** Whether a gap could be the reason that this finding was not seen as it was. */
export const isInDoubt = ({ finding, dependsOn }: Tracked, gaps: Gap[]): boolean =>
  gaps.some(({ source, rule, resources }) => {
    if (source === 'rule') return rule === finding.rule;
    const isAboutOthers =
      resources && HISTORY_OF[source] === finding.resource.type && !resources.includes(finding.resource.id);
    return dependsOn.includes(source as Source) && !isAboutOthers;
  });

const leftOut = ({ dependsOn }: Sighting, { skipSources }: Settings): Source[] =>
  dependsOn.filter((source) => isSkipped(source, skipSources));

/** A source that showed the finding when it was last seen, and that is no longer read. */
const lostSource = (before: Tracked, settings: Settings): Source | undefined =>
  leftOut(before, settings).find((source) => !before.seenWithout?.includes(source));

const alarmOf = ({ finding, parts }: Sighting): Alarm => ({ severity: finding.severity, parts });

const eachMark = (before: Marks | undefined, { eventBus }: Settings, next: (mark: Mark) => Mark): Marks => ({
  alert: next(before?.alert ?? {}),
  event: eventBus ? next(before?.event ?? {}) : undefined,
});

/**
 * Something that happened once leaves the 7-day window some day, and that deserves no all-clear. A roll or a cut in
 * size cannot be undone, so when its finding vanishes sooner, ltaudit has only judged it differently.
 */
const deservesAllClear = ({ agesOutAt, finding }: Tracked, mark: Mark, now: number): boolean =>
  !mark.lastAlert ||
  agesOutAt === undefined ||
  (now < agesOutAt && !['needless-roll', 'size-reset'].includes(finding.rule));

/** Closes a finding whose problem may well continue, and so sends no all-clear. */
export const closeSilently = (before: Tracked, resolution: string, now: number): Tracked => ({
  ...before,
  status: 'resolved',
  resolvedAt: iso(now),
  resolution,
  alert: {},
  event: undefined,
});

function seen(before: Tracked | undefined, sighting: Sighting, { now, gaps }: Evaluation, settings: Settings): Tracked {
  const { severity, muted } = sighting.finding;
  const isOpen = before?.status === 'open';
  if (isOpen && !muted && rank(severity) < rank(before.finding.severity) && isInDoubt(before, gaps)) return before;
  const seenWithout = leftOut(sighting, settings);
  const tracked: Tracked = {
    ...sighting,
    firstSeen: before?.firstSeen ?? iso(now),
    openedAt: isOpen ? before.openedAt : iso(now),
    lastSeen: iso(now),
    status: 'open',
    cleanScans: 0,
    seenWithout: seenWithout.length > 0 ? seenWithout : undefined,
    alert: {},
    exported: before?.exported,
  };
  if (muted) return tracked;
  if (atLeast(severity, settings.alertLevel))
    return { ...tracked, ...eachMark(before, settings, (mark) => whileAlarming(mark, alarmOf(tracked), now)) };
  if (!before || lostSource(before, settings)) return tracked;
  return {
    ...tracked,
    ...eachMark(before, settings, (mark) => whileCalm(mark, deservesAllClear(before, mark, now))),
    // Whether an all-clear is due depends on what alerted, not on the milder thing that is left.
    agesOutAt: (before.alert.lastAlert || before.event?.lastAlert ? before : sighting).agesOutAt,
  };
}

function unseen(
  before: Tracked,
  successor: Finding | undefined,
  { now, gaps, mayBeHiddenByDelay }: Evaluation,
  settings: Settings,
): Tracked {
  if (settings.disabledRules.includes(before.finding.rule)) return closeSilently(before, 'its rule is turned off', now);
  const lost = lostSource(before, settings);
  if (lost) return closeSilently(before, `${SOURCES[lost].noun} are no longer read`, now);
  if (isInDoubt(before, gaps)) return before;
  const wouldClose = Math.max(before.cleanScans, before.alert.calmScans ?? 0) + 1 >= SCANS_TO_SETTLE;
  if (wouldClose && !successor && before.dependsOn.includes('events') && mayBeHiddenByDelay?.(before.finding))
    return before;
  const marks = eachMark(before, settings, (mark) =>
    whileCalm(mark, !successor && deservesAllClear(before, mark, now)),
  );
  const calm = { ...before, ...marks, cleanScans: before.cleanScans + 1 };
  if (calm.cleanScans < SCANS_TO_SETTLE) return calm;
  return successor
    ? closeSilently(calm, `it is now reported as ${successor.rule} on ${successor.resource.name}`, now)
    : { ...calm, status: 'resolved', resolvedAt: iso(now) };
}

/** Loops that alerted one by one must not alert again when they merge, so the merged one takes over their record. */
function inherited(finding: Finding, alerted: Tracked[]): Tracked | undefined {
  const part = mergedFrom(finding, alerted);
  return part && { ...part, finding, exported: undefined };
}

/** Every finding, known or new, as it stands after this scan. */
export function advance(known: readonly Tracked[], evaluation: Evaluation, settings: Settings): Tracked[] {
  const before = new Map(known.map((tracked) => [tracked.finding.id, tracked]));
  const present = evaluation.sightings.map(({ finding }) => finding);
  const presentIds = new Set(present.map(({ id }) => id));
  const successorOf = successorsAmong(present);
  const alerted = known.filter(({ alert }) => alert.lastAlert);
  const recordOf = ({ finding }: Sighting) => before.get(finding.id) ?? inherited(finding, alerted);
  return [
    ...evaluation.sightings.map((sighting) => seen(recordOf(sighting), sighting, evaluation, settings)),
    ...known
      .filter(({ finding }) => !presentIds.has(finding.id))
      .map((gone) => (gone.status === 'open' ? unseen(gone, successorOf(gone.finding), evaluation, settings) : gone)),
  ];
}

/** The finding once this channel's pending alert has been sent. */
export function delivered(tracked: Tracked, now: number, channel: Channel = 'alert'): Tracked {
  const mark = tracked[channel];
  return mark?.pending ? { ...tracked, [channel]: afterAlert(mark, alarmOf(tracked), now) } : tracked;
}
