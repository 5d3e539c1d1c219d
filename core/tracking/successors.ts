/** A finding can vanish while its trouble goes on, because another finding now reports it. That end is no all-clear. */
import { type Finding, type RuleId, resourceKey } from '../model/finding';
import { groupBy } from '../util/collections';

/** For each rule, those that it stays silent for when they fire on the same resource. */
const GIVES_WAY_TO: Partial<Record<RuleId, RuleId[]>> = {
  'version-churn': ['version-loop', 'version-flapping'],
  'size-reset': ['nodegroup-update-loop'],
  'refused-edit': ['failing-loop'],
  'nodegroup-stuck': ['failing-loop', 'cannot-launch'],
  'refresh-stuck': ['failing-loop'],
  'cannot-launch': ['dangling-reference'],
};

/** `cannot-launch` does not stay silent for a muted finding, so beside one its end is a real end. */
const givesWay = (gone: Finding, present: Finding): boolean =>
  Boolean(GIVES_WAY_TO[gone.rule]?.includes(present.rule)) && !(gone.rule === 'cannot-launch' && present.muted);

/** Where the fault is AWS's, the caller is not the cause, and only the evidence names it. */
const caller = ({ evidence, cause }: Finding) => evidence.caller ?? cause.principal;

/** Failing loops of one caller and one error merge into a finding on the region, and split again when few are left. */
const isMergedOrSplit = (gone: Finding, present: Finding): boolean =>
  (gone.resource.type === 'region') !== (present.resource.type === 'region') &&
  caller(gone) === caller(present) &&
  gone.evidence.errorCode === present.evidence.errorCode;

/** For a merged failing loop, one of those in `earlier` that it is made of. None if it has a name that they lack. */
export function mergedFrom<T extends { finding: Finding }>(merged: Finding, earlier: readonly T[]): T | undefined {
  const { names } = merged.evidence;
  if (merged.rule !== 'failing-loop' || !Array.isArray(names)) return undefined;
  const parts = earlier.filter(({ finding }) => finding.rule === merged.rule && isMergedOrSplit(finding, merged));
  return names.every((name) => parts.some(({ finding }) => finding.resource.name === name)) ? parts[0] : undefined;
}

/** Gives, for a finding that this scan did not see, the one among `present` that reports its trouble now. */
export function successorsAmong(present: readonly Finding[]): (gone: Finding) => Finding | undefined {
  const byResource = groupBy(present, ({ resource }) => resourceKey(resource));
  const failing = present.filter(({ rule }) => rule === 'failing-loop');
  return (gone) =>
    gone.rule === 'failing-loop'
      ? failing.find((other) => isMergedOrSplit(gone, other))
      : byResource.get(resourceKey(gone.resource))?.find((other) => givesWay(gone, other));
}
