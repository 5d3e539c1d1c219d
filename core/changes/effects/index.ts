/** The rules of `ltaudit check`. They see only changes, so one judgement serves every format. */

import { type Change, isGroup, type Remark } from '../change';
import type { Compare } from '../comparison';
import { aliases } from './aliases';
import { removals } from './removals';
import { rolls } from './rolls';
import { newRisks } from './security';
import { staleNodes } from './stale';
import { noopVersion, repeatedVersions } from './versions';
import { refusedByEks, refusedEdits } from './will-fail';

/** What is wrong with the resource as it is now written. A base may have had the same. */
export function judgeResource(change: Change): Remark[] {
  const found = isGroup(change) ? [...aliases(change), ...refusedByEks(change)] : repeatedVersions(change);
  // What EKS refuses in a group's template names that template as its subject.
  return [...found, ...change.pitfalls].map((pitfall) => ({ subject: change, ...pitfall }));
}

/** What the step from the old side to the new one does. */
export function judgeEdit(change: Change, compare: Compare): Remark[] {
  const refused = refusedEdits(change);
  if (!isGroup(change)) return [...refused, ...noopVersion(change, compare), ...newRisks(change)];
  // An update that is refused replaces and removes no nodes.
  if (refused.some(({ severity }) => severity === 'high')) return refused;
  return [...refused, ...rolls(change, compare), ...removals(change), ...staleNodes(change, compare)];
}
