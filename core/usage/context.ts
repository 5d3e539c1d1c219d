import { uniq } from 'es-toolkit';
import { versionHistory } from '../history/template-history';
import type { Version } from '../launch/version';
import type { Resource } from '../model/finding';
import { findingId, type RuleId, resourceKey } from '../model/finding';
import type { Group, Inventory, Nodegroup, Tags, Template, TrailEvent } from '../model/inventory';
import { muter } from '../model/mutes';
import { hasFailed, type Read } from '../model/read';
import * as resources from '../model/resources';
import type { Settings } from '../model/settings';
import type { Source } from '../model/sources';
import { groupBy } from '../util/collections';
import { versionNumbered } from './stored-versions';
import { type Use, type User, usersIn } from './users';

const mutesInForce = ({ settings, now }: Context) => muter(settings.mute, now);

/** An inventory with the links between its parts, as every rule sees it. */
export class Context {
  readonly now: number;
  readonly thresholds: Settings['thresholds'];
  readonly quotas: Settings['quotas'];
  /** The templates and Auto Scaling groups that users made, as opposed to those that AWS keeps for them. */
  readonly ownTemplates: Template[];
  readonly ownGroups: Group[];
  readonly users: User[];
  readonly uses: Use[];

  private readonly templatesById: Map<string, Template>;
  private readonly templatesByName: Map<string, Template>;
  private readonly nodegroups: Map<string, Nodegroup>;
  private readonly groups: Map<string, Group>;
  /** For each Auto Scaling group that AWS keeps, the node group or compute environment that it is kept for. */
  private readonly groupOwners = new Map<string, Resource>();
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
    this.thresholds = settings.thresholds;
    this.quotas = settings.quotas;
    this.templatesById = new Map(templates.map((template) => [template.id, template]));
    this.templatesByName = new Map(templates.map((template) => [template.name, template]));
    this.nodegroups = new Map(nodegroups.map((nodegroup) => [nodegroup.name, nodegroup]));
    this.groups = new Map(groups.map((group) => [group.name, group]));
    const environments = new Map(inventory.computeEnvironments.map((environment) => [environment.name, environment]));
    for (const group of groups) {
      const name = resources.batchEnvironmentName(group);
      if (name) this.groupOwners.set(group.name, resources.environmentResource(environments.get(name) ?? { name }));
      if (resources.isEksGroup(group))
        this.groupOwners.set(group.name, this.nodegroupNamed(resources.taggedNodegroup(group.tags) ?? group.name));
    }
    for (const nodegroup of nodegroups)
      for (const name of nodegroup.groups) this.groupOwners.set(name, resources.nodegroupResource(nodegroup));
    this.users = usersIn(inventory, (name) => this.groupOrOwner(name));
    this.uses = this.users.flatMap((user) => user.references.map((reference) => ({ ...user, reference })));
    this.usersByResource = groupBy(this.users, ({ resource }) => resourceKey(resource));
    this.usesByTemplate = groupBy(this.uses, ({ reference }) => this.template(reference));
    this.ownTemplates = templates.filter(
      (template) => !template.managed && !resources.isEksCopy(template) && !resources.isBatchCopy(template),
    );
    this.ownGroups = groups.filter(({ name }) => !this.groupOwners.has(name));
    const filed = events
      .filter(({ failure }) => !failure)
      .flatMap((event) => this.idsNamedBy(event).map((id) => ({ id, event })));
    this.successes = groupBy(filed, ({ id, event }) => `${event.action} ${id}`);
  }

  /** An id decides where there is one, since a name can be given to a new template. */
  template({ id, name = '' }: { id?: string; name?: string }): Template | undefined {
    return id ? this.templatesById.get(id) : this.templatesByName.get(name);
  }

  nodegroup(name: string | undefined): Nodegroup | undefined {
    return this.nodegroups.get(name ?? '');
  }

  group(name: string): Group | undefined {
    return this.groups.get(name);
  }

  /** Works out once what several rules need. */
  shared<T>(analyse: (context: Context) => T): T {
    if (!this.results.has(analyse)) this.results.set(analyse, analyse(this));
    return this.results.get(analyse) as T;
  }

  history(template: Template) {
    return versionHistory(template, this);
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

  /** The same, but `$Latest` is not taken for the newest of some saved versions, which may not be all. */
  resolveSurely(template: Template, version: string): Version | undefined {
    const isGuess = version === '$Latest' && template.latestVersion === undefined && template.read.extent !== 'whole';
    return isGuess ? undefined : this.resolve(template, version);
  }

  /** The users that are filed under this resource: its own record first, then the groups that AWS keeps for it. */
  usersUnder(resource: Resource): User[] {
    return this.usersByResource.get(resourceKey(resource)) ?? [];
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

  /** The node group or compute environment that AWS keeps this copy for. */
  keptFor(template: Template): Resource | undefined {
    const user = (type: Resource['type']) => this.usesOf(template).find(({ resource }) => resource.type === type);
    if (resources.isBatchCopy(template)) return user('compute-environment')?.resource;
    if (!resources.isEksCopy(template)) return undefined;
    const tagged = resources.taggedNodegroup(template.tags);
    return tagged ? this.nodegroupNamed(tagged) : user('nodegroup')?.resource;
  }

  /** What an event concerns: what the call names, else the region. */
  subjectOf({ subject }: TrailEvent): Resource {
    const name = subject?.name ?? subject?.id;
    if (!subject || !name) return resources.regionResource(this.inventory.target);
    if (subject.type === 'nodegroup') return this.nodegroupNamed(name);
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

  /** A rule defers to another only when that one runs. */
  runs(rule: RuleId): boolean {
    return !this.settings.disabledRules.includes(rule);
  }

  /** Whether a finding of this rule on this resource would be shown: the rule runs, and no mute matches. */
  reports(rule: RuleId, resource: Resource): boolean {
    const { target } = this.inventory;
    const finding = { id: findingId(target, rule, resource), rule, resource, ...target };
    return this.runs(rule) && !this.shared(mutesInForce)(finding, this.tags(resource));
  }

  failedToRead(...sources: Source[]): boolean {
    return sources.some((source) => hasFailed(this.read(source)));
  }

  /** Whether something that this user names, and that the read does not show, is known not to exist. */
  provesAbsence(read: Read, { resource }: User): boolean {
    return read.extent === 'whole' && (read.forUsers?.has(resourceKey(resource)) ?? true);
  }

  /** The ids under which a call is filed. A call on a missing template is filed under its name too. */
  private idsNamedBy(event: TrailEvent): string[] {
    const { type, id, name } = this.subjectOf(event);
    return type === 'launch-template' && !this.template({ id }) ? uniq([id, name]) : [id];
  }

  private nodegroupNamed(name: string): Resource {
    return resources.nodegroupResource(this.nodegroup(name) ?? { name });
  }

  /** What an Auto Scaling group's findings are filed under: itself, or what AWS keeps it for. */
  groupOrOwner(name: string): Resource {
    return this.groupOwners.get(name) ?? resources.groupResource(this.group(name) ?? { name });
  }
}
