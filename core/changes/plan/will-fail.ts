import { eksRefusals, type Lookup, refusalRemark } from '../eks-refusals';
import { Field } from '../field';
import type { Remark } from '../model';
import { moveNext, settingsAfter, settingsBefore } from './moves';
import { isNodegroup, type PlannedGroup, type Settings } from './plan';

const lookupIn =
  (attributes: unknown): Lookup =>
  (name) =>
    new Field(attributes).get(name);

const refusals = (group: unknown, settings: Settings | undefined) =>
  eksRefusals(lookupIn(group), settings && lookupIn(settings.attributes));

/** The combinations that EKS refuses, and that the group did not have before. */
export function willFail(group: PlannedGroup): Remark[] {
  const [reference] = group.references;
  if (!isNodegroup(group) || !reference?.after) return [];
  const { before, after } = group.configured;
  const next = moveNext(reference);
  const refused = refusals(after, next && !next.doubt ? next.to : settingsAfter(reference));
  const old = refused.length > 0 && reference.before ? refusals(before, settingsBefore(reference)) : [];
  return refused
    .filter(({ kind }) => !old.some((one) => one.kind === kind))
    .map((refusal) => refusalRemark(refusal, group, reference.after?.template));
}
