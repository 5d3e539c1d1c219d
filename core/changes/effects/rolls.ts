/** `needless-roll` and `planned-roll`: which groups get new nodes, and why. */
import { uniq, uniqBy } from 'es-toolkit';
import { toolFix } from '../../advice/by-tool';
import { hasParameterImage } from '../../launch/move';
import { sentences } from '../../util/text';
import { type GroupChange, isNew, isNodegroup, type LaunchSettings, type Remark, type TemplateChange } from '../change';
import { type Compare, type Comparison, explainSameMachine, isWithin, mayWriteNothing } from '../comparison';
import { type Edit, type FieldChange, withValues } from '../edits';
import type { Wording } from '../model';
import { type Move, moveNext, movesNow, settingsAfter } from '../moves';
import { plannedRoll } from '../rule-texts';
import { changeEvidence, itsNodes, thisRun, whatChanges } from './wording';

const PIN = "pin the group's version to its current number until there is a real change";

interface Compared extends Move {
  to: LaunchSettings;
  template: TemplateChange;
  comparison: Comparison;
}

interface Roll {
  group: GroupChange;
  when: 'now' | 'next-apply';
  moves: Move[];
  /** The moves of which both ends are known. */
  compared: Compared[];
  /** The group's own edits that the new nodes get. */
  edits: Edit[];
}

const startsRoll = ({ effect }: Edit, { rollout }: GroupChange): boolean =>
  effect === 'replaces' || effect === 'may-roll' || (effect === 'rolls' && rollout !== undefined);

const isSurelyReplaced = ({ action, renamedFrom, edits }: GroupChange): boolean =>
  action === 'replace' && (!!renamedFrom || !edits.some(({ effect, doubt }) => effect === 'replaces' && doubt));

const isSure = ({ group, when, moves, edits }: Roll): boolean =>
  (when === 'now' && isSurelyReplaced(group)) ||
  edits.some((edit) => startsRoll(edit, group) && edit.effect !== 'may-roll' && !edit.doubt) ||
  moves.some(({ doubt }) => !doubt);

const opening = (roll: Roll, surely = isSure(roll)): string =>
  `${roll.when === 'now' ? thisRun(roll.group) : 'The next apply'} ${surely ? 'replaces' : 'may replace'} ${itsNodes(roll.group)}`;

const changesOf = (edits: Edit[], compared: Compared[]): FieldChange[] =>
  uniqBy([...edits, ...compared.flatMap(({ comparison }) => comparison.changes)], ({ field }) => field);

/** Any other edit's reason says why it would not have arrived by itself. */
const reasonsFor = ({ group, edits }: Roll) =>
  uniq(edits.filter((edit) => startsRoll(edit, group)).map(({ reason }) => reason));

const namesImage = ({ content }: LaunchSettings): boolean =>
  content.launch.data.ImageId !== undefined || isWithin('ImageId', content.unknown);

/** Such an image is looked up at each launch, so new nodes may differ although the files do not. */
const looksUpImage = ({ group, compared }: Roll): boolean =>
  [...compared.map(({ to }) => to), ...group.links.flatMap((link) => settingsAfter(link) ?? [])].some(({ content }) =>
    hasParameterImage(content),
  );

const leavesTemplate = ({ template, link }: Compared): boolean => isNew(template) || template !== link.before?.template;

function sameMachineFix(move: Compared): string {
  const { template, comparison } = move;
  if (leavesTemplate(move))
    return template.action === 'replace'
      ? 'Keep the current template: undo the edit that replaces it, such as a new name.'
      : sentences('Keep the current template until there is a real change.', template.traits.keepIdentity);
  if (template.writes === 'no') return `Find out what wrote that version, and ${PIN}.`;
  const isAddedByTool = comparison.changes.some(({ field }) => /http_?protocol_?ipv6$/i.test(field));
  const addedDefault = isAddedByTool && toolFix(template.tool, 'added-default');
  return addedDefault
    ? sentences(addedDefault, toolFix(template.tool, 'needless-roll'))
    : `Take that edit out of the template, or ${PIN}.`;
}

function onlyTags(roll: Roll): Wording {
  const { group, compared, edits } = roll;
  const title = sentences(`${opening(roll)}, although only tags differ.`, whatChanges(changesOf(edits, compared)));
  const usual = 'Take that edit out, or make it together with the next real change.';
  const fix = edits.find((edit) => edit.fix)?.fix ?? toolFix(group.tool, 'tag-roll') ?? usual;
  return { rule: 'needless-roll', severity: 'low', title, fix };
}

function sameMachine(roll: Roll): Wording & Pick<Remark, 'outcome'> {
  const { group, compared, edits } = roll;
  // The template is named as the cause only when the group has no edits of its own.
  const move = edits.length === 0 ? compared[0] : undefined;
  const mayNotHappen = !isSurelyReplaced(group) && compared.some(({ template }) => mayWriteNothing(template));
  const isAssumed = compared.some((one) => one.isAssumed);
  const happens = isSure(roll) && !mayNotHappen;
  const start = opening(roll, happens);
  const title = sentences(
    move
      ? `${start} for ${leavesTemplate(move) ? 'another template' : 'a template version'} that launches the same machine. ${explainSameMachine(move.template, move.comparison)}`
      : `${start}, although the new ones would be the same. ${whatChanges(changesOf(edits, compared))}`,
    ...reasonsFor(roll),
    mayNotHappen && 'The tool may see no difference, in which case it writes no version and nothing is replaced.',
    isAssumed && "This assumes that the group's old number was the template's latest version.",
  );
  const usual = 'Undo that edit, or make it together with the next real change.';
  const fix = move ? sameMachineFix(move) : (edits.find((edit) => edit.fix)?.fix ?? usual);
  if (happens) return { rule: 'needless-roll', severity: 'high', title, fix };
  return { rule: 'needless-roll', severity: 'low', title, fix, outcome: 'mayBeReplaced' };
}

