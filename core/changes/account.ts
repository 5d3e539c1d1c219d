/** What only an account knows: the launch data of the version that a group runs, and the group's real size. */
import { uniq } from 'es-toolkit';
import type { Group, Inventory, Nodegroup, Reference, Tags, Template } from '../model/inventory';
import { groupBy } from '../util/collections';
import { perObject } from '../util/per-object';
import {
  type AccountName,
  type Change,
  type ChangeSet,
  type Choice,
  type GroupChange,
  isGroup,
  isNodegroup,
  isTemplate,
  type LaunchSettings,
  type TemplateChange,
} from './change';
import { Field } from './field';

/** What to read in one account and region. Those two are undefined where the files do not name them. */
export interface Wanted {
  account?: string;
  region?: string;
  templates: { id?: string; name?: string; versions: number[] }[];
  /** Each is `cluster/group`. */
  nodegroups: string[];
  groups: string[];
}

const isTouched = ({ action, links }: GroupChange): boolean =>
  action !== 'create' &&
  (action !== 'keep' || links.some(({ changes, after }) => changes || (after?.template?.writes ?? 'no') !== 'no'));

const choicesOf = ({ links }: GroupChange): Choice[] =>
  links.flatMap(({ before, after }) => [before ?? {}, after ?? {}]);

/** Only the groups that the edit touches, and the versions that those name. */
export function wantedFromAccount({ changes }: ChangeSet): Wanted[] {
  const touched = changes.filter(isGroup).filter(isTouched);
  return [...groupBy(touched, ({ account, region }) => `${account}/${region}`).values()].map((groups) => {
    const named = groups.flatMap(choicesOf).flatMap(({ template, inAccount, version }) => {
      const { id, name } = template?.inAccount ?? inAccount ?? {};
      return template?.action !== 'create' && (id || name) ? [{ id, name: id ? undefined : name, version }] : [];
    });
    const templates = [...groupBy(named, ({ id, name }) => id ?? name).values()].map((same) => ({
      id: same[0].id,
      name: same[0].name,
      versions: uniq(same.flatMap(({ version }) => (typeof version === 'number' ? version : []))),
    }));
    const names = (some: GroupChange[]) => uniq(some.flatMap(({ inAccount }) => inAccount?.name ?? []));
    const [{ account, region }] = groups;
    const scalingGroups = groups.filter((group) => !isNodegroup(group));
    return { account, region, templates, nodegroups: names(groups.filter(isNodegroup)), groups: names(scalingGroups) };
  });
}

interface Stored {
  id?: string;
  name: string;
  tags: Tags;
}

/** Gives the resources that have the id or, where none is given, the name or the logical id. */
type Index<T> = (wanted: AccountName) => T[];

function indexed<T extends Stored>(resources: readonly T[]): Index<T> {
  const byId = groupBy(resources, ({ id }) => id);
  const byName = groupBy(resources, ({ name }) => name);
  const byLogicalId = groupBy(resources, ({ tags }) => tags['aws:cloudformation:logical-id']);
  return ({ id, name, logicalId }) => {
    if (id) return byId.get(id) ?? [];
    if (name) return byName.get(name) ?? [];
    return (logicalId && byLogicalId.get(logicalId)) || [];
  };
}

const templatesIn = perObject(({ templates }: Inventory) => indexed(templates));
const nodegroupsIn = perObject(({ nodegroups }: Inventory) => indexed<Group | Nodegroup>(nodegroups));
const groupsIn = perObject(({ groups }: Inventory) => indexed<Group | Nodegroup>(groups));

const agrees = (declared: string | undefined, read: string): boolean =>
  !declared || read === 'unknown' || declared === read;

class Account {
  private readonly elsewhere = new Map<Template, TemplateChange>();

  constructor(private readonly inventories: readonly Inventory[]) {}

