/** Some templates hold a version for each group. Such neighbours are not successive edits, and are not judged as edits. */

import { memoize } from 'es-toolkit';
import { resourceKey } from '../model/finding';
import type { Template } from '../model/inventory';
import type { Version } from '../model/version';
import type { Context } from '../usage/context';
import { groupBy } from '../util/collections';
import { risesFast } from './pruning';
import { History, type Step } from './versions';

/** No cluster has left this many equal versions behind by adding and removing node groups. */
const SPARES_THAT_LOOP = 24;

export const isRancherTemplate = ({ name, tags }: Template): boolean =>
  name.startsWith('rancher-managed-lt-') || 'rancher-managed-template' in tags;

/** The steps that made long runs of equal versions which nothing uses. */
function spareRuns(steps: Step[], isUsed: (version: Version) => boolean): Step[] {
  const runs: Step[][] = [];
  for (const step of steps.filter(({ version }) => !isUsed(version))) {
    const run = runs.at(-1);
    if (run?.at(-1)?.version === step.before && step.verdict !== 'changed') run.push(step);
    else runs.push([step]);
  }
  return runs.filter((run) => run.length >= SPARES_THAT_LOOP).flat();
}

function buildHistory(template: Template, context: Context): History {
  const uses = context.usesOf(template);
  const forEks = uses.some(({ resource }) => resource.type === 'nodegroup');
  const byNumber = groupBy(uses, ({ reference }) => context.numberOf(template, reference.version));
  const users = ({ number }: Version) => (byNumber.get(number) ?? []).map(({ resource }) => resourceKey(resource));
  const isUsed = ({ number }: Version) => byNumber.has(number);
  const isSideBySide = ({ before, version }: Step) =>
    isUsed(before) && isUsed(version) && new Set([...users(before), ...users(version)]).size > 1;

  return new History(template.versions, forEks, (steps) =>
    isRancherTemplate(template) && !risesFast(template, context)
      ? spareRuns(steps, isUsed)
      : steps.filter((step) => !isSideBySide(step)),
  );
}

const historyBuilder = (context: Context) => memoize((template: Template) => buildHistory(template, context));

/** A template's versions, each classified against the one before it. It is worked out once for each context. */
export const versionHistory = (template: Template, context: Context): History =>
  context.shared(historyBuilder)(template);
