/** `planned-removal` and `planned-outage`: nodes that go away, for good or before their replacements exist. */
import type { GroupChange, Remark } from '../change';
import { plannedRemoval } from '../rule-texts';
import { itsNodes, thisRun } from './wording';

function outage(group: GroupChange): Pick<Remark, 'title' | 'fix' | 'outcome'> | undefined {
  const { swappedFor, deletesFirst, nodes } = group;
  if (nodes === 0) return undefined;
  const start = `${thisRun(group)} deletes ${itsNodes(group)}`;
  if (swappedFor)
    return {
      title: `${start} without waiting for ${swappedFor}, which takes the group's place.`,
      fix: `Add a \`moved\` block from this address to ${swappedFor}, so that the group is kept. Or create the new group in one apply, and delete this one in the next.`,
      outcome: 'replaced',
    };
  if (!deletesFirst) return undefined;
  return {
    title: `${start} before it creates the new group.`,
    fix: 'Add `lifecycle { create_before_destroy = true }` to the group, and give it a name prefix instead of a fixed name.',
  };
}

export function* removals(group: GroupChange): Generator<Remark> {
  const { action, emptied, nodes } = group;
  const shared = { subject: group, path: emptied ?? [], evidence: { nodes } };
  const interruption = outage(group);
  if (interruption) {
    yield { ...shared, rule: 'planned-outage', severity: 'medium', ...interruption };
  } else if (emptied || (action === 'delete' && !group.swappedFor)) {
    const title = `${thisRun(group)} ${emptied ? 'sets the size to zero, which removes' : 'deletes the group, which removes'} ${itsNodes(group)}.`;
    yield { ...shared, rule: 'planned-removal', severity: 'info', title, fix: plannedRemoval.fix, outcome: 'removed' };
  }
}
