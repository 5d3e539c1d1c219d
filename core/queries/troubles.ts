/** What keeps happening to a resource, or did until lately: loops, churn and failed launches, each with its rhythm. */

import { uniq } from 'es-toolkit';
import { type FailedLaunches, failedLaunches } from '../history/failed-launches';
import { failingLoops } from '../history/failures';
import { type Dated, usualGap, windowMs } from '../history/loops';
import { datedRefreshes } from '../history/refreshes';
import { neighbours } from '../history/updates';
import { type Resource, RULE_IDS, type RuleId, resourceKey } from '../model/finding';
import type { Thresholds } from '../model/settings';
import type { Source } from '../model/sources';
import { RULES } from '../rules';
import type { Rule } from '../rules/rule';
import { Context } from '../usage/context';
import { last } from '../util/collections';
import { cadence, clip, count } from '../util/text';
import { DAY, MINUTE, parseTime } from '../util/time';

export interface Rhythm {
  lastAt: number;
  /** The usual time between two occurrences. */
  gap: number;
  /** The writes or attempts that it is among, oldest first. They show how uneven it is. */
  occurrences: readonly Dated[];
  /** Only CloudTrail shows when it last happened, and CloudTrail runs late. */
  isFromTrail: boolean;
}

export interface Trouble {
  rule: RuleId;
  resource: Resource;
  title: string;
  /** Absent for a state that AWS reports, such as a node group's health: that goes on for as long as it is reported. */
  rhythm?: Rhythm;
}

/** A loop as a rule sees it. */
interface SeenLoop extends Omit<Trouble, 'rhythm'> {
  firstAt: number;
  lastAt: number;
  gap: number;
  /** The records that it consists of, and for calls their action. */
  source: Source;
  action?: string;
  /** It is scaled up from a sample, which seldom holds the newest update. */
  isEstimated: boolean;
}

type Finder = (context: Context) => SeenLoop[];

/** Of what these rules report, only what has a pace goes on. The rest happened once. */
const LOOP_RULES: Partial<Record<RuleId, Source>> = {
  'version-loop': 'versions',
  'version-flapping': 'versions',
  'version-churn': 'versions',
  'nodegroup-update-loop': 'updates',
  'needless-roll': 'refreshes',
};

function reportedLoops(rule: Rule, source: Source, context: Context): SeenLoop[] {
  return [...rule.check(context)].flatMap(({ resource, title, evidence }) => {
    const [firstAt, lastAt] = [evidence.firstAt, evidence.lastAt].map(parseTime);
    if (!firstAt || !lastAt || typeof evidence.perDay !== 'number') return [];
    const isEstimated = evidence.estimated === true;
    return { rule: rule.id, resource, title, firstAt, lastAt, gap: DAY / evidence.perDay, source, isEstimated };
  });
}

/** The rule reports only the worst of these on a resource, or one for many resources. Here each counts. */
const failingWrites: Finder = (context) =>
  failingLoops(context).map(({ resource, action, source, loop, failure }) => ({
    rule: 'failing-loop',
    resource,
    title: `${action} failed ${count(loop.count, 'time')} (${cadence(loop.perDay)}): ${clip(failure.message || failure.code, 300)}`,
    firstAt: loop.first,
    lastAt: loop.last,
    gap: DAY / loop.perDay,
    source,
    action,
    isEstimated: loop.estimated === true,
  }));

const FINDERS: Finder[] = [
  ...RULES.flatMap((rule) => {
    const source = LOOP_RULES[rule.id];
    return source ? (context: Context) => reportedLoops(rule, source, context) : [];
  }),
  failingWrites,
];

/**
 * The same input at another time, with no rule deferring to another. Trouble that has come back after a repair must
 * count at once, so the time that an alert waits for it to last is left out.
 */
function judgingAt(now: number, { inventory, settings }: Context, changes: Partial<Thresholds> = {}): Context {
  const thresholds = { ...settings.thresholds, loopMinutes: 0, failingMinutes: 0, ...changes };
  return new Context({ ...inventory, now }, { ...settings, thresholds, disabledRules: [...RULE_IDS] });
}