  /** Undefined unless exactly one fits. Names repeat across regions. */
  private find<T>(indexOf: (inventory: Inventory) => Index<T>, near: Change, name?: AccountName): T | undefined {
    if (!name) return undefined;
    const [found, second] = this.inventories
      .filter(({ target }) => agrees(near.account, target.account) && agrees(near.region, target.region))
      .flatMap((inventory) => indexOf(inventory)(name).slice(0, 2));
    return second ? undefined : found;
  }

  completeTemplate(change: TemplateChange): void {
    const template = change.action !== 'create' && this.find(templatesIn, change, change.inAccount);
    if (template) addVersions(change, template);
  }

  completeGroup(change: GroupChange): void {
    if (change.action === 'create') return;
    for (const choice of choicesOf(change)) choice.template ??= this.declaredElsewhere(change, choice);
    const group = this.find(isNodegroup(change) ? nodegroupsIn : groupsIn, change, change.inAccount);
    if (!group) return;
    if (group.sizes?.desired !== undefined) [change.nodes, change.maxNodes] = [group.sizes.desired, undefined];
    const references = 'references' in group ? group.references : [group.template];
    const [link, second] = change.links;
    if (link?.before && !second && references.length === 1) useRunningVersion(link.before, references[0]);
  }

  /** A template that the files only name is one that the edit keeps. */
  private declaredElsewhere(group: GroupChange, { inAccount }: Choice): TemplateChange | undefined {
    const template = this.find(templatesIn, group, inAccount);
    if (!template) return undefined;
    const change = this.elsewhere.get(template) ?? unchanged(template, group);
    this.elsewhere.set(template, change);
    return change;
  }
}

/** Where the tool fills in the number, only the account says which one the group got. */
function useRunningVersion(choice: Choice, running: Reference | undefined): void {
  const isFilledIn = choice.version === 'latest' || choice.version === 'default' || choice.version === undefined;
  if (isFilledIn && choice.template?.latest !== undefined && /^\d+$/.test(running?.version ?? ''))
    choice.version = Number(running?.version);
}

function unchanged(template: Template, { tool, traits, locate }: GroupChange): TemplateChange {
  const { id, name, tags } = template;
  const change: TemplateChange = {
    ...{ resource: { type: 'launch-template', id, name }, tool, traits, tags, locate, directives: () => [] },
    ...{ kind: 'template', action: 'keep', writes: 'no', defaultAfter: 'same', stored: new Map() },
    ...{ edits: [], pitfalls: [], emptyBlocks: [], impure: [] },
  };
  addVersions(change, template);
  return change;
}

function addVersions(change: TemplateChange, { versions, latestVersion, defaultVersion }: Template): void {
  const { before, after, latest: planned } = change;
  change.latest ??= latestVersion;
  if (typeof change.defaultBefore !== 'number') change.defaultBefore = defaultVersion ?? change.defaultBefore;
  const spell = (after ?? before)?.spell ?? ((name: string) => ({ name, path: [], sensitive: false }));
  for (const content of versions) {
    const settings: LaunchSettings = { content, spell, setting: (name) => new Field(content.launch.data).get(name) };
    change.stored.set(content.number, settings);
  }
  // The edit's version is best compared with the file's own old side: a plan's is fresh from the account, and a
  // manifest's placeholders would all differ from the values that the account has for them.
  const prefersFile = planned !== undefined || before?.hasPlaceholders;
  if (!before || change.latest === undefined) return;
  if (!change.stored.has(change.latest) || (change.writes !== 'no' && prefersFile))
    change.stored.set(change.latest, before);
}

/** Fills in the changes with what the inventories know about them. */
export function addAccountFacts(changes: readonly Change[], inventories: readonly Inventory[]): void {
  if (inventories.length === 0) return;
  const account = new Account(inventories);
  for (const template of changes.filter(isTemplate)) account.completeTemplate(template);
  for (const group of changes.filter(isGroup)) account.completeGroup(group);
}
