import { uniq } from 'es-toolkit';
import { keysOnly, type Path, scalarText } from '../../../core/changes/model';
import type { PlannedGroup } from '../../../core/changes/plan/plan';
import { isRecord } from '../../../core/util/collections';
import { asList, asNumber, asText, at } from '../values';
import { type Change, differs, isUnset, UNKNOWN } from './change';
import type { Configuration } from './configuration';
import type { PlanContext } from './context';
import type { Linker } from './references';

/** A node group's attributes that EKS fills in when the configuration leaves them out. */
const COMPUTED = ['ami_type', 'disk_size', 'instance_types', 'release_version', 'version'];

/** Whether the configuration surely gives an attribute that the provider would otherwise compute. */
function isConfigured(change: Change, name: string, configuration: Configuration): boolean {
  const { action, before, after } = change;
  const value = after[name];
  if (isUnset(value)) return false;
  const keepsState = action === 'update' || action === 'keep';
  if (value !== UNKNOWN && (!keepsState || differs(before[name], value) === 'yes')) return true;
  if (name === 'instance_types' && value !== UNKNOWN) return !configuration.omits(change, [name]);
  // Operators are not shown, so with a second origin this may be a conditional that gives null.
  const [origin, second] = configuration.origins(change, [name]);
  if (!origin || second) return false;
  return (
    origin.kind === 'other' || (origin.kind === 'constant' && scalarText(origin.value ?? value) === scalarText(value))
  );
}

function configuredSettings(change: Change, configuration: Configuration): PlannedGroup['configured'] {
  const names = COMPUTED.filter((name) => isConfigured(change, name, configuration));
  // A block that is unknown as a whole may not be there at all.
  if (change.after.remote_access !== UNKNOWN) names.push('remote_access');
  const values = (shown: string[]) => Object.fromEntries(shown.map((name) => [name, change.after[name]]));
  // State cannot tell a computed value from a configured one, so one that changes counts as newly configured.
  return {
    before: values(names.filter((name) => differs(change.before[name], change.after[name]) === 'no')),
    after: values(names),
  };
}

/** In a replacement, what is unknown is being computed anew, unless the configuration gives it. */
function editedAmong(change: Change, names: string[], configuration: Configuration): string[] {
  return names.filter((name) => {
    const [before, after] = [change.before[name], change.after[name]];
    if (change.action === 'replace' && after === UNKNOWN) return isConfigured(change, name, configuration);
    return differs(before, after) !== 'no';
  });
}

/** What replaces the group, other than its template. A name may be made from the template's version. */
function replacementCauses(change: Change, configuration: Configuration): string[] {
  if (change.action !== 'replace') return [];
  if (change.replacePaths.length === 0) return ['a replacement that was asked for'];
  const isFromTemplate = (name: string) =>
    name === 'launch_template' ||
    (change.after[name] === UNKNOWN && configuration.origins(change, [name]).every(({ kind }) => kind === 'template'));
  return change.replacePaths.flatMap((path) => keysOnly(path).slice(0, 1)).filter((name) => !isFromTemplate(name));
}

/** A mixed policy less the templates that it names, which are judged as references. */
function mixedSettings(value: unknown): unknown {
  if (!isRecord(value)) return Array.isArray(value) ? value.map(mixedSettings) : value;
  const others = Object.entries(value).filter(([name]) => name !== 'launch_template_specification');
  return Object.fromEntries(others.map(([name, member]) => [name, mixedSettings(member)]));
}

function refreshEdits(
  change: Change,
  context: PlanContext,
): Pick<PlannedGroup, 'refresh' | 'rollingEdits' | 'carriedEdits'> {
  const { before, after } = change;
  const edited = (names: string[]) => editedAmong(change, names, context.configuration);
  const carriedEdits = edited(['vpc_zone_identifier']);
  if (isUnset(after.instance_refresh)) return { rollingEdits: [], carriedEdits };
  const block = at(after, 'instance_refresh', 0);
  const skipsMatching = at(block, 'preferences', 0, 'skip_matching') === true;
  const triggers = asList(at(block, 'triggers'))
    .flatMap((name) => asText(name) ?? [])
    .map((name) => (name === 'tags' ? 'tag' : name))
    .filter((name) => name !== 'launch_template' && name !== 'mixed_instances_policy');
  const isMixEdited =
    differs(mixedSettings(before.mixed_instances_policy), mixedSettings(after.mixed_instances_policy)) !== 'no';
  const rollingEdits = [
    ...edited(['launch_configuration', ...(skipsMatching ? [] : triggers)]),
    ...(isMixEdited ? ['mixed_instances_policy'] : []),
  ];
  return { refresh: { skipsMatching }, rollingEdits, carriedEdits };
}

function sizes(change: Change, path: Path, drift: Change | undefined): Pick<PlannedGroup, 'nodes' | 'sizeReset'> {
  const [applied, from, to] = [drift?.before, change.before, change.after].map((side) => asNumber(at(side, ...path)));
  const countsInstances = (asText(change.before.desired_capacity_type) ?? 'units') === 'units';
  const isShown = countsInstances && !change.isSensitive(...path);
  const isReset = applied !== undefined && from !== undefined && to !== undefined && applied < from && to < from;
  return {
    nodes: isShown ? (from ?? to) : undefined,
    sizeReset: isReset ? { path, ...(isShown && { from, to }) } : undefined,
  };
}

export function readGroup(change: Change, linker: Linker, context: PlanContext): PlannedGroup {
  const { configuration } = context;
  const isNodegroup = change.type === 'aws_eks_node_group';
  const { rollingEdits, carriedEdits, refresh } = isNodegroup
    ? {
        rollingEdits: editedAmong(change, ['version', 'release_version'], configuration),
        carriedEdits: [],
        refresh: undefined,
      }
    : refreshEdits(change, context);
  return {
    refresh,
    carriedEdits,
    rollingEdits: uniq([...replacementCauses(change, configuration), ...rollingEdits]),
    rollsSurely: change.action === 'replace' || rollingEdits.some((name) => change.after[name] !== UNKNOWN),
    action: change.action,
    references: linker.references(change),
    configured: configuredSettings(change, configuration),
    ...sizes(change, isNodegroup ? ['scaling_config', 0, 'desired_size'] : ['desired_capacity'], context.drift(change)),
    ...context.subject(change),
  };
}
