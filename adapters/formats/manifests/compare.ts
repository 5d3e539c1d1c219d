/** Makes changes from the two sides of each resource, with the table that its reader gives. */
import { keyBy, memoize, uniq } from 'es-toolkit';
import { stringify } from 'safe-stable-stringify';
import type {
  Action,
  Change,
  ChangeSet,
  Choice,
  GroupChange,
  Link,
  TemplateChange,
} from '../../../core/changes/change';
import { type Edit, inAnyOrder, isSame, type Treatment, withValues } from '../../../core/changes/edits';
import { dotted } from '../../../core/changes/model';
import { movesNow } from '../../../core/changes/moves';
import { differsOnlyInLookups } from '../../../core/changes/placeholders';
import { TRAITS } from '../../../core/changes/tools';
import { findRenames } from '../renames';
import { type Declared, editsOf, isComparable, isUnedited, placesOf, type Read } from './edits';
import {
  type DeclaredGroup,
  type DeclaredLink,
  type DeclaredTemplate,
  type Manifest,
  mayWrite,
  type Side,
} from './manifest';
import type { Pair } from './pairs';

function actionOf({ pair, manifest, now }: Read<Declared>, edits: Edit[]): Action {
  if (pair.isUncompared || !mayWrite(manifest)) return 'keep';
  if (!pair.after) return now.isRetained ? 'keep' : 'delete';
  if (!pair.before) return 'create';
  if (pair.isRenamed || edits.some(({ effect }) => effect === 'replaces')) return 'replace';
  return edits.length > 0 ? 'update' : 'keep';
}

function resourceChange(read: Read<Declared>, edits: Edit[]) {
  const { pair, manifest, now, old } = read;
  const { resource, tool, account, region, tags } = manifest;
  const name = old && pair.after && now.fixedName?.();
  return {
    ...{ resource, tool, account, region, tags, edits },
    ...placesOf(read),
    pairId: pair.before ?? manifest,
    traits: TRAITS[tool],
    action: actionOf(read, edits),
    pitfalls: (pair.after && now.pitfalls) || [],
    fixedName: name && isSame(name.value, old?.fixedName?.()?.value) ? name.path : undefined,
    renamedFrom: pair.isRenamed ? pair.before?.resource.name : undefined,
    inAccount: (old ?? now).inAccount,
  };
}

function writesOf(action: Action, edits: Edit[]): TemplateChange['writes'] {
  if (action === 'create' || edits.some(({ effect, doubt }) => effect === 'replaces' && !doubt)) return 'yes';
  // One refused field holds back the whole update.
  if (
    action !== 'replace' &&
    edits.some(({ effect, doubt, isOneSided }) => effect === 'refused' && !doubt && !isOneSided)
  )
    return 'no';
  const written = edits.filter(
    ({ effect }) => effect.endsWith('-version') || effect === 'replaces' || effect === 'may-roll',
  );
  if (written.some(({ effect, doubt }) => effect !== 'may-roll' && !doubt)) return 'yes';
  return written.length > 0 ? 'maybe' : 'no';
}

function templateChange(read: Read<DeclaredTemplate>): TemplateChange {
  const { pair, now, old } = read;
  const shared = resourceChange(read, editsOf(read));
  const writes = pair.isRenamed ? 'yes' : writesOf(shared.action, shared.edits);
  const before = (old ?? (pair.isUncompared ? now : undefined))?.launch;
  const isNewest = now.defaultVersion === 'latest' || shared.action === 'create' || shared.action === 'replace';
  return {
    kind: 'template',
    ...shared,
    before,
    after: pair.after && now.launch,
    writes,
    stored: new Map(),
    defaultBefore: (old ?? now).defaultVersion,
    defaultAfter: isNewest ? 'newest' : typeof now.defaultVersion === 'number' ? now.defaultVersion : 'same',
    emptyBlocks: (pair.after && now.emptyBlocks) || [],
    impure: [],
  };
}

