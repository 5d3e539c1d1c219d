import { count, list } from '../../util/text';
import type { Change, GroupChange } from '../change';
import { describeChange, type FieldChange } from '../edits';

/** "This apply", "This deploy" or "This change". */
export const thisRun = ({ traits }: Change): string => `This ${traits.run}`;

export function itsNodes({ nodes }: GroupChange): string {
  if (nodes === 0) return 'its nodes (none at present)';
  return nodes === undefined ? 'its nodes' : `its ${count(nodes, 'node')}`;
}

export const listChanges = (changes: readonly FieldChange[]): string => list(changes.map(describeChange));

/** The fields alone, and the same with their values. */
export const changeEvidence = (changes: readonly FieldChange[]) => ({
  fields: changes.map(({ field }) => field),
  changes: changes.map(({ field, before, after }) => ({ field, before, after })),
});
