import { historyLength } from '../../core/history/updates';
import type { Group, Inventory, Nodegroup, Template } from '../../core/model/inventory';
import { LEFT_OUT, type Reread, readsDespite, type SourceRead, sampleIn, WHOLE } from '../../core/model/read';
import type { Source } from '../../core/model/sources';
import { Context } from '../../core/usage/context';
import { USER_SOURCES } from '../../core/usage/users';
import { byText } from '../../core/util/collections';
import { formatNumber } from '../../core/util/text';
import { withoutRepeats } from '../records/values';
import { LIST_NAMES } from '../sources';
import { listGroups } from './groups';
import { ListReader } from './lists';
import { describeNodegroups, listNodegroupNames, readNodegroups } from './nodegroups';
import { mayHaveRefreshedAt, readRefreshes } from './refreshes';
import type { Scan } from './scan';
import { trackSetups } from './setups';
import { TemplateReader } from './templates';
import { NO_TRAIL, readTrail, type Trail, trailNotes } from './trail';
import { readUpdates } from './update-schedule';

const sampleNote = (nodegroup: Nodegroup): string[] =>
  sampleIn(nodegroup.read)
    ? [
        `Of the ${formatNumber(historyLength(nodegroup))} updates of ${nodegroup.name}, ${formatNumber(nodegroup.updates.length)} were read, so its counts are estimates.`,
      ]
    : [];

const SCANNED_LISTS = LIST_NAMES.filter((name) => name !== 'instances');
const USER_LISTS = SCANNED_LISTS.filter((name) => USER_SOURCES.includes(name));
/** These ask only about what the users need, so they are read after them. */
const LAUNCH_LISTS = SCANNED_LISTS.filter((name) => !USER_SOURCES.includes(name));

/** `known` with the resources of these names as they were just read. One that was not found is gone. */
const replaced = <T extends { name: string }>(known: T[], names: string[], fresh: T[]): T[] =>
  [...known.filter(({ name }) => !names.includes(name)), ...fresh].sort((a, b) => byText(a.name, b.name));

/** Reads an account and region from AWS, whole or in part, and gives what it has read so far as an inventory. */
export class LiveAccount {
  readonly templates: TemplateReader;
  private readonly lists: ListReader;
  private nodegroups: Nodegroup[] = [];
  private groups: Group[] = [];
  private trail: Trail = NO_TRAIL;
  /** Of the sources that are no plain list. One that was read for a single resource is whole for that resource. */
  private readonly asked = new Set<Source>(['templates', 'versions']);

  constructor(private readonly scan: Scan) {
    this.templates = new TemplateReader(scan);
    this.lists = new ListReader(scan);
  }

  inventory(): Inventory {
    const { target, now } = this.scan;
    const { nodegroups, groups, trail } = this;
    const gaps = this.scan.gaps.list();
    return {
      target,
      now,
      templates: this.templates.templates,
      nodegroups,
      groups,
      ...this.lists.lists,
      events: trail.events,
      reads: readsDespite(gaps, (source) => this.extent(source)),
      gaps,
      notes: [...nodegroups.flatMap(sampleNote), ...trailNotes(trail)],
    };
  }

  /** Everything, with the services side by side. */
  async readAll(): Promise<void> {
    const { scan } = this;
    this.ask('nodegroups', 'updates', 'groups', 'refreshes');
    const [templates, events] = [this.templates.readAll(), this.readEvents()];
    const refreshHints = Promise.all([templates, events]).then(() => mayHaveRefreshedAt(this.context()));
    const updateHints = events.then(() => ({ trail: this.trail, context: this.context() }));
    await Promise.all([
      refreshHints,
      updateHints,
      this.readUserLists(),
      (async () => {
        this.nodegroups = await readNodegroups(scan, updateHints);
      })(),
      (async () => {
        this.groups = await readRefreshes((await listGroups(scan)).groups, scan, refreshHints);
      })(),
    ]);
    const context = this.context();
    const setups = trackSetups(context, scan);
    this.groups = this.groups.map((group) => ({ ...group, setups: setups.get(group.name) }));
    // These few calls come last, and a region that fills every scan must not keep them from being made.
    await scan.inReserve(() => Promise.all(LAUNCH_LISTS.map((name) => this.lists.read(name, () => context))));
  }

  async readEvents(actions?: string[]): Promise<void> {
    this.ask('events');
    this.trail = await readTrail(this.scan, actions);
  }

  /** Every kind of user, without its history. */
  async readUsers(): Promise<void> {
    const { scan } = this;
    this.ask('nodegroups', 'groups');
    [{ nodegroups: this.nodegroups }, { groups: this.groups }] = await Promise.all([
      listNodegroupNames(scan).then((names) => describeNodegroups([...names], scan)),
      listGroups(scan),
      this.readUserLists(),
    ]);
  }

  /** Every instance that was launched from a template, in a group or not. */
  readInstances(): Promise<void> {
    return this.lists.read('instances', () => this.context());
  }