/**
 * Loops, running or stopped. With no silence counting as a stop, the rules tell when each last happened. They are then
 * asked again as of that moment, since their usual measure of silence also tells a loop from the remains of an old one.
 */
function loopsEverSeen(context: Context, isWanted: (loop: SeenLoop) => boolean): SeenLoop[] {
  const unstoppable = judgingAt(context.now, context, { stoppedMinutes: windowMs(context) / MINUTE });
  return FINDERS.flatMap((find) =>
    uniq(find(unstoppable).flatMap((loop) => (isWanted(loop) ? loop.lastAt : []))).flatMap((lastAt) =>
      find(judgingAt(lastAt, context)).filter((loop) => isWanted(loop) && loop.lastAt === lastAt),
    ),
  );
}

/** Every record of the kind that the loop consists of. */
function recordsLike({ source, resource, action }: SeenLoop, context: Context): readonly Dated[] {
  const [nodegroup, group] = [context.nodegroup(resource.id), context.group(resource.id)];
  if (source === 'refreshes') return group ? datedRefreshes(group, context) : [];
  if (source === 'updates' && nodegroup) {
    const { listedAt = context.now } = nodegroup;
    const calls = context.succeeded(resource.id, 'UpdateNodegroupVersion', 'UpdateNodegroupConfig');
    return [...neighbours(nodegroup), ...calls.filter(({ at }) => at > listedAt && at <= context.now)];
  }
  if (source === 'updates') return [];
  if (source === 'versions') return context.template(resource)?.versions ?? [];
  return context.inventory.events.filter(
    (call) => call.failure && call.action === action && context.subjectOf(call).id === resource.id,
  );
}

/** A repair may only change what the loop writes, or the error that it gets. Then it has not stopped. */
function lastOccurrence({ lastAt, gap, source }: SeenLoop, records: readonly Dated[], context: Context): number {
  const later = records.filter(({ at }) => at > lastAt);
  const keepsRhythm = later.length >= context.thresholds.loopCount && usualGap(later) <= 2 * gap;
  return ((keepsRhythm || source === 'events') && later.at(-1)?.at) || lastAt;
}

function loopTrouble(loop: SeenLoop, context: Context): Trouble {
  const { rule, resource, title, firstAt, gap } = loop;
  const records = recordsLike(loop, context);
  const lastAt = lastOccurrence(loop, records, context);
  const occurrences = records.filter(({ at }) => at >= firstAt && at <= lastAt);
  const isFromTrail = loop.source === 'events' || loop.isEstimated;
  return { rule, resource, title, rhythm: { lastAt, gap, occurrences, isFromTrail } };
}

function launchTrouble({ resource, seenIn, failure, attempts, desired, inService }: FailedLaunches): Trouble {
  const what = {
    health: `Its health reports ${failure.code}.`,
    suspension: 'AWS has suspended its launches because they kept failing.',
    activities: `${count(attempts?.length ?? 0, 'attempt')} to launch failed, and none has worked since.`,
  }[seenIn];
  const isCounted = desired !== undefined && inService !== undefined;
  const title = `${what}${isCounted ? ` It has ${inService} of ${desired} in service.` : ''}`;
  const gap = seenIn === 'activities' && attempts && attempts.length > 1 && Math.max(usualGap(attempts), MINUTE);
  const rhythm = gap ? { lastAt: last(attempts).at, gap, occurrences: attempts, isFromTrail: false } : undefined;
  return { rule: 'cannot-launch', resource, title, rhythm };
}

/** The troubles of these resources within the window. Mutes and rules that are turned off make no difference. */
export function findTroubles(resources: readonly Resource[], context: Context): Trouble[] {
  const keys = new Set(resources.map(resourceKey));
  const isWanted = ({ resource }: { resource: Resource }) => keys.has(resourceKey(resource));
  const loops = loopsEverSeen(context, isWanted);
  const isFlapping = ({ lastAt }: SeenLoop) =>
    loops.some((other) => other.rule === 'version-flapping' && other.lastAt === lastAt);
  return [
    ...loops
      .filter((loop) => loop.rule !== 'version-churn' || !isFlapping(loop))
      .map((loop) => loopTrouble(loop, context)),
    ...failedLaunches(judgingAt(context.now, context)).filter(isWanted).map(launchTrouble),
  ];
}
