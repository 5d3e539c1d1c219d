import { once, uniq } from 'es-toolkit';
import { stringify } from 'safe-stable-stringify';
import type { Rollout } from '../../../core/changes/change';
import { type Edit, isSame, withValues } from '../../../core/changes/edits';
import { type Field, pitfallAt } from '../../../core/changes/field';
import type { Pitfall } from '../../../core/changes/model';
import { surelyDiffers } from '../../../core/changes/placeholders';
import { list } from '../../../core/util/text';
import type { DeclaredGroup, Manifest } from '../manifests/manifest';
import { asMembers, asNumber, at, type Members } from '../values';
import { alternatives, frozenVersion, readLinks, type Scope } from './links';
import { commonTo, referenceIn } from './resources';
import type { Stack } from './stack';
import { NODEGROUP, OTHER_TEMPLATE, SCALING_GROUP_TABLES } from './tables';

/** With no desired size, a group starts at its minimum and may since have grown to its maximum. */
function readSize(sizes: Field, desiredName: string, stack: Stack): DeclaredGroup['size'] {
  const [desired, min, max] = [sizes.get(desiredName), sizes.get('MinSize'), sizes.get('MaxSize')];
  const count = (field: Field) => asNumber(stack.resolve(field.written));
  if (count(max) === 0) return { path: max.path, nodes: 0 };
  if ((stack.resolve(sizes.get('DesiredCapacityType').written) ?? 'units') !== 'units') return undefined;
  if (desired.mayBeSet)
    return { path: desired.path, nodes: count(desired), max: count(desired) === undefined ? count(max) : undefined };
  return { path: min.path, nodes: count(min) || undefined, max: count(max) };
}

const VERSION_PROPERTIES = ['Version', 'ReleaseVersion'];

/** EKS has one call for a new version and another for the rest, and CloudFormation makes only one of them. */
function refusedTogether(old: Members, now: Members, settings: Field, movesVersion: boolean): Edit[] {
  const isEdited = (name: string) => !isSame(old[name], now[name]) && surelyDiffers(old[name], now[name]);
  const edited = uniq([...Object.keys(old), ...Object.keys(now)]).filter(isEdited);
  const others = edited.filter(
    (name) => ![...VERSION_PROPERTIES, 'LaunchTemplate', 'ForceUpdateEnabled', 'Condition'].includes(name),
  );
  const version = edited.find((name) => VERSION_PROPERTIES.includes(name) && now[name] !== undefined);
  if (others.length === 0 || (!version && !movesVersion)) return [];
  const fix = `Deploy the new version and the edit of ${list(others)} one after the other.`;
  const together = `together with ${list(others)}`;
  if (version) {
    const reason = `CloudFormation cannot update a node group's ${version} ${together}.`;
    const { path } = settings.get(version);
    return [{ ...withValues(version, old[version], now[version]), path, effect: 'refused', reason, fix }];
  }
  const reason = `Users report that a node group cannot get a new template version ${together}.`;
  const { path } = settings.get('LaunchTemplate', 'Version');
  return [{ field: 'LaunchTemplate.Version', path, effect: 'refused', isUnconfirmed: true, reason, fix }];
}

export function readNodegroup(manifest: Manifest, scope: Scope): DeclaredGroup {
  const { settings } = manifest;
  const common = commonTo(manifest, scope.stack, 'NodegroupName');
  const links = readLinks(settings.get('LaunchTemplate'), '', scope);
  const isConditional = at(settings.get('LaunchTemplate').written, 'Fn::If') !== undefined;
  return {
    kind: 'group',
    ...common,
    table: NODEGROUP,
    links,
    otherTemplate: OTHER_TEMPLATE,
    rollout: {},
    size: readSize(settings.get('ScalingConfig'), 'DesiredSize', scope.stack),
    eksSettings: isConditional ? undefined : (name) => settings.get(name),
    place: () => [manifest.file, common.values().ClusterName, common.values().Subnets],
    refusedTogether: (old, movesVersion) => refusedTogether(old, common.values(), settings, movesVersion),
    pitfalls: links.length === 1 ? links.flatMap((link) => [...frozenVersion(link, true)]) : [],
  };
}

