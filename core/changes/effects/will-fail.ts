/** `will-fail`: settings that EKS refuses together, and edits that the tool cannot make. */
import { list, sentences } from '../../util/text';
import { type Change, type GroupChange, isGroup, type LaunchSettings, type Link, type Remark } from '../change';
import { describeChange, type Edit } from '../edits';
import { dotted } from '../model';
import { moveNext, movesNow, settingsAfter, settingsBefore } from '../moves';
import { eksRefusals } from './eks-refusals';
import { changeEvidence, listChanges, thisRun } from './wording';

/** Where the files give the template no version numbers, the group is taken to get what they declare. */
function launchedFrom(link: Link): LaunchSettings | undefined {
  const next = moveNext(link);
  if (next && !next.doubt) return next.to;
  const template = link.after?.template;
  return settingsAfter(link) ?? (template?.latest === undefined ? template?.after : undefined);
}

/** A plan's group is not blamed for a combination that it had before. */
export function refusedByEks(group: GroupChange): Remark[] {
  if (!group.eksSettings) return [];
  const { before, after } = group.eksSettings;
  const [link] = group.links;
  const refused = eksRefusals(after, !!link?.after, link && launchedFrom(link)?.setting);
  const old =
    before && refused.length > 0 ? eksRefusals(before, !!link?.before, link && settingsBefore(link)?.setting) : [];
  return refused
    .filter(({ kind }) => !old.some((one) => one.kind === kind))
    .map(({ on, field, title, fix }) => ({
      subject: (on === 'template' && link?.after?.template) || group,
      rule: 'will-fail',
      severity: 'high',
      path: field.path,
      title,
      fix,
      evidence: { field: dotted(field.path), ...(on === 'template' && { usedBy: group.resource.name }) },
    }));
}

const isCertain = ({ doubt, isOneSided, isUnconfirmed }: Edit): boolean => !doubt && !isOneSided && !isUnconfirmed;

function refusedEdit(change: Change, edit: Edit): Remark {
  const noun = isGroup(change) ? 'group' : 'template';
  return {
    subject: change,
    rule: 'will-fail',
    severity: isCertain(edit) ? 'high' : 'low',
    path: edit.path,
    title: sentences(
      `The edit of ${describeChange(edit)} ${isCertain(edit) ? 'will' : 'may'} be refused.`,
      edit.reason ?? `That field cannot change once the ${noun} exists.`,
      edit.isOneSided &&
        'The field is set only before or only after the change, so this is harmless if that value is the default.',
    ),
    evidence: changeEvidence([edit]),
    fix: edit.fix ?? `Undo that edit. To make it, declare a second ${noun} under a new name, and then remove this one.`,
  };
}

/** A replacement is created while the old resource still has the name. */
function* nameIsTaken(change: Change): Generator<Remark> {
  const { action, fixedName, deletesFirst, renamedFrom, edits } = change;
  if (!fixedName || deletesFirst) return;
  const rollsByReplacing = isGroup(change) && change.rollout?.replacesGroup;
  const causes = edits.filter(({ effect }) => effect === 'replaces' || (rollsByReplacing && effect === 'rolls'));
  const moves = rollsByReplacing ? movesNow(change) : [];
  if (action !== 'replace' && causes.length + moves.length === 0) return;
  const isSure = !!renamedFrom || causes.some(isCertain) || moves.some(({ doubt }) => !doubt);
  const why = [causes.length > 0 && listChanges(causes), moves.length > 0 && 'a new version of its template'];
  const reasons = why.filter((text) => typeof text === 'string');
  const name = dotted(fixedName.slice(-1));
  yield {
    subject: change,
    rule: 'will-fail',
    severity: isSure ? 'high' : 'low',
    path: fixedName,
    title: `${thisRun(change)} ${isSure ? 'replaces' : 'may replace'} the ${change.kind}${reasons.length > 0 ? ` because of ${list(reasons)}` : ''}. The new one is created first, with the same ${name}, and that fails because the old one still has the name.`,
    evidence: changeEvidence(causes),
    fix: `Give it a new name in the same edit, or remove \`${name}\` so that one is generated.`,
  };
}

export const refusedEdits = (change: Change): Remark[] => [
  ...(change.action === 'replace' ? [] : change.edits)
    .filter(({ effect, doubt }) => effect === 'refused' && doubt !== 'lookup')
    .map((edit) => refusedEdit(change, edit)),
  ...nameIsTaken(change),
];