type Templates = Map<Manifest | undefined, TemplateChange>;

type LinkPair = { old?: DeclaredLink; now?: DeclaredLink };

const choiceOf = (link: DeclaredLink | undefined, templates: Templates): Choice | undefined =>
  link && { template: templates.get(link.template), inAccount: link.inAccount, version: link.version };

function followsOf(version: Choice['version']): Link['follows'] {
  if (version === 'latest' || version === 'default') return version;
  return version === undefined ? 'other' : 'constant';
}

/** `edit` is there when the group gets another template, and its tool has a rule for that. */
function linkOf(read: Read<DeclaredGroup>, { old, now }: LinkPair, templates: Templates): { link: Link; edit?: Edit } {
  const { pair, manifest } = read;
  const isCompared = isComparable(read);
  const isEdited = isCompared && (!isUnedited(pair.before, pair.after) || old?.version !== now?.version);
  const [before, after] = [choiceOf(old, templates), choiceOf(now, templates)];
  const [was, is] = isEdited ? [old?.written(), now?.written()] : [];
  const template = after?.template;
  const isTied = template && before?.template;
  const isOtherTemplate =
    isCompared &&
    (isTied ? template !== before.template || template.action === 'replace' : !isSame(was?.template, is?.template));
  // A controller that loops on an alias keeps sending it, so the group gets whatever the alias comes to mean.
  const isFilledIn = after?.version === 'latest' || after?.version === 'default' || now?.alias?.effect === 'loops';
  const link: Link = {
    path: now?.path ?? old?.path ?? [],
    before,
    after,
    changes: isOtherTemplate || !isSame(was?.version, is?.version) || (isCompared && isFilledIn && !!template),
    follows: followsOf(after?.version),
    alias: now?.alias,
    isOnlyLookedUp: !isSame(was, is) && differsOnlyInLookups(was, is),
  };
  if (!isOtherTemplate || !read.now.otherTemplate || pair.isRenamed) return { link };
  const edit = otherTemplateEdit(link, read.now.otherTemplate, manifest);
  // The group stays where it is, unless both sides may mean the same template after all.
  return { link: { ...link, changes: !edit.isOneSided && !!edit.doubt }, edit };
}

/** Links are matched by their place, except that a group's only link may move, as into a mixed policy. */
function pairLinks(old: DeclaredLink[], now: DeclaredLink[]): LinkPair[] {
  if (old.length === 1 && now.length === 1) return [{ old: old[0], now: now[0] }];
  const place = ({ path }: DeclaredLink) => path.join('.');
  const [oldAt, newAt] = [keyBy(old, place), keyBy(now, place)];
  return uniq([...now, ...old].map(place)).map((key) => ({ old: oldAt[key], now: newAt[key] }));
}

function otherTemplateEdit({ before, after, path }: Link, treatment: Treatment, { settings }: Manifest): Edit {
  const block = path.slice(0, -1);
  const field = dotted(block.slice(settings.path.length));
  const [was, is] = [before?.inAccount, after?.inAccount];
  // An id on one side and a name on the other may be the same template.
  const key = (['id', 'name'] as const).find((one) => was?.[one] && is?.[one] && was[one] !== is[one]);
  const isTied = before?.template && after?.template && after.template.writes !== 'maybe';
  return {
    ...(key ? withValues(`${field}.${key}`, was?.[key], is?.[key]) : { field }),
    ...treatment,
    path: block,
    isOneSided: !before || !after,
    doubt: isTied || key ? undefined : 'unknown',
  };
}

const isZero = (size: DeclaredGroup['size']): boolean => size?.nodes === 0 && !size.max;

