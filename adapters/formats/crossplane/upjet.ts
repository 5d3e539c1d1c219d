/**
 * Crossplane's provider-upjet-aws, as of v2.6.0. It runs the code of Terraform's AWS provider, but never replaces a
 * resource: one edited field that would need that blocks the whole update (upjet's `assertNoForceNew`).
 */
import { once } from 'es-toolkit';
import { each, type FieldTable, isAbsent, type Treatment, unordered } from '../../../core/changes/edits';
import { scalarText } from '../../../core/changes/model';
import { isRecord } from '../../../core/util/collections';
import { launchSettings } from '../manifests/launch';
import type { Kinds, Reader } from '../manifests/manifest';
import { isBlock, providerName, TEXT_BOOLEANS, WRAPPED } from '../terraform/attributes';
import { toLaunchData } from '../terraform/launch-data';
import { asMembers, asNumber, asText, type Members } from '../values';
import { blockShapes } from './block-shapes';
import { EKS_VERSION, readNodegroup, readScalingGroup } from './groups';
import { crossplaneName, externalName, initialSetting, isRetained } from './settings';
import { emptyBlocks, templateLoops } from './template-loops';
import { plainValues } from './values';

const REFUSED: Treatment = {
  effect: 'refused',
  reason:
    'It needs a new resource, and Crossplane never replaces one. Every update of the resource fails until it is undone.',
};

/** Late initialization copies what AWS reports into the spec, where it stays when the manifest leaves it out. */
const LAUNCH_SETTING = (before: unknown, after: unknown): Treatment => {
  if (isAbsent(before)) return { effect: 'may-write-version' };
  if (!isAbsent(after)) return { effect: 'writes-version' };
  const reason = 'Crossplane may have copied the value into the spec, and then removing it changes nothing.';
  return { effect: 'may-write-version', isPossible: true, reason };
};

const LAUNCH_TEMPLATE: FieldTable = {
  fields: {
    ...each('name namePrefix', REFUSED),
    ...each('tags tagsAll defaultVersion updateDefaultVersion includeWhen forEach', 'ignored'),
    ...each('vpcSecurityGroupIds securityGroupNames networkInterfaces.securityGroups', unordered(LAUNCH_SETTING)),
    description: (before, after) => ({ ...LAUNCH_SETTING(before, after), gain: 'nothing' }),
    maintenanceOptions: {
      effect: 'never-arrives',
      reason: 'The provider writes no version for an edit of maintenanceOptions alone.',
      fix: 'Make it together with another edit of the template.',
    },
    region: 'may-roll',
  },
  otherwise: LAUNCH_SETTING,
};

/** The template and its version are judged as links. */
const NODE_GROUP: FieldTable = {
  fields: {
    ...each('amiType capacityType clusterName diskSize instanceTypes nodeRoleArn remoteAccess', REFUSED),
    ...each('subnetIds remoteAccess.sourceSecurityGroupIds', unordered(REFUSED)),
    ...each('version releaseVersion', EKS_VERSION),
    ...each(
      'launchTemplate labels taint tags scalingConfig updateConfig nodeRepairConfig forceUpdateVersion',
      'ignored',
    ),
  },
};

/** A refresh starts only for the launch source, and for the fields in `triggers`, which has Terraform's names. */
const scalingGroupTable = (triggers: string[]): FieldTable => ({
  fields: {
    ...each(
      `minSize maxSize desiredCapacity desiredCapacityType capacityRebalance context defaultCooldown defaultInstanceWarmup
      enabledMetrics metricsGranularity forceDelete forceDeleteWarmPool healthCheckGracePeriod healthCheckType
      ignoreFailedScalingActivities instanceMaintenancePolicy instanceRefresh loadBalancers minElbCapacity
      protectFromScaleIn serviceLinkedRoleArn suspendedProcesses tag tags targetGroupArns terminationPolicies
      trafficSource waitForCapacityTimeout waitForElbCapacity warmPool availabilityZoneDistribution`,
      'ignored',
    ),
    ...each('vpcZoneIdentifier availabilityZones placementGroup', unordered('carried')),
    ...each(['launchConfiguration', 'mixedInstancesPolicy', ...triggers.map(crossplaneName)].join(' '), 'rolls'),
    ...each('launchTemplate mixedInstancesPolicy.launchTemplate.launchTemplateSpecification', 'ignored'),
    initialLifecycleHook: unordered(REFUSED),
  },
});

/** The settings as Terraform's provider gets them. A placeholder may stand for a whole map or list. */
function toAttributes(block: Members): Members {
  const entries = Object.entries(block).map(([key, value]) => {
    const name = key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    if (name === 'tags') return [name, isRecord(value) ? value : { '*': value }];
    if (WRAPPED.has(name)) return [name, [value].flat()];
    if (TEXT_BOOLEANS.has(name)) return [name, scalarText(value)];
    const items = [value].flat();
    return [name, isBlock(name) && items.every(isRecord) ? items.map((item) => toAttributes(asMembers(item))) : value];
  });
  return Object.fromEntries(entries);
}

const ownName = (ec2Name: string): string => crossplaneName(providerName(ec2Name));

const readTemplate: Reader = (manifest) => {
  const { settings } = manifest;
  const values = once(() => plainValues(manifest));
  const launch = launchSettings(manifest, () => toLaunchData(toAttributes(values()), true).data, settings, ownName);
  const movesDefault = settings.get('updateDefaultVersion').written === true;
  return {
    kind: 'template',
    table: LAUNCH_TEMPLATE,
    values,
    launch: Object.assign(launch, { setting: (name: string) => initialSetting(manifest, name) }),
    defaultVersion: movesDefault ? 'latest' : asNumber(settings.get('defaultVersion').value),
    isRetained: isRetained(manifest),
    inAccount: { id: asText(externalName(manifest).value), name: asText(settings.get('name').value) },
    emptyBlocks: emptyBlocks(manifest),
    pitfalls: [...templateLoops(manifest), ...blockShapes(manifest)],
  };
};

const readAutoScalingGroup: Reader = (manifest, side) => {
  const refresh = manifest.settings.get('instanceRefresh');
  // With skipMatching, a refresh spares the instances that have the right template, so a trigger replaces none.
  const triggers = refresh.get('preferences', 'skipMatching').value === true ? [] : refresh.get('triggers').children();
  return readScalingGroup(manifest, side, scalingGroupTable(triggers.map(({ written }) => scalarText(written))));
};

const readGroup: Reader = (manifest, side) => readNodegroup(manifest, side, NODE_GROUP, REFUSED);

/** Each kind is there twice: for the whole cluster, and namespaced. */
export const UPJET_KINDS: Kinds = {
  'ec2.aws.upbound.io/LaunchTemplate': { type: 'launch-template', read: readTemplate },
  'ec2.aws.m.upbound.io/LaunchTemplate': { type: 'launch-template', read: readTemplate },
  'autoscaling.aws.upbound.io/AutoscalingGroup': { type: 'auto-scaling-group', read: readAutoScalingGroup },
  'autoscaling.aws.m.upbound.io/AutoscalingGroup': { type: 'auto-scaling-group', read: readAutoScalingGroup },
  'eks.aws.upbound.io/NodeGroup': { type: 'nodegroup', read: readGroup },
  'eks.aws.m.upbound.io/NodeGroup': { type: 'nodegroup', read: readGroup },
};
