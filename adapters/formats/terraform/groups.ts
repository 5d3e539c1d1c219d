/** What an apply does to one `aws_eks_node_group` or `aws_autoscaling_group`. */
import { mapValues, omit, uniq } from 'es-toolkit';
import type { GroupChange, Link, Lookup, Rollout } from '../../../core/changes/change';
import { type Edit, type FieldTable, type Treatment, treatmentOf, withValues } from '../../../core/changes/edits';
import { Field } from '../../../core/changes/field';
import { dotted, keysOnly, type Path, type Pitfall, scalarText } from '../../../core/changes/model';
import { isRecord } from '../../../core/util/collections';
import { count, formatNumber } from '../../../core/util/text';
import { asList, asNumber, asTags, asText, at } from '../values';
import type { Configuration } from './configuration';
import type { PlanContext } from './context';
import { differs, isUnset, type PlanEntry, replaceUnknowns, UNKNOWN } from './entries';
import type { Linker } from './references';
import { NODE_GROUP, scalingGroupTable } from './tables';

/** A node group's attributes that EKS fills in when the configuration leaves them out. */
const COMPUTED = ['ami_type', 'disk_size', 'instance_types', 'release_version', 'version'];

/** Whether the configuration surely gives an attribute that the provider would otherwise compute. */
function isConfigured(entry: PlanEntry, name: string, configuration: Configuration): boolean {
  const { action, before, after } = entry;
  const value = after[name];
  if (isUnset(value)) return false;
  const keepsState = action === 'update' || action === 'keep';
  if (value !== UNKNOWN && (!keepsState || differs(before[name], value) === 'yes')) return true;
  if (name === 'instance_types' && value !== UNKNOWN) return !configuration.omits(entry, [name]);
  // Operators are not shown, so with a second origin this may be a conditional that gives null.
  const [origin, second] = configuration.origins(entry, [name]);
  if (!origin || second) return false;
  return (
    origin.kind === 'other' || (origin.kind === 'constant' && scalarText(origin.value ?? value) === scalarText(value))
  );
}

function eksSettings(entry: PlanEntry, configuration: Configuration): GroupChange['eksSettings'] {
  const names = COMPUTED.filter((name) => isConfigured(entry, name, configuration));
  // A block that is unknown as a whole may not be there at all.
  if (entry.after.remote_access !== UNKNOWN) names.push('remote_access');
  function lookup(shown: string[]): Lookup {
    const settings = new Field(Object.fromEntries(shown.map((name) => [name, entry.after[name]])));
    return (name) => settings.get(name);
  }
  // State cannot tell a computed value from a configured one, so one that changes counts as newly configured.
  return {
    before: lookup(names.filter((name) => differs(entry.before[name], entry.after[name]) === 'no')),
    after: lookup(names),
  };
}

/** A mixed policy less the templates that it names, which are judged as references. */
function mixedSettings(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(mixedSettings);
  return isRecord(value) ? mapValues(omit(value, ['launch_template_specification']), mixedSettings) : value;
}

/** A block without the members that are not set, and a list of tags as a map. */
function forDisplay(name: string, value: unknown): unknown {
  const known = replaceUnknowns(value, () => 'not known yet');
  if (name === 'tag' && Array.isArray(known)) return asTags(known);
  const withoutUnset = (_: string, part: unknown) => (isUnset(part) ? undefined : part);
  return isUnset(known) ? undefined : JSON.parse(JSON.stringify(known, withoutUnset));
}

function edit(entry: PlanEntry, name: string, treatment: Treatment, doubt?: Edit['doubt']): Edit {
  const [before, after] = [entry.before, entry.after].map((side) => forDisplay(name, at(side, name)));
  const shown = entry.isSensitive(name) ? { field: name } : withValues(name, before, after);
  return { ...shown, path: [name], ...treatment, doubt };
}

/** What replaces the group, other than its template. A name may be made from the template's version. */
function replacementCauses(entry: PlanEntry, table: FieldTable, configuration: Configuration): Edit[] {
  if (entry.action !== 'replace') return [];
  if (entry.replacePaths.length === 0)
    return [{ field: 'a replacement that was asked for', path: [], effect: 'replaces' }];
  const isFromTemplate = (name: string) =>
    name === 'launch_template' ||
    (entry.after[name] === UNKNOWN && configuration.origins(entry, [name]).every(({ kind }) => kind === 'template'));
  const names = uniq(entry.replacePaths.flatMap((path) => keysOnly(path).slice(0, 1)));
  return names
    .filter((name) => !isFromTemplate(name))
    .map((name) => ({ ...edit(entry, name, treatmentOf(table, [name])), effect: 'replaces', reason: undefined }));
}

