/** What an edit of a NodePool's requirements does. A node drifts when its labels no longer meet them. */
import { type Rule, rollsPossibly } from '../../../core/changes/edits';
import { scalarText } from '../../../core/changes/model';
import { hasPlaceholder } from '../../../core/changes/placeholders';
import { asText, at } from '../values';

interface Requirement {
  operator: unknown;
  values: string[];
}

/** The requirements on one key as a text, such as `In c, m; NotIn t`. A label's value holds neither spaces nor commas. */
export const describeRequirements = (requirements: unknown[]): string =>
  requirements
    .map((one) => `${scalarText(at(one, 'operator'))} ${[at(one, 'values')].flat().map(scalarText).join(', ')}`.trim())
    .join('; ');

function read(described: unknown): Requirement[] {
  return (asText(described)?.split('; ') ?? []).map((one) => {
    const [operator, ...values] = one.split(/,? /);
    return { operator, values };
  });
}

/** The lowest and the highest whole number that a comparison lets through. */
function rangeOf({ operator, values: [value] }: Requirement): [number, number] | undefined {
  const bound = Number(value);
  if (operator === 'Gt' || operator === 'Gte') return [operator === 'Gt' ? bound + 1 : bound, Number.POSITIVE_INFINITY];
  if (operator === 'Lt' || operator === 'Lte') return [Number.NEGATIVE_INFINITY, operator === 'Lt' ? bound - 1 : bound];
  return undefined;
}

function admits(requirement: Requirement, value: string): boolean {
  const { operator, values } = requirement;
  const range = rangeOf(requirement);
  if (range) return Number(value) >= range[0] && Number(value) <= range[1];
  return (
    operator === 'Exists' ||
    (operator === 'In' && values.includes(value)) ||
    (operator === 'NotIn' && !values.includes(value))
  );
}

/** Whether every node that met the old requirement meets the new one, which is on the same key. */
function implies(old: Requirement, fresh: Requirement): boolean {
  if (old.operator === 'In') return old.values.every((value) => admits(fresh, value));
  const [was, is] = [rangeOf(old), rangeOf(fresh)];
  if (was) return fresh.operator === 'Exists' || (!!is && is[0] <= was[0] && is[1] >= was[1]);
  return old.operator === fresh.operator && fresh.values.every((value) => old.values.includes(value));
}

/** For the requirements on one key. */
export const REQUIREMENTS: Rule = (before, after) => {
  if (hasPlaceholder([before, after])) return 'rolls';
  const [old, fresh] = [read(before), read(after)];
  if (fresh.every((one) => old.some((other) => implies(other, one)))) return 'carried';
  const excludesAll = old.some(
    ({ operator, values }) => operator === 'In' && !values.some((value) => fresh.every((one) => admits(one, value))),
  );
  return excludesAll ? 'rolls' : rollsPossibly('Only the nodes that no longer meet the requirements are replaced.');
};
