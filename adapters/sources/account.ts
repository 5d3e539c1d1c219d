import { difference } from 'es-toolkit';
import type { Inventory, Template } from '../../core/model/inventory';
import {
  LEFT_OUT,
  NOT_GIVEN,
  type Reads,
  type Reread,
  readsDespite,
  type SourceRead,
  WHOLE,
} from '../../core/model/read';
import { SCANNED_SOURCES, SOURCE_NAMES, SOURCES, type Source } from '../../core/model/sources';
import { Context } from '../../core/usage/context';
import { USER_SOURCES } from '../../core/usage/users';
import type { Scan } from '../aws/scan';
import { adapterFor, inOrder, mapSources, nest, withoutSecrets } from '.';
import { withoutRepeats } from './common/values';
import { type Items, idOrName, type Job, type Named } from './source';

/** These ask only about what the templates and their users need, so they are read last. */
const NEEDS: Source[] = ['images', 'keyPairs', 'securityGroups'];
const READ_LAST: Source[] = ['activities', ...NEEDS];

const named = (names: string[]): Named[] => names.map((name) => ({ name }));

/** Reads an account and region from AWS, whole or in part, and gives what it has read so far as an inventory. */
export class LiveAccount {
  private readonly items = new Map<Source, Map<string, Named>>();
  /** A source that was read for a single resource counts as whole, which it is for that resource. */
  private readonly reads: Partial<Reads> = { templates: WHOLE, versions: WHOLE };
  /** The reads of whole sources, which other sources may wait for. */
  private readonly running = new Map<Source, Promise<boolean>>();
  private readonly postponed: (() => Promise<void>)[] = [];
  /** Kept until the next read ends, so that sources share what they work out from it. */
  private latestContext?: Context;

  constructor(readonly scan: Scan) {}

  itemsOf<S extends Source>(source: S): Items[S] {
    return inOrder(source, [...(this.items.get(source)?.values() ?? [])]) as Items[S];
  }

  inventory(): Inventory {
    const { scan } = this;
    const gaps = scan.gaps.list();
    const inventory: Inventory = {
      target: scan.target,
      now: scan.now,
      ...nest(mapSources((source) => this.itemsOf(source))),
      reads: readsDespite(gaps, (source) => (scan.skips(source) ? LEFT_OUT : (this.reads[source] ?? NOT_GIVEN))),
      gaps,
      notes: [],
    };
    return { ...inventory, notes: SOURCE_NAMES.flatMap((source) => adapterFor(source).notes?.(inventory) ?? []) };
  }

  /** Reads a source, or only these resources of it, afresh. Gives whether every call worked. */
  async read(source: Source, only?: Named[]): Promise<boolean> {
    const { scan } = this;
    if (scan.skips(source)) return true;
    const items = this.items.get(source) ?? new Map<string, Named>();
    this.items.set(source, items);
    let hasWorked = true;
    const job: Job<Named> = {
      source,
      scan,
      only,
      items,
      put(fresh) {
        for (const item of fresh) items.set(idOrName(item), item);
      },
      parse(schema, records = []) {
        const parsed = records.flatMap((record) => schema.parse(record) ?? []);
        return withoutSecrets(source, parsed);
      },
      async attempt(work, about) {
        const worked = await scan.gaps.attempt({ source, action: SOURCES[source].actions[0], ...about }, work);
        hasWorked &&= worked;
        return worked;
      },
      itemsOf: async (other) => {
        if (!only) await this.running.get(other);
        return this.itemsOf(other);
      },
      context: async (...waitFor) => {
        await Promise.all(waitFor.map((other) => this.running.get(other)));
        return this.context();
      },
      read: (other, some) => this.read(other, some),
      afterwards: (work) => this.postponed.push(work),
    };
    const read: SourceRead = (await adapterFor(source).read(job)) ?? WHOLE;
    this.reads[source] = read.byKey ? { ...read, byKey: { ...this.reads[source]?.byKey, ...read.byKey } } : read;
    this.latestContext = undefined;
    return hasWorked;
  }

  /** Everything that the rules use. */
  async readAll(): Promise<void> {
    await this.readSideBySide(difference(SCANNED_SOURCES, READ_LAST));
    // A region that uses up every scan's time must not keep these few calls from being made.
    await this.scan.inReserve(() => this.readSideBySide(READ_LAST));
  }

  /** Every kind of user, without its history. */
  readUsers(): Promise<void> {
    return this.readSideBySide(USER_SOURCES);
  }

  readEvents(actions: string[]): Promise<boolean> {
    return this.read('events', named(actions));
  }

  /** One template with its versions. Gives nothing if it does not exist, or could not be looked up. */
  async readTemplate(reference: Named): Promise<Template | undefined> {
    await this.reread('templates', [{ source: 'templates', ...reference }]);
    return this.context().template(reference);
  }

  /** One node group with its updates. */
  async readNodegroupHistory(name: string): Promise<void> {
    await this.read('nodegroups', [{ name }]);
    await this.read('updates', [{ name }]);
  }

  /** One node group with its updates, the Auto Scaling groups that EKS keeps for it, and how it launches. */
  async readNodegroup(name: string): Promise<void> {
    await this.readNodegroupHistory(name);
    const groups = named(this.context().nodegroup(name)?.groups ?? []);
    await this.read('groups', groups);
    await this.readLaunches(groups);
  }

  /** One Auto Scaling group with its refreshes, and how it launches. */
  async readGroup(name: string): Promise<void> {
    await this.read('groups', [{ name }]);
    await this.read('refreshes', [{ name }]);
    await this.readLaunches(this.context().group(name) ? [{ name }] : []);
  }

  /** Reads these resources of one source afresh, together where AWS allows that. Gives those for which it worked. */
  async reread(source: Source, wanted: Reread[]): Promise<Reread[]> {
    if (source !== 'templates' && source !== 'versions' && source !== 'nodegroups')
      return (await this.read(source, source === 'events' ? undefined : wanted)) ? wanted : [];
    const done: Reread[] = [];
    for (const one of wanted) {
      const hasWorked = await this.read(source, [one]);
      if (hasWorked && (source !== 'templates' || (await this.read('versions', [one])))) done.push(one);
    }
    return done;
  }

  /** What has been read so far. */
  context(): Context {
    this.latestContext ??= new Context(this.inventory(), this.scan.settings);
    return this.latestContext;
  }

  private async readSideBySide(sources: readonly Source[]): Promise<void> {
    for (const source of sources) this.running.set(source, this.read(source));
    await Promise.all(this.running.values());
    for (const work of this.postponed.splice(0)) await work();
    this.latestContext = undefined;
  }

  /** These groups' activities, and for the users read so far, their templates and what those need. */
  private async readLaunches(groups: Named[]): Promise<void> {
    const context = this.context();
    const unread = context.uses
      .filter(({ source, resource }) => source !== 'groups' || resource.type === 'auto-scaling-group')
      .flatMap(({ reference }) => (context.template(reference) ? [] : { id: reference.id, name: reference.name }));
    for (const template of withoutRepeats(unread)) await this.readTemplate(template);
    await Promise.all([this.read('activities', groups), this.readSideBySide(NEEDS)]);
  }
}
