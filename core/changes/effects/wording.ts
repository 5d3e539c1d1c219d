import { count, list } from '../../util/text';
import type { Change, GroupChange } from '../change';
import { describeChange, type FieldChange } from '../edits';

/** "This apply", "This deploy" or "This change". */
export const thisRun = ({ traits }: Change): string => `This ${traits.run}`;

export const everyRun = ({ traits }: Change): string => `every ${traits.isController ? 'reconcile' : traits.run}`;

export function itsNodes({ nodes }: GroupChange): string {
  if (nodes === 0) return "the group's nodes (it has none now)";
  return nodes === undefined ? "the group's nodes" : `the group's ${count(nodes, 'node')}`;
}

export const listChanges = (changes: readonly FieldChange[]): string => list(changes.map(describeChange));

/** A sentence with each field and its two values. Empty when there is none. */
export const whatChanges = (changes: readonly FieldChange[]): string =>
  changes.length > 0 ? `What changes: ${listChanges(changes)}.` : '';

/** The fields alone, and the same with their values. */
export const changeEvidence = (changes: readonly FieldChange[]) => ({
  fields: changes.map(({ field }) => field),
  changes: changes.map(({ field, before, after }) => ({ field, before, after })),
});
