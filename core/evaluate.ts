import { attempt, maxBy, memoize, once } from 'es-toolkit';
import { scanAgain, verifyAdvice, writeFix } from './advice/steps';
import { findOwner } from './attribution/owner';
import { loopEvidence } from './history/loops';
import type { Evaluation, Sighting } from './model/evaluation';
import {
  type Finding,
  findingId,
  type Resource,
  type RuleId,
  rank,
  resourceKey,
  type Target,
  worstFirst,
} from './model/finding';
import type { Inventory } from './model/inventory';
import { muter } from './model/mutes';
import type { Gap, Report } from './model/report';
import type { Settings } from './model/settings';
import { SOURCES } from './model/sources';
import { buildTimeline } from './queries/timeline';
import { RULES } from './rules';
import type { Observation, Rule } from './rules/rule';
import { muteNotes } from './tracking/mute-notes';
import { Context } from './usage/context';
import { byResource } from './usage/groups';
import { unreadInput } from './usage/unread';
import { errorMessage } from './util/errors';
import { clip } from './util/text';
import { HOUR, iso } from './util/time';

function reasonToSkip(rule: Rule, context: Context): string | undefined {
  if (context.settings.disabledRules.includes(rule.id)) return 'turned off in the config';
  const lacking = rule.needs.find((sources) => sources.every((source) => context.read(source).extent === 'none'));
  if (lacking) return `no ${lacking.map((source) => SOURCES[source].noun).join(' or ')} were given`;
  const read = rule.needsWhole && context.read(rule.needsWhole);
  return read?.extent === 'part' && read.why === 'filtered'
    ? 'the input may be filtered, since it has no CapturedAt'
    : undefined;
}

type RuleObservation = Observation & { rule: RuleId };

/** Its owner cannot edit such a resource, so it gets no finding. */
function isOperatedByService(resource: Resource, context: Context): boolean {
  if (resource.type === 'launch-template') return context.template(resource)?.managed ?? false;
  return context.groupOf(resource)?.operator !== undefined;
}

/** One observation for each resource: the most severe, and of those the first. */
const observe = (rule: Rule, context: Context): RuleObservation[] =>
  byResource(rule.check(context))
    .filter(([{ resource }]) => !isOperatedByService(resource, context))
    .map((seen) => ({ rule: rule.id, ...maxBy(seen, ({ severity }) => rank(severity)) }));

/** `fix` holds all the steps, and cutting it could leave part of a command. */
const longestText = (key: string): number => (key === 'fix' ? 8000 : 2000);

/** Plain JSON of a size that fits a table item and an alert, whatever the names and however many fields differ. */
const bounded = (finding: Finding): Finding =>
  JSON.parse(
    JSON.stringify(finding, (key, value) =>
      Array.isArray(value) ? value.slice(0, 50) : typeof value === 'string' ? clip(value, longestText(key)) : value,
    ),
  );

function toFinding(observation: RuleObservation, owner: string | undefined, target: Target): Finding {
  const { rule, severity, resource, title, loop, cause, outlook, since } = observation;
  const evidence = { ...(loop && loopEvidence(loop)), ...observation.evidence };
  const verify = loop ? verifyAdvice(target, resource) : scanAgain(target);
  return bounded({
    id: findingId(target, rule, resource),
    rule,
    severity,
    ...target,
    resource,
    title,
    evidence,
    cause,
    ...writeFix({ verify, ...observation.fix }),
    owner,
    outlook,
    since: since === undefined ? undefined : iso(since),
  });
}

function toSightings(observations: RuleObservation[], context: Context): Sighting[] {
  const reasonForMuting = muter(context.settings.mute, context.now);
  return byResource(observations).flatMap((seen) => {
    const [{ resource }] = seen;
    const owner = findOwner(resource, context);
    const isAboveInfo = seen.some(({ severity }) => severity !== 'info');
    const timeline = isAboveInfo ? buildTimeline(resource, seen, context) : undefined;
    return seen.map((observation): Sighting => {
      const { dependsOn, agesOutAt, parts } = observation;
      const finding = toFinding(observation, owner, context.target);
      const muteReason = reasonForMuting(finding, context.tags(resource));
      const shown: Finding = muteReason ? { ...finding, muted: true, muteReason } : finding;
      return { finding: shown, timeline, dependsOn, agesOutAt, parts };
    });
  });
}

/** CloudTrail is taken to have shown everything that is this old, even if it shows nothing newer. */
const LONGEST_WAIT_FOR_CLOUDTRAIL = 3 * HOUR;

/** A silence counts only up to the newest event that CloudTrail shows. So this runs a finding's rule as of that time. */
function delayCheck({ inventory, settings, now }: Context, rules: readonly Rule[]): Evaluation['mayBeHiddenByDelay'] {
  const { newestAt } = inventory.reads.events;
  if (newestAt === undefined) return undefined;
  const then = once(
    () => new Context({ ...inventory, now: Math.max(newestAt, now - LONGEST_WAIT_FOR_CLOUDTRAIL) }, settings),
  );
  const seenThen = memoize((id: RuleId) =>
    rules
      .filter((rule) => rule.id === id && !reasonToSkip(rule, then()))
      .flatMap((rule) => attempt(() => [...rule.check(then())])[1] ?? [])
      .filter(({ dependsOn }) => dependsOn.includes('events'))
      .map(({ resource }) => resourceKey(resource)),
  );
  return ({ rule, resource }) => seenThen(rule).includes(resourceKey(resource));
}

/** Runs the rules. It reads no clock and calls nothing, so the same inventory always gives the same findings. */
export function judge(context: Context, rules = RULES): Evaluation {
  const { inventory, target, now } = context;
  const gaps: Gap[] = [...inventory.gaps];
  const skipped: Report['skipped'] = [];
  const observations = rules.flatMap((rule) => {
    const reason = reasonToSkip(rule, context);
    if (reason) {
      skipped.push({ rule: rule.id, reason });
      return [];
    }
    try {
      return observe(rule, context);
    } catch (error) {
      const message = `Rule ${rule.id} failed: ${errorMessage(error)}`;
      gaps.push({ source: 'rule', reason: 'failed', rule: rule.id, message });
      return [];
    }
  });
  const sightings = toSightings(observations, context).sort((a, b) => worstFirst(a.finding, b.finding));
  const resources = [...inventory.templates, ...context.users.map(({ resource, tags }) => ({ ...resource, tags }))];
  const named = [...resources, ...sightings.map(({ finding }) => finding.resource)];
  const { unread, notes } = unreadInput(context);
  const aboutMutes = muteNotes(context.settings.mute, named, target, now);
  const rereads = new Map(
    observations.flatMap(({ rule, resource, rereads }) =>
      rereads ? [[findingId(target, rule, resource), rereads]] : [],
    ),
  );
  return {
    target,
    now,
    sightings,
    rereads,
    mayBeHiddenByDelay: delayCheck(context, rules),
    unread,
    gaps: gaps.map((gap) => ({ ...target, ...gap })),
    skipped,
    notes: [...inventory.notes, ...notes, ...aboutMutes],
    muteNotes: aboutMutes,
  };
}

export const evaluate = (inventory: Inventory, settings: Settings, rules = RULES): Evaluation =>
  judge(new Context(inventory, settings), rules);