function groupChange(read: Read<DeclaredGroup>, templates: Templates): GroupChange {
  const { pair, now, old } = read;
  const linked = pair.after ? pairLinks(old?.links ?? [], now.links).map((one) => linkOf(read, one, templates)) : [];
  const { size } = old ?? now;
  const isEmptied = isComparable(read) && isZero(now.size) && !isZero(size);
  const change: GroupChange = {
    kind: 'group',
    ...resourceChange(read, [...editsOf(read), ...linked.flatMap(({ edit }) => edit ?? [])]),
    links: linked.map(({ link }) => link),
    rollout: now.rollout,
    heldBack: now.heldBack,
    nodes: size?.nodes,
    maxNodes: size?.max,
    emptied: isEmptied ? now.size?.path : undefined,
    eksSettings: pair.after && now.eksSettings && { after: now.eksSettings },
  };
  if (!isComparable(read) || !now.refusedTogether || change.action === 'replace') return change;
  const movesVersion = movesNow(change).some(({ doubt }) => !doubt);
  return { ...change, edits: [...change.edits, ...now.refusedTogether(read.old.values(), movesVersion)] };
}

/** Joins each removed group or template with the added one that takes its place. */
function joinRenames(pairs: Pair[], declared: (pair: Pair) => Declared | undefined): Pair[] {
  const isWritten = (pair: Pair) =>
    !pair.isUncompared && [pair.before, pair.after].every((side) => !side || mayWrite(side));
  const removed = pairs.filter((pair) => !pair.after && isWritten(pair) && !declared(pair)?.isRetained);
  const added = pairs.filter((pair) => !pair.before && isWritten(pair));
  function place(pair: Pair): string | undefined {
    const [parts, manifest] = [declared(pair)?.place?.(), pair.after ?? pair.before];
    return parts && stringify([manifest?.tool, manifest?.resource.type, parts.map(inAnyOrder)]);
  }
  const placeAndValues = (pair: Pair) => place(pair) && `${place(pair)} ${stringify(declared(pair)?.values())}`;
  const oldOf = findRenames(removed, added, [placeAndValues, place]);
  const joined = new Set(oldOf.values());
  return pairs
    .filter((pair) => !joined.has(pair))
    .map((pair) => (oldOf.has(pair) ? { before: oldOf.get(pair)?.before, after: pair.after, isRenamed: true } : pair));
}

type Declare = (manifest: Manifest) => Declared | undefined;

/** Templates come first, since the groups' links lead to their changes. */
function changesOf(pairs: Pair[], declareOld: Declare, declareNew: Declare): Change[] {
  const reads = pairs.map((pair) => {
    const old = pair.before && declareOld(pair.before);
    return { pair, manifest: pair.after ?? pair.before, old, now: pair.after ? declareNew(pair.after) : old };
  });
  const templates: Templates = new Map();
  const changes: Change[] = [];
  for (const { pair, manifest, old, now } of reads) {
    if (!manifest || now?.kind !== 'template') continue;
    const change = templateChange({ pair, manifest, now, old: old?.kind === 'template' ? old : undefined });
    for (const side of [pair.before, pair.after]) if (side && mayWrite(side)) templates.set(side, change);
    changes.push(change);
  }
  for (const { pair, manifest, old, now } of reads) {
    if (!manifest || now?.kind !== 'group') continue;
    changes.push(groupChange({ pair, manifest, now, old: old?.kind === 'group' ? old : undefined }, templates));
  }
  return changes;
}

/** The changes, and on demand the old side by itself. */
export function compareSides(matched: Pair[], before: Side, after: Side): Pick<ChangeSet, 'changes' | 'base'> {
  const declareOld = memoize((manifest: Manifest) => manifest.read?.(manifest, before));
  const declareNew = memoize((manifest: Manifest) => manifest.read?.(manifest, after));
  const declared = (pair: Pair) => (pair.after ? declareNew(pair.after) : pair.before && declareOld(pair.before));
  const pairs = joinRenames(matched, declared);
  const alone = () => pairs.map((pair): Pair => ({ after: pair.before, isUncompared: true }));
  return {
    changes: changesOf(pairs, declareOld, declareNew),
    base: () => changesOf(alone(), declareOld, declareOld),
  };
}