  /** What may be moving a group onto a version of this template. A refresh can bring any group to it. */
  async readRollsOf({ id, name }: Template): Promise<void> {
    const updating = this.nodegroups
      .filter(({ status, template }) => status === 'UPDATING' && (template?.id === id || template?.name === name))
      .map((nodegroup) => nodegroup.name);
    await Promise.all([this.readUpdatesOf(updating), this.readRefreshesOf(this.groups.map((group) => group.name))]);
  }

  /** One node group with its updates. */
  async readNodegroupHistory(name: string): Promise<void> {
    await this.renewNodegroups([name]);
    await this.readUpdatesOf([name]);
  }

  /** One node group with its updates, the Auto Scaling groups that EKS keeps for it, and how it launches. */
  async readNodegroup(name: string): Promise<void> {
    await this.readNodegroupHistory(name);
    const groups = this.nodegroups.find((nodegroup) => nodegroup.name === name)?.groups ?? [];
    await this.renewGroups(groups);
    await this.readLaunches(groups);
  }

  /** One Auto Scaling group with its refreshes, and how it launches. */
  async readGroup(name: string): Promise<void> {
    await this.renewGroups([name]);
    await this.readRefreshesOf([name]);
    await this.readLaunches(this.groups.some((group) => group.name === name) ? [name] : []);
  }

  /** Reads these resources of one source afresh, together where AWS allows that. Gives those for which it could. */
  async reread(source: Source, wanted: Reread[]): Promise<Reread[]> {
    if (source === 'templates' || source === 'versions' || source === 'nodegroups') {
      const done: Reread[] = [];
      for (const reread of wanted) if (await this.rereadOne(reread)) done.push(reread);
      return done;
    }
    const names = wanted.map(({ id, name = '' }) => id ?? name);
    const failures = this.scan.gaps.count;
    if (source === 'groups') await this.renewGroups(names);
    else if (source === 'refreshes') await this.readRefreshesOf(names);
    else if (source === 'updates') await this.readUpdatesOf(names);
    else if (source === 'events') await this.readEvents();
    else await this.lists.read(source, () => this.context(), wanted);
    return this.scan.gaps.count === failures ? wanted : [];
  }

  private rereadOne({ source, id, name }: Reread): Promise<boolean> {
    if (source === 'templates') return this.templates.readOne({ id, name });
    return source === 'versions' ? this.templates.confirm(id ?? '') : this.renewNodegroups([id ?? name ?? '']);
  }

  private context(): Context {
    return new Context(this.inventory(), this.scan.settings);
  }

  private ask(...sources: Source[]): void {
    for (const source of sources) this.asked.add(source);
  }

  private extent(source: Source): SourceRead {
    if (this.scan.skips(source)) return LEFT_OUT;
    if (!this.asked.has(source)) return this.lists.extent(source);
    return source === 'events' ? { ...WHOLE, byKey: this.trail.sampled } : WHOLE;
  }

  private readUserLists(): Promise<unknown> {
    return Promise.all(USER_LISTS.map((name) => this.lists.read(name, () => this.context())));
  }

  /** These groups' launch attempts, and for the users read so far, their templates and what those need. */
  private async readLaunches(groups: string[]): Promise<void> {
    const before = this.context();
    const unread = before.uses
      .filter(
        ({ source, resource, reference }) =>
          !before.template(reference) && (source !== 'groups' || resource.type === 'auto-scaling-group'),
      )
      .map(({ reference: { id, name } }) => ({ id, name }));
    for (const template of withoutRepeats(unread)) await this.templates.readOne(template);
    const context = this.context();
    const attempts = groups.map((id): Reread => ({ source: 'activities', id }));
    await Promise.all(
      LAUNCH_LISTS.map((name) => this.lists.read(name, () => context, name === 'activities' ? attempts : undefined)),
    );
  }

  private async renewNodegroups(names: string[]): Promise<boolean> {
    this.ask('nodegroups');
    const { nodegroups, isWhole } = await describeNodegroups(names, this.scan);
    const renewed = nodegroups.map((fresh) => {
      const { updates, read, listedAt } = this.nodegroups.find(({ name }) => name === fresh.name) ?? fresh;
      return { ...fresh, updates, read, listedAt };
    });
    if (isWhole) this.nodegroups = replaced(this.nodegroups, names, renewed);
    return isWhole;
  }

  private async renewGroups(names: string[]): Promise<void> {
    this.ask('groups');
    const { groups, isWhole } = await listGroups(this.scan, names);
    const known = new Map(this.groups.map((group) => [group.name, group]));
    const renewed = groups.map((fresh) => {
      const { refreshes, setups } = known.get(fresh.name) ?? fresh;
      return { ...fresh, refreshes, setups };
    });
    if (isWhole) this.groups = replaced(this.groups, names, renewed);
  }

  private async readUpdatesOf(names: string[]): Promise<void> {
    this.ask('updates');
    const read = await readUpdates(
      this.nodegroups.filter(({ name }) => names.includes(name)),
      this.scan,
    );
    this.nodegroups = replaced(this.nodegroups, names, read);
  }

  private async readRefreshesOf(names: string[]): Promise<void> {
    this.ask('refreshes');
    const read = await readRefreshes(
      this.groups.filter(({ name }) => names.includes(name)),
      this.scan,
    );
    this.groups = replaced(this.groups, names, read);
  }
}
