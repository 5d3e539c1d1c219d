/** How many nodes the edits replace, remove and leave behind, and the limit that a team may set on that. */
import { sumBy, uniq } from 'es-toolkit';
import { groupBy } from '../util/collections';
import { count, formatNumber } from '../util/text';
import { type GroupChange, isGroup, type Outcome, type Remark } from './change';

interface Total {
  /** The sum over the groups whose size is known. */
  nodes: number;
  /** `file` is the plan or manifest, and is given for a name that several groups have. */
  groups: { name: string; nodes?: number; file?: string }[];
}

export type Totals = Record<Outcome, Total>;

const groupsIn = (remarks: readonly Remark[]): GroupChange[] =>
  uniq(remarks.map(({ subject }) => subject)).filter(isGroup);

export function addUp(remarks: readonly Remark[], groups: readonly GroupChange[]): Totals {
  const byName = groupBy(groups, ({ resource }) => resource.name);
  const fileOf = (group: GroupChange) =>
    byName.get(group.resource.name)?.[1] && { file: group.plan ?? group.locate([]).file };
  function total(wanted: Outcome): Total {
    const affected = groupsIn(remarks.filter(({ outcome }) => outcome === wanted));
    return {
      nodes: sumBy(affected, ({ nodes }) => nodes ?? 0),
      groups: affected.map((group) => ({ name: group.resource.name, nodes: group.nodes, ...fileOf(group) })),
    };
  }
  return {
    replaced: total('replaced'),
    replacedLater: total('replacedLater'),
    mayBeReplaced: total('mayBeReplaced'),
    removed: total('removed'),
    leftBehind: total('leftBehind'),
  };
}

const isCounted = ({ rule, isFromLookup }: Remark): boolean =>
  (rule === 'planned-roll' || rule === 'needless-roll') && !isFromLookup;

/** Makes every roll high when the rolls together replace more than `limit` nodes, or an unknown number. */
export function applyNodeLimit(remarks: Remark[], limit: number | undefined): Remark[] {
  if (limit === undefined) return remarks;
  const sizes = groupsIn(remarks.filter(isCounted)).map(({ maxNodes, nodes }) => maxNodes ?? nodes);
  const known = sumBy(sizes, (size) => size ?? 0);
  if (known <= limit && !sizes.includes(undefined)) return remarks;
  const amount = known > limit ? `up to ${count(known, 'node')}` : 'an unknown number of nodes';
  const excess = `In all, this change replaces ${amount}, and --max-nodes allows ${formatNumber(limit)}.`;
  const approval = 'Get the approval that your team requires for a roll of this size, or split the edit.';
  return remarks.map((remark) =>
    isCounted(remark)
      ? { ...remark, severity: 'high', title: `${remark.title} ${excess}`, fix: `${remark.fix} ${approval}` }
      : remark,
  );
}
