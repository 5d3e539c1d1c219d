/** `needless-roll` and `planned-roll`: which groups get new nodes, and for what. */
import { uniq } from 'es-toolkit';
import { toolFix } from '../../advice/by-tool';
import { hasParameterImage } from '../../launch/move';
import { count, list, sentences } from '../../util/text';
import type { Remark, Wording } from '../model';
import { plannedRoll } from '../rule-texts';
import { type Compare, type Comparison, explainSameMachine, isWithin } from './comparison';
import { type Move, moveNext, moveNow } from './moves';
import { isNew, isNodegroup, type PlannedGroup, type PlannedTemplate, type Settings } from './plan';

const PIN = "pin the group's `version` to its present number until a real change";

interface Compared extends Move {
  to: Settings;
  template: PlannedTemplate;
  comparison: Comparison;
}

interface Roll {
  group: PlannedGroup;
  when: 'This apply' | 'The next apply';
  moves: Move[];
  /** The moves of which the plan holds both ends. */
  compared: Compared[];
  /** The group's own edits. */
  edits: string[];
}

export function describeNodes({ nodes }: PlannedGroup): string {
  if (nodes === 0) return 'its nodes (none at present)';
  return nodes === undefined ? 'its nodes' : `its ${count(nodes, 'node')}`;
}

const isSure = ({ group, when, moves }: Roll): boolean =>
  (when === 'This apply' && group.rollsSurely) || moves.some(({ doubt }) => !doubt);

const opening = (roll: Roll): string =>
  `${roll.when} ${isSure(roll) ? 'replaces' : 'may replace'} ${describeNodes(roll.group)}`;

const fieldsOf = (compared: Compared[], edits: string[] = []): string[] =>
  uniq([...edits, ...compared.flatMap(({ comparison }) => comparison.fields)]);

const namesImage = ({ content }: Settings): boolean =>
  content.launch.data.ImageId !== undefined || isWithin('ImageId', content.unknown);

function remarkOn({ group, when, moves, compared, edits }: Roll, wording: Wording): Remark {
  const mayGetNewImage = isNodegroup(group) && compared.some(({ to }) => !namesImage(to));
  return {
    subject: group,
    path: moves[0]?.reference.path ?? edits.slice(0, 1),
    evidence: {
      nodes: group.nodes,
      when: when === 'This apply' ? 'now' : 'next-apply',
      template: moves[0]?.reference.after?.template?.resource.name,
      fields: fieldsOf(compared, edits),
    },
    outlook: mayGetNewImage ? 'The template names no image, so EKS may bring a newer one.' : undefined,
    ...wording,
  };
}

const leavesTemplate = ({ template, reference }: Compared): boolean =>
  isNew(template) || template !== reference.before?.template;

function needlessFix(move: Compared): string {
  const { template, comparison } = move;
  if (leavesTemplate(move))
    return template.action === 'replace'
      ? 'Keep the present template: undo what replaces it, such as a new `name`.'
      : 'Keep the present template until a real change. If only its address changed, add a `moved` block.';
  if (template.writes === 'no') return `Find out what wrote that version, and ${PIN}.`;
  const isSpelledDefault = comparison.fields.some((field) => field.endsWith('http_protocol_ipv6'));
  return isSpelledDefault
    ? sentences(toolFix('terraform', 'added-default'), toolFix('terraform', 'needless-roll'))
    : `Take that edit out of the template, or ${PIN}.`;
}

function needless(roll: Roll, first: Compared): Wording {
  const start = `${opening(roll)} for ${leavesTemplate(first) ? 'another template' : 'a version'} that`;
  if (roll.compared.some(({ comparison }) => comparison.kind === 'tags')) {
    const title = `${start} differs only in tags: ${list(fieldsOf(roll.compared))}.`;
    return { rule: 'needless-roll', severity: 'low', title, fix: sentences(toolFix('terraform', 'tag-roll')) };
  }
  const title = `${start} launches the same machine. ${explainSameMachine(first.template, first.comparison)}`;
  return { rule: 'needless-roll', severity: 'high', title, fix: needlessFix(first) };
}

/** What the plan does not show. */
function caveat(roll: Roll): string | false {
  const { moves, compared } = roll;
  if (moves.some(({ doubt }) => doubt === 'hidden')) return 'The plan hides whether the group follows the new version.';
  if (compared.length < moves.length)
    return 'The plan does not hold both versions of the template, so they were not compared.';
  if (!isSure(roll)) return 'That depends on a value that is not known yet.';
  return (
    compared.some(({ template, comparison }) => comparison.onlyUnknowns && template.impure.length === 0) &&
    'The plan does not show the new values, which may be the same.'
  );
}

function planned(roll: Roll): Wording {
  const changed = roll.compared.filter(({ comparison }) => comparison.kind !== 'nothing');
  const fields = fieldsOf(changed, roll.edits);
  const title = sentences(
    `${opening(roll)}${fields.length > 0 ? `, for ${list(fields)}` : ''}.`,
    changed.some(({ to }) => hasParameterImage(to.content)) && 'Its resolve:ssm: image is looked up anew.',
    caveat(roll),
  );
  return { rule: 'planned-roll', severity: 'info', title, fix: plannedRoll.fix };
}

function judge(group: PlannedGroup, when: Roll['when'], moves: Move[], edits: string[], compare: Compare): Remark {
  const compared = moves.flatMap(({ reference, from, to, doubt }) => {
    const template = reference.after?.template;
    return template && from && to ? { reference, to, doubt, template, comparison: compare(template, from, to) } : [];
  });
  const gainsLittle = ({ doubt, comparison: { kind } }: Compared) =>
    kind === 'tags' ? doubt !== 'hidden' : kind === 'nothing' && !doubt;
  const [first] = compared;
  const roll = { group, when, moves, compared, edits };
  const isNeedless = first && edits.length === 0 && compared.length === moves.length && compared.every(gainsLittle);
  return remarkOn(roll, isNeedless ? needless(roll, first) : planned(roll));
}

export function* rolls(group: PlannedGroup, compare: Compare): Generator<Remark> {
  const { action, references, rollingEdits, carriedEdits } = group;
  if (action === 'delete') return;
  const followsVersions = isNodegroup(group) || group.refresh !== undefined;
  if (action !== 'create' && (followsVersions || action === 'replace')) {
    const moves = references.flatMap((reference) => moveNow(reference, group) ?? []);
    if (moves.length > 0 || rollingEdits.length > 0 || action === 'replace')
      yield judge(group, 'This apply', moves, [...rollingEdits, ...carriedEdits], compare);
  }
  const later = followsVersions ? references.flatMap((reference) => moveNext(reference) ?? []) : [];
  if (later.length > 0) yield judge(group, 'The next apply', later, [], compare);
}
