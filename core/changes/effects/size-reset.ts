import { count, formatNumber } from '../../util/text';
import type { GroupChange, Remark, SizeConflict } from '../change';
import { withCertainty } from '../field';
import { dotted, keysOnly } from '../model';

function describe({ path, cause, from, to }: SizeConflict, { traits }: GroupChange): string {
  const name = keysOnly(path).at(-1);
  if (cause === 'autoscaler')
    return `It sets ${name} and has Cluster Autoscaler's tags, so each undoes the other and nodes come and go.`;
  const amount =
    from !== undefined && to !== undefined
      ? ` from ${formatNumber(from)} to ${formatNumber(to)}, which removes ${count(from - to, 'node')}`
      : '';
  return `Something else raised ${name}, and this ${traits.run} lowers it${amount}.`;
}

export function* sizeReset(group: GroupChange): Generator<Remark> {
  const conflict = group.sizeConflict;
  if (!conflict) return;
  const { path, from, to, fix, certainty, isHardToFix } = conflict;
  const title = describe(conflict, group);
  yield {
    subject: group,
    path,
    evidence: from !== undefined && to !== undefined ? { nodes: from - to, from, to } : { field: dotted(path) },
    ...withCertainty({ rule: 'size-reset', severity: isHardToFix ? 'low' : 'medium', title, fix }, certainty),
  };
}
