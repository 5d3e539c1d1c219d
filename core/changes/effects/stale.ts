/** `stale-version`: a real change that never reaches a group's running nodes. */
import { uniq } from 'es-toolkit';
import { toolFix } from '../../advice/by-tool';
import { sentences } from '../../util/text';
import type { GroupChange, Link, Obstacle, Remark } from '../change';
import { type Compare, compareEdit } from '../comparison';
import type { Edit, FieldChange } from '../edits';
import type { Path } from '../model';
import { getsNewVersion, moveNext, moveNow, namesDefault } from '../moves';
import { changeEvidence, itsNodes, listChanges } from './wording';

const noRollout = ({ tool, heldBack }: GroupChange): Obstacle =>
  heldBack ?? {
    why: 'Nothing replaces running nodes, so only later launches get it.',
    fix: toolFix(tool, 'instances-never-replaced') ?? 'Replace the running nodes yourself.',
  };

function leftBehind(group: GroupChange, path: Path, changes: FieldChange[], { why, fix }: Obstacle): Remark {
  return {
    subject: group,
    rule: 'stale-version',
    severity: 'low',
    path,
    title: sentences(`The change of ${listChanges(changes)} never reaches ${itsNodes(group)}.`, why),
    evidence: { nodes: group.nodes, ...changeEvidence(changes) },
    fix,
    outcome: 'leftBehind',
  };
}

/** What keeps the version that the edit writes from the running nodes, if anything does. */
function obstacle(group: GroupChange, link: Link): Obstacle | undefined {
  const { template, version } = link.after ?? {};
  if (!template) return undefined;
  const { name } = template.resource;
  const followLatest = group.traits.followLatest(name);
  if (getsNewVersion(link) || moveNext(link)) {
    if (group.action === 'replace') return undefined;
    if (!group.rollout) return noRollout(group);
    if (link.changes || moveNext(link)) return undefined;
    return {
      why: 'The group names no version number, so the group itself does not change and nothing starts a replacement.',
      fix: followLatest,
    };
  }
  if (link.follows === 'default' || namesDefault(version)) {
    const fix = toolFix(template.tool, 'default-never-moves') ?? followLatest;
    const why = `The group follows the default version of ${name}, and this does not change the default.`;
    if (template.defaultAfter !== 'newest' && !moveNow(link, group)) return { why, fix };
  }
  if (typeof version !== 'number' || link.changes) return undefined;
  return {
    why: `The group is pinned to version ${version} of ${name}.`,
    fix: `${followLatest} Leave it if the pin is deliberate.`,
  };
}

function* templateEdit(group: GroupChange, link: Link, compare: Compare): Generator<Remark> {
  const template = link.after?.template;
  const move = group.rollout || group.action === 'replace' ? undefined : moveNow(link, group);
  const moved = template && move?.from && move.to && !move.doubt ? compare(template, move.from, move.to) : undefined;
  const comparison = moved ?? (template?.writes === 'yes' ? compareEdit(template, compare) : undefined);
  if (comparison?.verdict !== 'changed' || comparison.gain !== 'real') return;
  const found = moved ? noRollout(group) : obstacle(group, link);
  if (found) yield leftBehind(group, link.path, comparison.changes, found);
}

const realEdits = (edits: Edit[], wanted: Edit['effect']): Edit[] =>
  edits.filter(({ effect, gain, doubt }) => effect === wanted && !gain && doubt !== 'lookup');

/** Edits that the tool accepts and does not act on. */
function* droppedEdits(group: GroupChange, dropped: Edit[], path = dropped[0]?.path): Generator<Remark> {
  if (!dropped[0] || !path) return;
  yield leftBehind(group, path, dropped, {
    why: sentences(...uniq(dropped.map(({ reason }) => reason))),
    fix: dropped[0].fix ?? 'Create a new group with that setting, and remove this one.',
  });
}

function* ownEdits(group: GroupChange): Generator<Remark> {
  const { edits, rollout, links, traits } = group;
  const unrolled = rollout ? [] : realEdits(edits, 'rolls');
  if (unrolled[0]) yield leftBehind(group, unrolled[0].path, unrolled, noRollout(group));
  yield* droppedEdits(group, realEdits(edits, 'never-arrives'));
  if (!rollout || !edits.some(({ effect, doubt }) => effect === 'rolls' && !doubt))
    yield* droppedEdits(group, realEdits(edits, 'waits-for-roll'));
  // Terraform shows such an edit of a template again in every plan. A controller drops it without a word.
  for (const { after, path } of traits.isController ? links : [])
    if (after?.template?.writes === 'no')
      yield* droppedEdits(group, realEdits(after.template.edits, 'never-arrives'), path);
}

export function* staleNodes(group: GroupChange, compare: Compare): Generator<Remark> {
  if (group.action === 'create' || group.action === 'delete' || group.emptied) return;
  for (const link of group.links) yield* templateEdit(group, link, compare);
  if (group.action !== 'replace') yield* ownEdits(group);
}
