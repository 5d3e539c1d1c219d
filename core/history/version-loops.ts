/** The three ways in which writes to a template go on: no-ops, changes back and forth, and changes without end. */

import type { Version } from '../launch/version';
import type { Template } from '../model/inventory';
import { lacksSome, sampleIn } from '../model/read';
import type { Context } from '../usage/context';
import { DAY, MINUTE } from '../util/time';
import { findLoop, hasStopped, isFast, type Loop, lastedLongEnough, windowMs } from './loops';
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

function stepLoop(steps: Step[], context: Context): (Loop & { steps: Step[] }) | undefined {
  const loop = findLoop(
    steps.map((step) => ({ at: step.version.at, step })),
    context,
  );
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
  const logged = findLoop(context.succeeded(template.id, 'CreateLaunchTemplateVersion'), context);
  const loop = [rise, logged].find((pace) => pace && isFast(pace.perDay, context) && lastedLongEnough(pace, context));
  const loggedSince = sampleIn(context.read('events', 'CreateLaunchTemplateVersion'))?.exactSince ?? 0;
  const isUndercounted = loop === logged && loggedSince > context.now - windowMs(context);
  return loop && { ...loop, steps: step ? [step] : [], versions: [newest], pruned: true, isUndercounted };
}

export function noopLoop(template: Template, context: Context): NoopLoop | undefined {
  const stored = stepLoop(versionHistory(template, context).noops, context);
  if (!stored) return prunedLoop(template, context);
  const versions = stored.steps.map(({ version }) => version);
  return { ...stored, versions, pruned: false, isUndercounted: lacksSome(template.read) };
}

export const flappingLoop = (template: Template, context: Context) =>
  stepLoop(versionHistory(template, context).reversals(), context);

/** The pace of real changes that have gone on for over a day, and have not stopped. */
export function paceOfChanges(template: Template, context: Context): Loop | undefined {
  if (lacksSome(template.read)) return undefined;
  const { edits, newestStep } = versionHistory(template, context);
  const writes = edits.map(({ version }, number) => ({ at: version.at, number }));
  const stored = findTrend(writes, DAY + 1, context);
  if (stored || newestStep?.verdict !== 'changed') return stored;
  const rise = unbrokenRise(template, context);
  return rise && rise.last - rise.first > DAY && !hasStopped(rise.last, DAY / rise.perDay, context) ? rise : undefined;
}
