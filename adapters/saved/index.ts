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
import { Unrelated } from './diagnosis';
import { parseDocument } from './document';
import { withExtents } from './extent';
import {
  type Loaded,
  mergeEvents,
  mergeGroups,
  mergeLists,
  mergeNodegroups,
  mergeTemplates,
  type SavedVersion,
} from './merge';
import { olderDigestGaps } from './older-digests';

export interface SavedOptions {
  /** The time to judge at, when no file has a CapturedAt. */
  clock: number;
  /** The region, when no file names one. */
  region?: string;
  keepText?: boolean;
}

async function load(file: SavedFile, digester: Digester): Promise<Loaded> {
  const { LaunchTemplateVersions, ...document } = parseDocument(file.name, await file.text());
  const versions = LaunchTemplateVersions.map((record): SavedVersion => {
    const { templateId, templateName, isDefault } = record;
    const version = digester.digest(record, { fromSnapshot: document.Snapshot !== undefined });
    return { templateId, templateName, isDefault, version };
  });
  return { ...document, name: file.name, folder: file.folder, versions };
}

async function loadAll(files: readonly SavedFile[], digester: Digester) {
  const documents: Loaded[] = [];
  const leftOut: string[] = [];
  for (const file of files) {
    try {
      documents.push(await load(file, digester));
    } catch (error) {
      if (!(file.found && error instanceof Unrelated)) throw error;
      leftOut.push(file.name);
    }
  }
  return { documents, leftOut: leftOut.sort(byText) };
}

/** Versions name no region, so files of two accounts or regions cannot be told apart afterwards. */
function agreed(
  what: string,
  documents: Loaded[],
  valuesIn: (document: Loaded) => (string | undefined)[],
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

function findTarget(documents: Loaded[], fallbackRegion = 'unknown'): Target {
  const arnParts = ({ AutoScalingGroups, Nodegroups, nodegroup, lists }: Loaded, index: number) =>
    [...AutoScalingGroups, ...Nodegroups.map((entry) => entry.nodegroup), nodegroup, ...lists.computeEnvironments].map(
      (group) => group?.arn?.split(':')[index],
    );
  const named = (what: keyof Target, stated: 'Account' | 'Region', arnIndex: number) =>
    agreed(what, documents, (document) => [
      ...(document[stated] ? [document[stated]] : arnParts(document, arnIndex)),
      ...document.loggedIn.map((place) => place[what]),
    ]);
  const creators = documents.flatMap(({ LaunchTemplates, versions, Events }) => [
    ...LaunchTemplates.map(({ createdBy }) => createdBy),
    ...versions.map(({ version }) => version.by),
    ...Events.map((event) => event?.principal),
  ]);
  const [creatorsAccount] = uniq(creators)
    .flatMap((arn) => arn?.match(/:(\d{12}):/)?.[1] ?? [])
    .sort(byText);
  return {
    account: named('account', 'Account', 4) ?? creatorsAccount ?? 'unknown',
    region: named('region', 'Region', 3) ?? fallbackRegion,
  };
}

const findGaps = ({ name, given, truncated, Snapshot }: Loaded): Gap[] => [
  ...(Snapshot?.gaps ?? []),
  ...(truncated ? uniq(given) : []).map((source) => ({
    source,
    reason: 'truncated' as const,
    message: `${name} has a NextToken, so it lacks some ${SOURCES[source].noun}. Save it again without --max-items, --max-results or --no-paginate.`,
  })),
];

function mergeAll(documents: Loaded[], target: Target, now: number): Inventory {
  const { nodegroups, notes } = mergeNodegroups(documents);
  return {
    target,
    now,
    templates: mergeTemplates(documents),
    nodegroups,
    groups: mergeGroups(documents),
    ...mergeLists(documents),
    events: mergeEvents(documents),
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
    throw new UserError(`There are no records in ${names}. Pass a file by its name to be told how to save it.`);
  }

  const target = findTarget(documents, options.region);
  const now = documents.flatMap(({ CapturedAt }) => CapturedAt ?? []).sort((a, b) => b - a)[0] ?? options.clock;
  const inventory = withExtents(documents, (some) => mergeAll(some, target, now));
  inventory.gaps.push(...olderDigestGaps(inventory.templates));
  if (leftOut.length > 0)
    inventory.notes.push(`Left out ${count(leftOut.length, 'file')} that no rule reads: ${list(leftOut)}.`);
  return inventory;
}
