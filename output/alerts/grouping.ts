import { uniq } from 'es-toolkit';
import { FIX_STEPS, type Finding, type FixStep, resourceKey, worstFirst } from '../../core/model/finding';
import { groupBy, type Some } from '../../core/util/collections';

/** Findings by resource: the worst resource first, and within it the worst finding first. */
export const byResource = <T extends Finding>(findings: readonly T[]): Some<T>[] => [
  ...groupBy(findings.toSorted(worstFirst), ({ account, region, resource }) =>
    [account, region, resourceKey(resource)].join('/'),
  ).values(),
];

const splitSentences = (text: string): string[] => text.split(/(?<=\.)\s+(?=[A-Z`])/);

/** The fixes of several findings as one text, with each sentence that they share said once. */
export const jointFix = (findings: readonly Finding[]): string =>
  uniq(findings.flatMap(({ fix }) => splitSentences(fix))).join(' ');

/** Steps of one kind, with nothing said twice. Texts run together, but each keeps its own commands right after it. */
function withoutRepeats(steps: FixStep[]): FixStep[] {
  const said = new Set<string>();
  const isNew = (words: string) => !said.has(words) && said.add(words);
  const kept: FixStep[] = [];
  for (const { step, text, commands: all = [] } of steps) {
    const commands = all.filter(isNew);
    const sentences = splitSentences(text);
    // The last sentence leads to the commands, so it stays or goes with them.
    const leadIn = all.length > 0 ? sentences.splice(-1) : [];
    const fresh = [...sentences.filter(isNew), ...(commands.length > 0 ? leadIn : [])];
    if (fresh.length === 0) continue;
    const open = kept.at(-1)?.commands?.length === 0 ? kept.pop() : undefined;
    kept.push({ step, text: [...(open ? [open.text] : []), ...fresh].join(' '), commands });
  }
  return kept;
}

/** The steps of several findings on one resource, in order. A fix without steps is the repair. */
export function jointSteps(findings: readonly Pick<Finding, 'fix' | 'steps'>[]): FixStep[] {
  const all = findings.flatMap(({ fix, steps }): FixStep[] => steps ?? (fix ? [{ step: 'repair', text: fix }] : []));
  return FIX_STEPS.flatMap((step) => withoutRepeats(all.filter((other) => other.step === step)));
}
