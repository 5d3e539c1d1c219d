/** Joins saved documents into one inventory. A record may come twice, and the order of files and records changes nothing. */

import { uniq } from 'es-toolkit';
import type { Version } from '../../core/launch/version';
import {
  byTime,
  type Group,
  isUnderway,
  type Nodegroup,
  type Template,
  type TrailEvent,
  type Update,
} from '../../core/model/inventory';
import { FAILED, FILTERED, NOT_GIVEN, sampled } from '../../core/model/read';
import { byText, groupBy } from '../../core/util/collections';
import { UserError } from '../../core/util/errors';
import { count } from '../../core/util/text';
import { distinct } from '../records/distinct';
import { distinctItems, mapLists } from '../sources';
import type { Lists } from '../sources/source';
import type { SavedDocument } from './document';

export interface SavedVersion {
  templateId: string;
  templateName?: string;
  isDefault: boolean;
  version: Version;
}

export interface Loaded extends Omit<SavedDocument, 'LaunchTemplateVersions'> {
  name: string;
  folder: string;
  versions: SavedVersion[];
}

const finished = (record: { status: string }): number => Number(!isUnderway(record));

export function mergeTemplates(documents: Loaded[]): Template[] {
  const listed = distinct(
    documents.flatMap((document) => document.LaunchTemplates),
    ({ id }) => id,
    ({ latestVersion }) => latestVersion ?? 0,
  );
  const described = new Map(listed.map((template) => [template.id, template]));
  const saved = groupBy(
    documents.flatMap((document) => document.versions),
    ({ templateId }) => templateId,
  );
  const partial = new Set(
    documents.flatMap(({ truncated, versions, Snapshot }) => [
      ...(truncated ? versions.map(({ templateId }) => templateId) : []),
      ...(Snapshot?.partialTemplates ?? []),
    ]),
  );
  return uniq([...described.keys(), ...saved.keys()])
    .sort(byText)
    .map((id) => {
      const records = saved.get(id) ?? [];
      const versions = distinct(
        records.map(({ version }) => version),
        ({ number }) => String(number),
      ).sort((a, b) => a.number - b.number);
      const defaults = records.filter(({ isDefault }) => isDefault).map(({ version }) => version.number);
      const name = records.flatMap(({ templateName }) => templateName || []).sort(byText)[0] ?? id;
      const template = described.get(id) ?? { id, name, tags: {}, managed: false };
      const defaultVersion = described.get(id)?.defaultVersion ?? defaults.sort((a, b) => b - a)[0];
      // Every template has a version, so with none its versions were not saved.
      const read = partial.has(id) ? FAILED : versions.length === 0 ? NOT_GIVEN : FILTERED;
      return { ...template, defaultVersion, versions, read };
    });
}

/** The node group that a loose update belongs to: the one described in its file, or else in its folder. */
function findOwner(document: Loaded, inFolder: string[]): string | undefined {
  if (document.nodegroup || inFolder.length < 2) return document.nodegroup?.name ?? inFolder[0];
  throw new UserError(
    `${document.name} holds an update, which names no node group, and its folder describes ${inFolder.length}: ${inFolder.slice(0, 3).join(', ')}.\nPut each node group in a folder of its own, with its updates.`,
  );
}

export function mergeNodegroups(documents: Loaded[]): { nodegroups: Nodegroup[]; notes: string[] } {
  const describedIn = ({ nodegroup, Nodegroups }: Loaded): Nodegroup[] => [
    ...(nodegroup ? [nodegroup] : []),
    ...Nodegroups.map((entry) => ({
      ...entry.nodegroup,
      listedAt: entry.listedAt,
      read: entry.sample ? sampled(entry.sample.exactSince, entry.sample.total) : FILTERED,
    })),
  ];
  const folders = [...groupBy(documents, ({ folder }) => folder).values()];
  const owned = folders.flatMap((folder) => {
    const names = uniq(folder.flatMap(describedIn).map(({ name }) => name)).sort(byText);
    return folder.flatMap((document): { owner?: string; update: Update }[] => [
      ...(document.update ? [{ owner: findOwner(document, names), update: document.update }] : []),
      ...document.Nodegroups.flatMap(({ nodegroup, updates }) =>
        updates.map((update) => ({ owner: nodegroup.name, update })),
      ),
    ]);
  });
  const byOwner = groupBy(owned, ({ owner }) => owner);
  const nodegroups = distinct(
    documents.flatMap(describedIn),
    ({ name }) => name,
    ({ modifiedAt }) => modifiedAt ?? 0,
  ).map((nodegroup) => {
    const updates = (byOwner.get(nodegroup.name) ?? []).map(({ update }) => update);
    return { ...nodegroup, updates: distinct(updates, ({ id }) => id, finished).sort(byTime) };
  });
  const orphans = byOwner.get(undefined)?.length;
  const notes = orphans
    ? [`${count(orphans, 'update')} had no node group described in the same folder, and went unjudged.`]
    : [];
  return { nodegroups, notes };
}

export function mergeGroups(documents: Loaded[]): Group[] {
  const refreshes = groupBy(
    documents.flatMap((document) => document.InstanceRefreshes),
    ({ group }) => group,
  );
  const described = distinct(
    documents.flatMap((document) => document.AutoScalingGroups),
    ({ name }) => name,
    ({ createdAt }) => createdAt ?? 0,
  );
  const byName = new Map(described.map((group) => [group.name, group]));
  return uniq([...byName.keys(), ...refreshes.keys()])
    .sort(byText)
    .map((name) => ({
      ...(byName.get(name) ?? { name, tags: {}, references: [], launchOptions: [] }),
      refreshes: distinct(
        (refreshes.get(name) ?? []).map(({ refresh }) => refresh),
        ({ id }) => id,
        finished,
      ).sort(byTime),
    }));
}

export const mergeEvents = (documents: Loaded[]): TrailEvent[] =>
  distinct(
    documents.flatMap(({ Events }) => Events.filter((event) => event !== undefined)),
    ({ id }) => id,
  ).sort(byTime);

export const mergeLists = (documents: Loaded[]): Lists =>
  mapLists((name) =>
    distinctItems(
      name,
      documents.flatMap(({ lists }): unknown[] => lists[name]),
    ),
  );
