/** What keeps happening to a resource, or did until lately: loops, churn and failed launches, each with its rhythm. */

import { uniq } from 'es-toolkit';
import { describeFailures, type FailedLaunches, failedLaunches } from '../history/failed-launches';
import { type Dated, usualGap, windowMs } from '../history/loops';
import { deletedLoop } from '../history/version-loops';
import { type Resource, RULE_IDS, type RuleId, resourceKey } from '../model/finding';
import type { Thresholds } from '../model/settings';
import type { Source } from '../model/sources';
import { RULES } from '../rules';
import type { ObservedLoop, Rule } from '../rules/rule';
import { Context } from '../usage/context';
import { last } from '../util/collections';
import { cadence } from '../util/text';
import { DAY, MINUTE } from '../util/time';

export interface Rhythm {
  lastAt: number;
  /** The usual time between two occurrences. */
  gap: number;
  /** The writes or attempts during that time, oldest first. They show how uneven it is. */
  occurrences: readonly Dated[];
  /** The input that shows it. */
  source: Source;
  /** Only CloudTrail shows when it last happened, and CloudTrail runs late. */
  isFromTrail: boolean;
}

export interface Symptom {
  rule: RuleId;
  resource: Resource;
  title: string;
  /** Absent for a state that AWS reports, such as a node group's health: that lasts for as long as it is reported. */
  rhythm?: Rhythm;
  /** Silence does not end it. Failed launches end only when one works, or the group has all the instances it wants. */
  needsSuccess?: true;
}

type SeenLoop = ObservedLoop & { rule: RuleId };

const loopsOf = (rule: Rule, context: Context): SeenLoop[] =>
  [...rule.check(context)]
    .flatMap(({ resource, title, loop, loops }) => loops ?? (loop ? [{ resource, title, loop }] : []))
    .map((observed) => ({ ...observed, rule: rule.id }));

/**
 * The same input at another time, with no rule deferring to another. A loop that is back after a fix must count at
 * once, so the time that an alert waits for it to last is left out.
 */
function judgingAt(now: number, { inventory, settings }: Context, changes: Partial<Thresholds> = {}): Context {
  const thresholds = { ...settings.thresholds, loopMinutes: 0, ...changes };
  return new Context({ ...inventory, now }, { ...settings, thresholds, disabledRules: [...RULE_IDS] });
}

/**
 * Loops, running or stopped. The rules are first run with no silence counting as a stop, to learn when each loop last
 * happened. They are then run as of that time, since they also use silence to separate a loop from an old one's remains.
 */
function loopsEverSeen(context: Context, isWanted: (seen: SeenLoop) => boolean, rules: readonly Rule[]): SeenLoop[] {
  const unstoppable = judgingAt(context.now, context, { stoppedMinutes: windowMs(context) / MINUTE });
  return rules.flatMap((rule) => {
    const wanted = (at: Context) => loopsOf(rule, at).filter(isWanted);
    return uniq(wanted(unstoppable).map(({ loop }) => loop.last)).flatMap((lastAt) =>
      wanted(judgingAt(lastAt, context)).filter(({ loop }) => loop.last === lastAt),
    );
  });
}

function loopSymptom({ loop, ...seen }: SeenLoop, { thresholds }: Context): Symptom {
  const { source, records, first, last, estimated = false } = loop;
  const gap = DAY / loop.perDay;
  // A fix may only have changed what the loop writes, or the error that it gets. Then the loop has not stopped.
  const later = records.filter(({ at }) => at > last);
  const keepsRhythm = later.length >= thresholds.loopCount && usualGap(later) <= 2 * gap;
  const lastAt = ((keepsRhythm || source === 'events') && later.at(-1)?.at) || last;
  const occurrences = records.filter(({ at }) => at >= first && at <= lastAt);
  return { ...seen, rhythm: { lastAt, gap, occurrences, source, isFromTrail: source === 'events' || estimated } };
}

/** The loop that wrote a template's deleted versions, unless the stored ones still show a loop. */
function cleanedUpLoop(resource: Resource, loops: SeenLoop[], context: Context): SeenLoop[] {
  const template = resource.type === 'launch-template' && context.template(resource);
  const stillShows = loops.some((seen) => seen.resource.id === resource.id && seen.loop.source === 'versions');
  const loop = template && !stillShows && deletedLoop(template, context);
  if (!loop) return [];
  const title = `Versions were written, ${cadence(loop.perDay)}, and have been deleted since.`;
  return [{ rule: 'version-loop', resource, title, loop }];
}

function launchSymptom(failed: FailedLaunches): Symptom {
  const { resource, seenIn, attempts, desired, inService } = failed;
  const what = `${describeFailures(failed)}${seenIn === 'activities' ? ', and none has worked since' : ''}.`;
  const isCounted = desired !== undefined && inService !== undefined;
  const title = `${what}${isCounted ? ` It has ${inService} of ${desired} in service.` : ''}`;
  if (seenIn !== 'activities' || !attempts) return { rule: 'cannot-launch', resource, title, needsSuccess: true };
  const gap = Math.max(usualGap(attempts), MINUTE);
  const rhythm = { lastAt: last(attempts).at, gap, occurrences: attempts, source: seenIn, isFromTrail: false };
  return { rule: 'cannot-launch', resource, title, rhythm, needsSuccess: true };
}

/** The symptoms of these resources within the window. Mutes and disabled rules make no difference. */
export function findSymptoms(resources: readonly Resource[], context: Context, rules = RULES): Symptom[] {
  const keys = new Set(resources.map(resourceKey));
  const isWanted = ({ resource }: { resource: Resource }) => keys.has(resourceKey(resource));
  const loops = loopsEverSeen(context, isWanted, rules);
  const isAlsoFlapping = ({ rule, loop }: SeenLoop) =>
    rule === 'version-churn' &&
    loops.some((other) => other.rule === 'version-flapping' && other.loop.last === loop.last);
  return [
    ...[
      ...loops.filter((seen) => !isAlsoFlapping(seen)),
      ...resources.flatMap((resource) => cleanedUpLoop(resource, loops, context)),
    ].map((seen) => loopSymptom(seen, context)),
    ...failedLaunches(context).filter(isWanted).map(launchSymptom),
  ];
}
