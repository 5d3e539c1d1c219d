import { count, formatNumber } from '../../util/text';
import { keysOnly, type Remark } from '../model';
import { isNodegroup, type PlannedGroup } from './plan';

export function* sizeReset(group: PlannedGroup): Generator<Remark> {
  if (!group.sizeReset) return;
  const { path, from, to } = group.sizeReset;
  const isCounted = from !== undefined && to !== undefined;
  const effect = isCounted
    ? ` from ${formatNumber(from)} to ${formatNumber(to)}, which removes ${count(from - to, 'node')}`
    : '';
  const ignored = isNodegroup(group) ? 'scaling_config[0].desired_size' : 'desired_capacity';
  yield {
    subject: group,
    rule: 'size-reset',
    severity: 'medium',
    path,
    title: `Something else raised ${keysOnly(path).at(-1)}, and this apply lowers it${effect}.`,
    evidence: isCounted ? { nodes: from - to, from, to } : {},
    fix: `Add \`lifecycle { ignore_changes = [${ignored}] }\` to the group.`,
  };
}
