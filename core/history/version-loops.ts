/** The loops of a template: no-ops, changes back and forth, and changes that never end. */

import type { Template } from '../model/inventory';
import { lacksSome } from '../model/read';
import type { Version } from '../model/version';
import type { Context } from '../usage/context';
import { isSome, last } from '../util/collections';
import { DAY, MINUTE } from '../util/time';
import {
  findLoop,
  hasStopped,
  isFast,
  type Loop,
  lastedLongEnough,
  type Pace,
  recent,
  usualGap,
  windowStart,
} from './loops';
import { risesFast, unbrokenRise } from './pruning';
import { isRancherTemplate, versionHistory } from './template-history';
import { findTrend } from './trend';
import type { Step } from './versions';

export interface NoopLoop extends Loop {
  /** Its stored no-ops, and the versions that show who writes. Under pruning there may be no such no-op. */
  steps: Step[];
  versions: Version[];
  pruned: boolean;
  /** Some writes were not read, so there were at least this many. */
  isUndercounted: boolean;
}

const loopOfVersions = (pace: Pace, { versions }: Template): Loop => ({
  ...pace,
  source: 'versions',
  records: versions,
});

function stepLoop(steps: Step[], template: Template, context: Context): (Loop & { steps: Step[] }) | undefined {
  const writes = steps.map((step) => ({ at: step.version.at, step }));
  const loop = findLoop('versions', writes, context, template.versions);
  return loop && { ...loop, steps: loop.items.map(({ step }) => step) };
}

/** A controller that deletes as it writes leaves too few no-ops to time. */
function prunedLoop(template: Template, context: Context): NoopLoop | undefined {
  const newest = template.versions.at(-1);
  const step = versionHistory(template, context).newestStep;
  // Rancher deletes the version of each failed attempt, which leaves the newest no neighbour to be compared with.
  const showsLoop = step ? step.verdict !== 'changed' : isRancherTemplate(template) && risesFast(template, context);
  const rise = showsLoop ? unbrokenRise(template, context) : undefined;
  if (!newest || !rise || context.now - rise.last >= context.thresholds.stoppedMinutes * MINUTE) return undefined;

  // On an old template the numbers understate a young loop, which CloudTrail still shows.
  const logged = findLoop('events', context.succeeded(template.id, 'CreateLaunchTemplateVersion'), context);
  const loop = [rise, logged].find((pace) => pace && isFast(pace.perDay, context) && lastedLongEnough(pace, context));
  const isUndercounted =
    loop === logged && context.eventsReadSince('CreateLaunchTemplateVersion') > windowStart(context);
  const steps = step ? [step] : [];
  return loop && { ...loopOfVersions(loop, template), steps, versions: [newest], pruned: true, isUndercounted };
}

export function noopLoop(template: Template, context: Context): NoopLoop | undefined {
  const stored = stepLoop(versionHistory(template, context).noops, template, context);
  if (!stored) return prunedLoop(template, context);
  const versions = stored.steps.map(({ version }) => version);
  return { ...stored, versions, pruned: false, isUndercounted: lacksSome(template.read) };
}

export const flappingLoop = (template: Template, context: Context) =>
  stepLoop(versionHistory(template, context).reversals(), template, context);

/** The pace of real changes that have lasted over a day and have not stopped. */
function paceOfChanges(template: Template, context: Context): Pace | undefined {
  if (lacksSome(template.read)) return undefined;
  const { edits, newestStep } = versionHistory(template, context);
  const writes = edits.map(({ version }, number) => ({ at: version.at, number }));
  const stored = findTrend(writes, DAY + 1, context);
  if (stored || newestStep?.verdict !== 'changed') return stored;
  const rise = unbrokenRise(template, context);
  return rise && rise.last - rise.first > DAY && !hasStopped(rise.last, DAY / rise.perDay, context) ? rise : undefined;
}

/** Real changes that come far more often than people edit. */
export function churnLoop(template: Template, context: Context): Loop | undefined {
  const pace = paceOfChanges(template, context);
  return pace && isFast(pace.perDay, context) ? loopOfVersions(pace, template) : undefined;
}

/** Fewer may be somebody's trial and error. */
const FEWEST_DELETED = 10;

/** A clean-up deletes the versions that showed a loop, but does not stop it. CloudTrail still has the calls that wrote them. */
export function deletedLoop(template: Template, context: Context): Loop | undefined {
  const history = versionHistory(template, context);
  const calls = recent(context.succeeded(template.id, 'CreateLaunchTemplateVersion'), context);
  const deleted = calls.filter(({ version }) => version && !history.numbered(Number(version)));
  if (template.read.extent !== 'whole' || !isSome(deleted) || deleted.length < FEWEST_DELETED) return undefined;
  const perDay = DAY / usualGap(deleted);
  if (!isFast(perDay, context)) return undefined;

  // A stored version that came later is part of the loop too, unless it is a real edit, such as the fix.
  const edits = new Set(history.edits.map(({ version }) => version));
  const later = template.versions.filter((version) => version.at > last(deleted).at && !edits.has(version));
  const lastAt = (later.at(-1) ?? last(deleted)).at;
  return { count: deleted.length, first: deleted[0].at, last: lastAt, perDay, source: 'versions', records: deleted };
}
