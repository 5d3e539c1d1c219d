import { uniq } from 'es-toolkit';
import { findingId, type Resource, type RuleId, resourceKey, type Target } from '../model/finding';
import type { Group, Inventory, Nodegroup, Reference, Tags, Template, TrailEvent } from '../model/inventory';
import { muter } from '../model/mutes';
import { hasFailed, type Read, sampleIn } from '../model/read';
import * as resources from '../model/resources';
import type { Settings } from '../model/settings';
import type { Source } from '../model/sources';
import type { Version } from '../model/version';
import { groupBy } from '../util/collections';
import { versionNumbered } from './stored-versions';
import { MANAGERS } from './user-kinds';
import { type Use, type User, usersIn } from './users';

/** A stored version, with the template that holds it. */
export interface TemplateVersion {
  template: Template;
  version: Version;
}

export type VersionFinder = (template: Template, version: string) => Version | undefined;

type TemplateName = Pick<Reference, 'id' | 'name'>;

export type VersionName = Omit<Reference, 'place'>;

const mutesInForce = ({ settings, now }: Context) => muter(settings.mute, now);

/** An inventory with the links between its parts, as every rule sees it. */
export class Context {
  readonly now: number;
  readonly target: Target;
  readonly thresholds: Settings['thresholds'];
  readonly quotas: Settings['quotas'];
  /** The templates and Auto Scaling groups that the account's owners made, as opposed to those that a service manages. */
  readonly ownTemplates: Template[];
  readonly ownGroups: Group[];
  readonly users: User[];
  readonly uses: Use[];

  private readonly templatesById: Map<string, Template>;
  private readonly templatesByName: Map<string, Template>;
  private readonly nodegroups: Map<string, Nodegroup>;
  private readonly groups: Map<string, Group>;
  private readonly userResources: Map<string, Resource>;
  /** For each Auto Scaling group that a service manages, the user that it belongs to. */
  private readonly groupOwners: Map<string, Resource>;
  private readonly usersByResource: Map<string, User[]>;
  private readonly usesByTemplate: Map<Template | undefined, Use[]>;
  private readonly successes: Map<string, { event: TrailEvent }[]>;
  private readonly calls = new Map<string, TrailEvent[]>();
  private readonly results = new Map<unknown, unknown>();

  constructor(
    readonly inventory: Inventory,
    readonly settings: Settings,
  ) {
    const { now, templates, nodegroups, groups, events } = inventory;
    this.now = now;
    this.target = inventory.target;
    this.thresholds = settings.thresholds;
    this.quotas = settings.quotas;
    this.templatesById = new Map(templates.map((template) => [template.id, template]));
    this.templatesByName = new Map(templates.map((template) => [template.name, template]));
    this.nodegroups = new Map(nodegroups.map((nodegroup) => [nodegroup.name, nodegroup]));
    this.groups = new Map(groups.map((group) => [group.name, group]));
    const users = usersIn(inventory);
    this.userResources = new Map(users.map(({ resource }) => [resourceKey(resource), resource]));
    this.groupOwners = new Map(
      MANAGERS.flatMap(({ type, groups: managed }) =>
        managed(inventory).map(([group, owner]) => [group, this.userNamed(type, owner)] as const),
      ),
    );
    this.users = users.map((user) =>
      user.source === 'groups' ? { ...user, resource: this.groupOrOwner(user.id) } : user,
    );
    this.uses = this.users.flatMap((user) => user.references.map((reference) => ({ ...user, reference })));
    this.usersByResource = groupBy(this.users, ({ resource }) => resourceKey(resource));
    this.usesByTemplate = groupBy(this.uses, ({ reference }) => this.template(reference));
    this.ownTemplates = templates.filter(
      (template) => !template.managed && !MANAGERS.some(({ isCopy }) => isCopy(template)),
    );
    this.ownGroups = groups.filter(({ name, operator }) => !operator && !this.groupOwners.has(name));
    const calls = events
      .filter(({ failure }) => !failure)
      .flatMap((event) => this.idsNamedBy(event).map((id) => ({ id, event })));
    this.successes = groupBy(calls, ({ id, event }) => `${event.action} ${id}`);
  }

  /** An id wins over a name, since a deleted template's name can be reused. */
  template({ id, name = '' }: TemplateName): Template | undefined {
    return id ? this.templatesById.get(id) : this.templatesByName.get(name);
  }

  /** Those of these templates that exist. */
  templates(names: readonly TemplateName[]): Template[] {
    return names.flatMap((named) => this.template(named) ?? []);
  }

  nodegroup(name: string | undefined): Nodegroup | undefined {
    return this.nodegroups.get(name ?? '');
  }

  group(name: string): Group | undefined {
    return this.groups.get(name);
  }

  /** Resources of different types can share a name, so these go by the type too. */
  nodegroupOf({ type, id }: Resource): Nodegroup | undefined {
    return type === 'nodegroup' ? this.nodegroup(id) : undefined;
  }

  groupOf({ type, id }: Resource): Group | undefined {
    return type === 'auto-scaling-group' ? this.group(id) : undefined;
  }

  /** The template, node group or Auto Scaling group that the resource is, if that was read. */
  recordOf(resource: Resource): Template | Nodegroup | Group | undefined {
    if (resource.type === 'launch-template') return this.template(resource);
    return this.nodegroupOf(resource) ?? this.groupOf(resource);
  }

  /** Computes something that several rules need, only once. */
  shared<T>(analyse: (context: Context) => T): T {
    if (!this.results.has(analyse)) this.results.set(analyse, analyse(this));
    return this.results.get(analyse) as T;
  }