/** What the files do not show. */
function caveat(roll: Roll): string | false {
  const { moves, compared, edits } = roll;
  const doubts = [...moves, ...edits].map(({ doubt }) => doubt);
  if (doubts.includes('hidden')) return 'The plan does not show whether the group follows the new version.';
  if (compared.length < moves.length)
    return 'The two versions of the template were not compared, because the files do not contain both. Pass --live to read them from the account.';
  const possible = [...edits, ...compared.flatMap(({ template }) => template.edits)].find((edit) => edit.isPossible);
  if (!isSure(roll) && possible?.reason) return !edits.includes(possible) && possible.reason;
  if (!isSure(roll) && doubts.includes('unknown')) return 'That depends on a value that is not known yet.';
  if (doubts.includes('lookup')) return 'That value is looked up again at every deploy, and may have changed.';
  return (
    compared.some(({ template, comparison }) => comparison.onlyUnknowns && template.impure.length === 0) &&
    'The plan does not show the new values, which may be the same.'
  );
}

function planned(roll: Roll): Wording {
  const { moves, compared, edits } = roll;
  const versions = moves.length > compared.length ? moves.flatMap(versionChange) : [];
  const changed = compared.filter(({ comparison }) => comparison.gain !== 'nothing');
  const changes = [...versions, ...changesOf(edits, changed)];
  const title = sentences(
    `${opening(roll)}.`,
    whatChanges(changes),
    ...reasonsFor(roll),
    looksUpImage(roll) && 'The image is a resolve:ssm: parameter, so new nodes get whatever it names at that time.',
    caveat(roll),
  );
  return { rule: 'planned-roll', severity: 'info', title, fix: plannedRoll.fix };
}

function versionChange({ link: { before, after } }: Move): FieldChange[] {
  const [from, to] = [before?.version, after?.version];
  if (typeof from !== 'number' || typeof to !== 'number' || from === to) return [];
  return [{ field: "the template's version", before: String(from), after: String(to) }];
}

function chooseWording(roll: Roll): Wording {
  const { moves, compared, edits } = roll;
  const gains = [
    ...edits.map(({ gain }) => gain ?? 'real'),
    ...compared.map(({ doubt, template, comparison: { gain } }) =>
      doubt === 'hidden' || (doubt && gain !== 'tags' && !mayWriteNothing(template)) ? 'real' : gain,
    ),
  ];
  if (gains.length === 0 || gains.includes('real') || compared.length < moves.length || looksUpImage(roll))
    return planned(roll);
  return gains.includes('tags') ? onlyTags(roll) : sameMachine(roll);
}

function judge(group: GroupChange, when: Roll['when'], moves: Move[], edits: Edit[], compare: Compare): Remark {
  const compared = moves.flatMap((move): Compared[] => {
    const { link, from, to } = move;
    const template = link.after?.template;
    return template && from && to ? [{ ...move, to, template, comparison: compare(template, from, to) }] : [];
  });
  const roll = { group, when, moves, compared, edits };
  const mayGetNewImage = isNodegroup(group) && compared.some(({ to }) => !namesImage(to));
  const causes = [...moves, ...edits.filter((edit) => startsRoll(edit, group))];
  const sureOutcome = when === 'now' ? 'replaced' : 'replacedLater';
  return {
    subject: group,
    path: moves[0]?.link.path ?? edits[0]?.path ?? [],
    evidence: {
      nodes: group.nodes,
      when,
      template: moves[0]?.link.after?.template?.resource.name,
      ...changeEvidence(changesOf(edits, compared)),
    },
    outlook: mayGetNewImage ? 'The template names no image, so EKS may bring a newer one.' : group.rollout?.pace,
    outcome: isSure(roll) ? sureOutcome : 'mayBeReplaced',
    isFromLookup: !isSure(roll) && causes.every(({ doubt }) => doubt === 'lookup'),
    ...chooseWording(roll),
  };
}

function renaming({ renamedFrom, resource, traits }: GroupChange): Edit[] {
  if (!renamedFrom) return [];
  const fix = sentences('Keep the old name until there is a real change.', traits.keepIdentity);
  const change = withValues("the group's name", renamedFrom, resource.name);
  return [{ ...change, path: [], effect: 'replaces', gain: 'nothing', fix }];
}

const comesWithRoll = (edit: Edit, group: GroupChange): boolean =>
  startsRoll(edit, group) || edit.effect === 'carried' || edit.effect === 'waits-for-roll';

export function* rolls(group: GroupChange, compare: Compare): Generator<Remark> {
  const { action, links, edits, rollout } = group;
  if (action === 'delete' || group.emptied) return;
  if (action !== 'create') {
    const moves = rollout || action === 'replace' ? movesNow(group) : [];
    // A new group gets every edit, also those that an existing one would refuse or never get.
    const received = action === 'replace' ? edits : edits.filter((edit) => comesWithRoll(edit, group));
    if (moves.length > 0 || action === 'replace' || edits.some((edit) => startsRoll(edit, group)))
      yield judge(group, 'now', moves, [...renaming(group), ...received], compare);
  }
  const later = rollout ? links.flatMap((link) => moveNext(link) ?? []) : [];
  if (later.length > 0) yield judge(group, 'next-apply', later, [], compare);
}