function readEdits(entry: PlanEntry, table: FieldTable, configuration: Configuration): Edit[] {
  if (entry.action !== 'update' && entry.action !== 'replace') return [];
  const causes = entry.renamedFrom ? [] : replacementCauses(entry, table, configuration);
  const others = uniq([...Object.keys(entry.before), ...Object.keys(entry.after)]).flatMap((name) => {
    const [before, after] = [entry.before[name], entry.after[name]].map(mixedSettings);
    const treatment = treatmentOf(table, [name], before, after);
    // The plan says what replaces a group. The table is needed for that only when the group has a new address.
    const isDecidedByPlan = treatment.effect === 'replaces' && !entry.renamedFrom;
    if (treatment.effect === 'ignored' || isDecidedByPlan || causes.some(({ field }) => field === name)) return [];
    // In a replacement, what is unknown is being computed anew, unless the configuration gives it.
    if (entry.action === 'replace' && after === UNKNOWN && !isConfigured(entry, name, configuration)) return [];
    const answer = differs(before, after);
    return answer === 'no' ? [] : edit(entry, name, treatment, answer === 'maybe' ? 'unknown' : undefined);
  });
  return [...causes, ...others];
}

/** The apply lowers a desired size that something else raised. `sizes` is left out where they may not be printed. */
function sizeReset(path: Path, sizes?: { from: number; to: number }): Pitfall {
  const amount = sizes
    ? ` from ${formatNumber(sizes.from)} to ${formatNumber(sizes.to)}, which removes ${count(sizes.from - sizes.to, 'node')}`
    : '';
  return {
    rule: 'size-reset',
    severity: 'medium',
    path,
    title: `Something else raised ${path.at(-1)}, and this apply lowers it${amount}.`,
    evidence: sizes ? { nodes: sizes.from - sizes.to, ...sizes } : { field: dotted(path) },
    fix: `Add \`lifecycle { ignore_changes = [${keysOnly(path).join('[0].')}] }\` to the group.`,
  };
}

function readSizes(entry: PlanEntry, path: Path, drift: PlanEntry | undefined): Partial<GroupChange> {
  const maxPath = path.with(-1, 'max_size');
  const [applied, from, to] = [drift?.before, entry.before, entry.after].map((side) => asNumber(at(side, ...path)));
  const [maxBefore, maxAfter] = [entry.before, entry.after].map((side) => asNumber(at(side, ...maxPath)));
  const countsInstances = (asText(entry.before.desired_capacity_type) ?? 'units') === 'units';
  const isShown = countsInstances && !entry.isSensitive(...path);
  const isReset = applied !== undefined && from !== undefined && to !== undefined && applied < from && to < from;
  const nodes = isShown ? (from ?? to) : undefined;
  const emptiedBy = to === 0 ? path : maxAfter === 0 ? maxPath : undefined;
  return {
    nodes,
    maxNodes: isShown && nodes === undefined ? maxBefore : undefined,
    emptied: from ? emptiedBy : undefined,
    pitfalls: isReset ? [sizeReset(path, isShown ? { from, to } : undefined)] : [],
  };
}

const withAlias = (links: Link[], effect: NonNullable<Link['alias']>['effect']): Link[] =>
  links.map((link) => ({ ...link, alias: { effect } }));

function readNodeGroup(entry: PlanEntry, links: Link[], context: PlanContext) {
  const [cluster, name] = ['cluster_name', 'node_group_name'].map((key) => asText(entry.before[key]));
  return {
    inAccount: { name: cluster && name && `${cluster}/${name}` },
    links: withAlias(links, 'loops'),
    rollout: {},
    edits: readEdits(entry, NODE_GROUP, context.configuration),
    eksSettings: eksSettings(entry, context.configuration),
    ...readSizes(entry, ['scaling_config', 0, 'desired_size'], context.drift(entry)),
  };
}

function readScalingGroup(entry: PlanEntry, links: Link[], context: PlanContext) {
  const refresh = at(entry.after, 'instance_refresh', 0);
  const evenIfSame = at(refresh, 'preferences', 0, 'skip_matching') !== true;
  const rollout: Rollout | undefined = isUnset(entry.after.instance_refresh) ? undefined : { evenIfSame };
  const triggers = evenIfSame ? asList(at(refresh, 'triggers')).flatMap((name) => asText(name) ?? []) : [];
  return {
    inAccount: { name: asText(entry.before.name) },
    links: rollout ? withAlias(links, 'starts-no-refresh') : links,
    rollout,
    edits: readEdits(entry, scalingGroupTable(triggers), context.configuration),
    ...readSizes(entry, ['desired_capacity'], context.drift(entry)),
  };
}

export function readGroup(entry: PlanEntry, linker: Linker, context: PlanContext): GroupChange {
  const read = entry.type === 'aws_eks_node_group' ? readNodeGroup : readScalingGroup;
  const links = entry.action === 'delete' ? [] : linker.links(entry);
  const { renamedFrom, swappedFor } = entry;
  return { kind: 'group', ...context.resourceChange(entry), renamedFrom, swappedFor, ...read(entry, links, context) };
}
