/** A clean-up deletes the versions that showed a loop, and stops nothing. CloudTrail still has the calls that wrote them. */

import { isFast, recent, usualGap } from '../../core/history/loops';
import { versionHistory } from '../../core/history/template-history';
import type { Template } from '../../core/model/inventory';
import { templateResource } from '../../core/model/resources';
import type { Trouble } from '../../core/queries/troubles';
import type { Context } from '../../core/usage/context';
import { isSome, last } from '../../core/util/collections';
import { cadence } from '../../core/util/text';
import { DAY } from '../../core/util/time';

/** Fewer may be somebody's trial and error. */
const FEWEST_DELETED = 10;

export function prunedTrouble(template: Template, context: Context): Trouble | undefined {
  const history = versionHistory(template, context);
  const calls = recent(context.succeeded(template.id, 'CreateLaunchTemplateVersion'), context);
  const deleted = calls.filter(({ version }) => version && !history.numbered(Number(version)));
  if (template.read.extent !== 'whole' || !isSome(deleted) || deleted.length < FEWEST_DELETED) return undefined;
  const gap = usualGap(deleted);
  if (!isFast(DAY / gap, context)) return undefined;

  // A stored version that came later is the loop's too, unless it is seen to be an edit, such as the repair.
  const edits = new Set(history.edits.map(({ version }) => version));
  const later = template.versions.filter((version) => version.at > last(deleted).at && !edits.has(version));
  return {
    rule: 'version-loop',
    resource: templateResource(template),
    title: `Versions were written, ${cadence(DAY / gap)}, and have been deleted since.`,
    rhythm: { lastAt: (later.at(-1) ?? last(deleted)).at, gap, occurrences: deleted, isFromTrail: false },
  };
}
