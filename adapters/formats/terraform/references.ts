/** Links a group to the templates that it names: by their values first, then through the configuration. */
import { uniq } from 'es-toolkit';
import { type Choice, isNew, type Link, type TemplateChange } from '../../../core/changes/change';
import { isAlias, type Path } from '../../../core/changes/model';
import { groupBy } from '../../../core/util/collections';
import { asList, asNumber, asText, at, type Members } from '../values';
import { type Configuration, type Origin, within } from './configuration';
import { differs, isUnset, type PlanEntry, UNKNOWN, valueAt } from './entries';
import type { StandardModules } from './standard-modules';

/** A block that names a template. In a mixed policy, its keys have a prefix. */
interface Slot {
  path: Path;
  prefix: '' | 'launch_template_';
}

const MIXED: Path = ['mixed_instances_policy', 0, 'launch_template', 0];
const SPECIFICATION: Path = ['launch_template_specification', 0];

function slots({ before, after }: PlanEntry): Slot[] {
  const overrides = Math.max(...[before, after].map((side) => asList(at(side, ...MIXED, 'override')).length));
  const mixed = [MIXED, ...Array.from({ length: overrides }, (_, index) => [...MIXED, 'override', index])];
  return [
    { path: ['launch_template', 0], prefix: '' },
    ...mixed.map((path): Slot => ({ path: [...path, ...SPECIFICATION], prefix: 'launch_template_' })),
  ];
}

function named(side: Members, { path, prefix }: Slot) {
  const block = valueAt(side, ...path);
  if (!block) return undefined;
  // When an Auto Scaling group gets another template's name, the provider plans this word as the id.
  const id = valueAt(block, `${prefix}id`);
  return {
    id: id === 'unknown' ? UNKNOWN : id,
    name: valueAt(block, `${prefix}name`),
    version: valueAt(block, 'version'),
  };
}

function versionFrom(value: unknown): Choice['version'] {
  if (isAlias(value)) return value;
  return isUnset(value) ? '$Default' : asNumber(value);
}

const accountName = ({ id, name }: { id?: unknown; name: unknown }) => ({ id: asText(id), name: asText(name) });

export class Linker {
  private readonly index: Map<string, { template: TemplateChange }[]>;

  constructor(
    templates: Map<PlanEntry, TemplateChange>,
    private readonly configuration: Configuration,
    private readonly modules: StandardModules,
  ) {
    const entries = [...templates].flatMap(([entry, template]) => {
      const { address, module, type, name, before, after } = entry;
      const handles = [
        ['id', before.id],
        ['old name', before.name],
        ['name', after.name],
        ...uniq([address, within(module, `${type}.${name}`)]).map((form) => ['address', form]),
      ];
      return handles.flatMap(([kind, value]) => (asText(value) ? { key: `${kind} ${value}`, template } : []));
    });
    this.index = groupBy(entries, ({ key }) => key);
  }

  /** Undefined unless exactly one fits. Names repeat across regions. */
  private find(kind: string, value: unknown, group?: PlanEntry): TemplateChange | undefined {
    const all = typeof value === 'string' ? (this.index.get(`${kind} ${value}`) ?? []) : [];
    const region = asText(group?.after.region);
    const fitting = region ? all.filter(({ template }) => (template.region ?? region) === region) : all;
    return fitting.length === 1 ? fitting[0]?.template : undefined;
  }

  private configured(origins: Origin[]): TemplateChange | undefined {
    const found = uniq(
      origins.flatMap((origin) => (origin.kind === 'template' ? [this.find('address', origin.address)] : [])),
    );
    return found.length === 1 ? found[0] : undefined;
  }

  private follows(origins: Origin[], template: TemplateChange | undefined): Link['follows'] {
    const kinds = origins.flatMap((origin): Link['follows'][] => {
      if (origin.kind !== 'template') return origin.kind === 'null' ? [] : [origin.kind];
      const source = this.find('address', origin.address);
      if (source && source !== template) return ['other'];
      if (origin.attribute === 'latest_version') return ['latest'];
      return [origin.attribute === 'default_version' ? 'default' : 'hidden'];
    });
    const [kind = 'constant', second] = uniq(kinds);
    return second ? 'hidden' : kind;
  }

  private link(group: PlanEntry, slot: Slot): Link | undefined {
    const [old, planned] = [named(group.before, slot), named(group.after, slot)];
    if (!old && !planned) return undefined;
    const origins = (key: string) => this.configuration.origins(group, [...slot.path, key]);
    const path = [...slot.path, 'version'];
    const was = old && (this.find('id', old.id) ?? (old.id ? undefined : this.find('old name', old.name, group)));
    const before = old && { template: was, inAccount: accountName(old), version: versionFrom(old.version) };
    if (!planned) return { path, before, changes: true, follows: 'hidden' };

    // Of id and name, the one that the configuration does not give is unknown, or keeps its old value.
    const isRenamed = asText(planned.name) !== undefined && planned.name !== old?.name;
    const isReplaced = was?.action === 'replace';
    const isRepointed = planned.id === UNKNOWN || (planned.name === UNKNOWN && isReplaced);
    const isNamed = !planned.id || (isRenamed && (isRepointed || planned.id === old?.id));
    const byValue = isNamed ? this.find('name', planned.name, group) : this.find('id', planned.id);
    const own = this.find('address', this.modules.ownTemplate(group));
    const template = isRepointed
      ? (this.configured([...origins(`${slot.prefix}id`), ...origins(`${slot.prefix}name`)]) ??
        (isReplaced && !isRenamed ? was : byValue) ??
        (own && isNew(own) ? own : undefined))
      : byValue;
    const isOmitted = planned.version === UNKNOWN && this.configuration.omits(group, path);
    const version = isOmitted ? '$Default' : versionFrom(planned.version);
    const after = { template, inAccount: accountName(isNamed ? { name: planned.name } : planned), version };
    const changes =
      !old || isRepointed || isRenamed || differs([old.id, old.version], [planned.id, planned.version]) !== 'no';
    const shown = this.follows(origins('version'), template);
    const follows = shown === 'hidden' && own && own === template ? this.modules.follows(group) : shown;
    return { path, before, after, changes, follows };
  }

  links(group: PlanEntry): Link[] {
    return slots(group).flatMap((slot) => this.link(group, slot) ?? []);
  }
}