  /** The number that `$Latest`, `$Default` or a number stands for now. */
  numberOf(template: Template, version: string): number | undefined {
    if (version === '$Default') return template.defaultVersion;
    if (version !== '$Latest') return /^\d+$/.test(version) ? Number(version) : undefined;
    const newest = template.versions.at(-1)?.number;
    return template.read.extent === 'whole' ? newest : (template.latestVersion ?? newest);
  }

  resolve(template: Template, version: string): Version | undefined {
    return versionNumbered(template.versions, this.numberOf(template, version));
  }

  /** Like `resolve`, but gives nothing for `$Latest` when the saved versions may not include the latest. */
  resolveSurely(template: Template, version: string): Version | undefined {
    const isGuess = version === '$Latest' && template.latestVersion === undefined && template.read.extent !== 'whole';
    return isGuess ? undefined : this.resolve(template, version);
  }

  /** The versions that these references name, as far as they are stored. `find` says what an alias stands for. */
  versions(references: readonly VersionName[], find: VersionFinder = this.resolve.bind(this)): TemplateVersion[] {
    return references.flatMap((reference) => {
      const template = this.template(reference);
      const version = template && find(template, reference.version);
      return template && version ? [{ template, version }] : [];
    });
  }

  /** The users whose findings are on this resource: its own record first, then the groups that are managed for it. */
  usersUnder(resource: Resource): User[] {
    return this.usersByResource.get(resourceKey(resource)) ?? [];
  }

  referencesOf(resource: Resource): Reference[] {
    return this.usersUnder(resource)[0]?.references ?? [];
  }

  /** The template that the resource is, or those that it names. */
  templatesOf(resource: Resource): Template[] {
    return this.templates(resource.type === 'launch-template' ? [resource] : this.referencesOf(resource));
  }

  isBeingDeleted(resource: Resource): boolean {
    return this.usersUnder(resource)[0]?.isBeingDeleted ?? false;
  }

  tags(resource: Resource): Tags {
    const record = resource.type === 'launch-template' ? this.template(resource) : this.usersUnder(resource)[0];
    return record?.tags ?? {};
  }

  usesOf(template: Template): Use[] {
    return this.usesByTemplate.get(template) ?? [];
  }

  /** Where this template is a service's own copy, the node group or compute environment that it belongs to. */
  keptFor(template: Template): Resource | undefined {
    const manager = MANAGERS.find(({ isCopy }) => isCopy(template));
    if (!manager) return undefined;
    const name = manager.ownerOfCopy?.(template);
    if (name) return this.userNamed(manager.type, name);
    return this.usesOf(template).find(({ resource }) => resource.type === manager.type)?.resource;
  }

  /** The resource that an Auto Scaling group's findings are on: its owner if a service manages it, else itself. */
  groupOrOwner(name: string): Resource {
    return this.groupOwners.get(name) ?? this.userNamed('auto-scaling-group', name);
  }

  /** The resource that an event's call names, or else the region. */
  subjectOf({ subject }: Pick<TrailEvent, 'subject'>): Resource {
    const name = subject?.name ?? subject?.id;
    if (!subject || !name) return resources.regionResource(this.target);
    if (subject.type === 'nodegroup') return this.userNamed('nodegroup', name);
    if (subject.type === 'auto-scaling-group') return this.groupOrOwner(name);
    const template = this.template(subject);
    return (
      (template && this.keptFor(template)) ?? resources.templateResource(template ?? { id: subject.id ?? name, name })
    );
  }

  /** The calls of these actions that succeeded on a resource, oldest first. */
  succeeded(resourceId: string, ...actions: string[]): TrailEvent[] {
    const key = [...actions, resourceId].join(' ');
    const calls =
      this.calls.get(key) ??
      actions
        .flatMap((action) => this.successes.get(`${action} ${resourceId}`) ?? [])
        .map(({ event }) => event)
        .sort((a, b) => a.at - b.at);
    this.calls.set(key, calls);
    return calls;
  }

  /** How much of a source was read, or of the part of it that has this key. */
  read(source: Source, key?: string): Read {
    const read = this.inventory.reads[source];
    return (key !== undefined && read.byKey && Object.hasOwn(read.byKey, key) && read.byKey[key]) || read;
  }

  /** Where only the newest of CloudTrail's events of this action were read: from when on all were. Otherwise 0. */
  eventsReadSince(action: string): number {
    return sampleIn(this.read('events', action))?.exactSince ?? 0;
  }

  /** Whether a rule is enabled. */
  runs(rule: RuleId): boolean {
    return !this.settings.disabledRules.includes(rule);
  }

  /** Whether a finding of this rule on this resource would be shown: the rule runs, and no mute matches. */
  reports(rule: RuleId, resource: Resource): boolean {
    const finding = { id: findingId(this.target, rule, resource), rule, resource, ...this.target };
    return this.runs(rule) && !this.shared(mutesInForce)(finding, this.tags(resource));
  }

  failedToRead(...sources: Source[]): boolean {
    return sources.some((source) => hasFailed(this.read(source)));
  }

  /** The ids by which a call can be looked up. A call on a template that no longer exists is also found by name. */
  private idsNamedBy(event: TrailEvent): string[] {
    const { type, id, name } = this.subjectOf(event);
    return type === 'launch-template' && !this.template({ id }) ? uniq([id, name]) : [id];
  }

  /** The user's resource, with its ARN if it was read. */
  private userNamed(type: Resource['type'], name: string): Resource {
    const resource = { type, id: name, name };
    return this.userResources.get(resourceKey(resource)) ?? resource;
  }
}
