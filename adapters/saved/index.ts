import { uniq } from 'es-toolkit';
import { Digester } from '../../core/launch/digester';
import type { Target } from '../../core/model/finding';
import type { Inventory } from '../../core/model/inventory';
import { FILTERED, readsDespite } from '../../core/model/read';
import type { Gap } from '../../core/model/report';
import { SOURCES } from '../../core/model/sources';
import { byText } from '../../core/util/collections';
import { UserError } from '../../core/util/errors';
import { count, list } from '../../core/util/text';
import type { SavedFile } from '../files/saved';
import { nest } from '../sources';
import { Unrelated } from './diagnosis';
import { parseDocument, type SavedDocument } from './document';
import { withExtents } from './extent';
import { assignLooseUpdates, mergeItems } from './merge';
import { olderDigestGaps } from './older-snapshots';

export interface SavedOptions {
  /** The time to judge at, when no file has a CapturedAt. */
  clock: number;
  /** The region, when no file names one. */
  region?: string;
  keepText?: boolean;
}

async function loadAll(files: readonly SavedFile[], digester: Digester) {
  const documents: SavedDocument[] = [];
  const leftOut: string[] = [];
  for (const file of files) {
    try {
      documents.push(parseDocument(file, await file.text(), digester));
    } catch (error) {
      if (!(file.found && error instanceof Unrelated)) throw error;
      leftOut.push(file.name);
    }
  }
  return { documents, leftOut: leftOut.sort(byText) };
}

/** Versions name no region, so files of two accounts or regions cannot be separated afterwards. */
function agreed(
  what: string,
  documents: SavedDocument[],
  valuesIn: (document: SavedDocument) => (string | undefined)[],
): string | undefined {
  const claims = documents.flatMap((document) =>
    uniq(valuesIn(document)).flatMap((value) => (value ? [{ value, file: document.name }] : [])),
  );
  const [first] = claims;
  const other = claims.find(({ value }) => value !== first?.value);
  if (!first || !other) return first?.value;
  throw new UserError(
    `${first.file} is from ${what} ${first.value}, but ${other.file} from ${other.value}. Scan one ${what} at a time.`,
  );
}

function findTarget(documents: SavedDocument[], fallbackRegion = 'unknown'): Target {
  const arnParts = ({ items }: SavedDocument, index: number) =>
    [...items.groups, ...items.nodegroups, ...items.computeEnvironments].map(({ arn }) => arn?.split(':')[index]);
  const named = (what: keyof Target, stated: 'Account' | 'Region', arnIndex: number) =>
    agreed(what, documents, (document) => [
      ...(document[stated] ? [document[stated]] : arnParts(document, arnIndex)),
      ...document.loggedIn.map((place) => place[what]),
    ]);
  const creators = documents.flatMap(({ items }) => [
    ...items.templates.map(({ createdBy }) => createdBy),
    ...items.versions.map(({ versions }) => versions[0]?.by),
    ...items.events.map(({ principal }) => principal),
  ]);
  const [creatorsAccount] = uniq(creators)
    .flatMap((arn) => arn?.match(/:(\d{12}):/)?.[1] ?? [])
    .sort(byText);
  return {
    account: named('account', 'Account', 4) ?? creatorsAccount ?? 'unknown',
    region: named('region', 'Region', 3) ?? fallbackRegion,
  };
}

const findGaps = ({ name, given, truncated, Snapshot }: SavedDocument): Gap[] => [
  ...(Snapshot?.gaps ?? []),
  ...(truncated ? given : []).map((source) => ({
    source,
    reason: 'truncated' as const,
    message: `${name} has a NextToken, so it lacks some ${SOURCES[source].noun}. Save it again without --max-items, --max-results or --no-paginate.`,
  })),
];

function mergeAll(documents: SavedDocument[], target: Target, now: number): Inventory {
  const items = mergeItems(documents);
  const orphans = items.updates.find(({ name }) => name === '')?.updates.length;
  const notes = orphans
    ? [`${count(orphans, 'update')} could not be checked: no node group is described in the same folder.`]
    : [];
  return {
    target,
    now,
    ...nest(items),
    reads: readsDespite([], () => FILTERED),
    gaps: documents.flatMap(findGaps).sort((a, b) => byText(a.message, b.message)),
    notes: [...notes, ...uniq(documents.flatMap(({ Snapshot }) => Snapshot?.notes ?? []))],
  };
}

/** Builds the inventory from what the AWS CLI printed. It calls no AWS API. */
export async function readSaved(files: readonly SavedFile[], options: SavedOptions): Promise<Inventory> {
  const { documents, leftOut } = await loadAll(files, new Digester(options.keepText));
  const given = uniq(documents.flatMap((document) => document.given));
  if (given.length === 0) {
    const names = list(files.map(({ name }) => name));
    throw new UserError(
      `There are no records in ${names}. Pass one of the files by name to see how it should be saved.`,
    );
  }

  assignLooseUpdates(documents);
  const target = findTarget(documents, options.region);
  const now = documents.flatMap(({ CapturedAt }) => CapturedAt ?? []).sort((a, b) => b - a)[0] ?? options.clock;
  const inventory = withExtents(documents, (some) => mergeAll(some, target, now));
  inventory.gaps.push(...olderDigestGaps(inventory.templates));
  if (leftOut.length > 0)
    inventory.notes.push(`Left out ${count(leftOut.length, 'file')} that no rule reads: ${list(leftOut)}.`);
  return inventory;
}