interface UpdatePolicy {
  table: keyof typeof SCALING_GROUP_TABLES;
  rollout?: Rollout;
  pitfalls: Pitfall[];
}

function readUpdatePolicy({ root }: Manifest, stack: Stack): UpdatePolicy {
  const policy = root.get('UpdatePolicy');
  const given = (name: string) => alternatives(policy, stack).flatMap((one) => alternatives(one.get(name), stack));
  const [rolling, refresh] = [given('AutoScalingRollingUpdate'), given('AutoScalingInstanceRefresh')];
  const willReplace = given('AutoScalingReplacingUpdate').map((one) => stack.resolve(one.get('WillReplace').written));
  const mayReplace = willReplace.some((value) => value !== undefined && value !== 'false');
  if (!mayReplace && rolling.length + refresh.length === 0) return { table: 'none', pitfalls: [] };
  const resolved = stack.resolve(policy.written);
  const isCertain = (name: string) => typeof at(resolved, name) === 'object';
  const replacesGroup = at(resolved, 'AutoScalingReplacingUpdate', 'WillReplace') === 'true';
  const [rolls, refreshes] = [isCertain('AutoScalingRollingUpdate'), isCertain('AutoScalingInstanceRefresh')];
  const clash = pitfallAt(policy.get('AutoScalingInstanceRefresh'), {
    rule: 'will-fail',
    severity: 'high',
    title:
      'Its UpdatePolicy has both AutoScalingInstanceRefresh and AutoScalingRollingUpdate, which CloudFormation refuses.',
    fix: 'Keep one of the two policies.',
  });
  return {
    table: refresh.length > 0 && !mayReplace ? 'refresh' : 'rolling',
    rollout: { replacesGroup, isConditional: !replacesGroup && !rolls && !refreshes },
    pitfalls: rolls && refreshes ? [clash] : [],
  };
}

/** A launch configuration cannot be edited, so any edit of it gives the group a new one. */
function withLaunchConfiguration(values: Members, { settings }: Manifest, stack: Stack): Members {
  const declared = stack.resource(referenceIn(settings.get('LaunchConfigurationName').written).id);
  if (at(declared, 'Type') !== 'AWS::AutoScaling::LaunchConfiguration') return values;
  const properties = asMembers(stack.resolve(at(declared, 'Properties')));
  return { ...values, LaunchConfigurationName: { Ref: values.LaunchConfigurationName, ...properties } };
}

export function readScalingGroup(manifest: Manifest, scope: Scope): DeclaredGroup {
  const { settings } = manifest;
  const { stack } = scope;
  const common = commonTo(manifest, stack, 'AutoScalingGroupName');
  const holders = alternatives(settings.get('MixedInstancesPolicy'), stack).flatMap((policy) => {
    const overrides = policy.get('LaunchTemplate', 'Overrides').children();
    return [policy.get('LaunchTemplate'), ...overrides.flatMap((one) => alternatives(one, stack))];
  });
  const blocks = [
    settings.get('LaunchTemplate'),
    ...holders.map((holder) => holder.get('LaunchTemplateSpecification')),
  ];
  const links = blocks.flatMap((block) => readLinks(block, 'LaunchTemplate', scope));
  const { table, rollout, pitfalls } = readUpdatePolicy(manifest, stack);
  // Such a group is replaced for every new version, and its name is then free.
  const nameHoldsVersion = stringify(settings.get('AutoScalingGroupName').written)?.includes('LatestVersionNumber');
  return {
    kind: 'group',
    ...common,
    values: once(() => withLaunchConfiguration(common.values(), manifest, stack)),
    fixedName: nameHoldsVersion ? undefined : common.fixedName,
    table: SCALING_GROUP_TABLES[table],
    links,
    rollout: nameHoldsVersion ? {} : rollout,
    size: readSize(settings, 'DesiredCapacity', stack),
    place: () => [manifest.file, common.values().VPCZoneIdentifier ?? common.values().AvailabilityZones],
    pitfalls: [...pitfalls, ...links.flatMap((link) => [...frozenVersion(link, false)])],
  };
}
