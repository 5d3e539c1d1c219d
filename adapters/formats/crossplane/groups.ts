/** The groups of Crossplane's two providers and of ACK, which name most of their fields alike. */
import { once } from 'es-toolkit';
import { type FieldTable, isAbsent, type Rule, rollsPossibly, type Treatment } from '../../../core/changes/edits';
import type { Field } from '../../../core/changes/field';
import { isAlias, keysOnly } from '../../../core/changes/model';
import { objectName } from '../manifests/finder';
import { type DeclaredGroup, type Manifest, mayWrite, type Side } from '../manifests/manifest';
import { asNumber, asText, at, type Members } from '../values';
import { autoscalerFight } from './autoscaler-fight';
import { blockShapes } from './block-shapes';
import { launchSource } from './launch-source';
import { externalName, initialSetting, isRetained, isScaledElsewhere } from './settings';
import { readLink } from './ties';
import { plainValues } from './values';

/** For `version` and `releaseVersion`. A group that does not give them keeps what it runs. */
export const EKS_VERSION: Rule = (before, after) => {
  if (isAbsent(after)) return 'ignored';
  return isAbsent(before) ? rollsPossibly('The group may run that version already.') : 'rolls';
};

/** With `amiType: CUSTOM`, ACK and the classic provider leave both versions to the template's image. */
export function eksVersionUnlessCustom({ settings }: Manifest): Rule {
  const dropped: Treatment = {
    effect: 'never-arrives',
    reason: 'With amiType CUSTOM, the controller does not send it.',
    fix: "Give the launch template an image of that version, and raise the group's `launchTemplate.version`.",
  };
  if (settings.get('amiType').value !== 'CUSTOM') return EKS_VERSION;
  return (_, after) => (isAbsent(after) ? 'ignored' : dropped);
}

const EXTERNAL_NAME: Treatment = {
  effect: 'may-roll',
  reason: 'Crossplane then manages the group of that name, creates it if need be, and leaves this one running.',
};

function readSize(manifest: Manifest, sizes: Field, desiredName: string): DeclaredGroup['size'] {
  const [desired, max] = [sizes.get(desiredName), sizes.get('maxSize')];
  if (asNumber(max.value) === 0) return { path: max.path, nodes: 0 };
  if ((sizes.get('desiredCapacityType').written ?? 'units') !== 'units') return undefined;
  const nodes = isScaledElsewhere(manifest) ? undefined : asNumber(desired.value);
  return { path: desired.path, nodes, max: nodes === undefined ? asNumber(max.value) : undefined };
}

/** What is read in the same way from a node group and an Auto Scaling group. */
function commonTo(manifest: Manifest, table: FieldTable, placeOf: (values: Members) => unknown[]) {
  const { tool, settings, region, scope } = manifest;
  // Crossplane names a group after its manifest, unless the annotation gives another name.
  const ownName = tool === 'ack' ? settings.get('name').value : (externalName(manifest).value ?? objectName(manifest));
  const values = once(
    (): Members => ({ ...plainValues(manifest), ...(tool !== 'ack' && { 'external name': ownName }) }),
  );
  return {
    kind: 'group' as const,
    table: { ...table, fields: { 'external name': EXTERNAL_NAME, ...table.fields } },
    values,
    ownName: asText(ownName),
    namesOfParts: ['external name'],
    isRetained: isRetained(manifest),
    place: () => (placeOf(values()).some(Boolean) ? [region, scope, ...placeOf(values())] : undefined),
  };
}

export function readNodegroup(
  manifest: Manifest,
  side: Side,
  table: FieldTable,
  otherTemplate: Treatment,
): DeclaredGroup {
  const { settings, updates } = manifest;
  const { ownName, ...common } = commonTo(manifest, table, (values) => [
    values.clusterName,
    values.subnetIds ?? values.subnets,
  ]);
  const block = initialSetting(manifest, 'launchTemplate');
  const certainty = updates ? settings.get('launchTemplate', 'version').holds(isAlias) : undefined;
  const isNamed = block.isSet || block.patchedKeys.length > 0 || certainty;
  const link = isNamed && readLink(manifest, block, () => common.values().launchTemplate, side);
  const cluster = asText(settings.get('clusterName').value);
  return {
    ...common,
    links: link ? [{ ...link, alias: certainty && { effect: 'loops', certainty } }] : [],
    otherTemplate,
    rollout: {},
    size: readSize(manifest, settings.get('scalingConfig'), 'desiredSize'),
    inAccount: { name: cluster && ownName && `${cluster}/${ownName}` },
    eksSettings: mayWrite(manifest) ? (name) => initialSetting(manifest, name) : undefined,
    pitfalls: [...autoscalerFight(manifest), ...blockShapes(manifest)],
  };
}

export function readScalingGroup(manifest: Manifest, side: Side, table: FieldTable): DeclaredGroup {
  const { settings } = manifest;
  const { ownName, ...common } = commonTo(manifest, table, (values) => [
    values.vpcZoneIdentifier ?? values.availabilityZones,
  ]);
  const mixed = settings.get('mixedInstancesPolicy', 'launchTemplate');
  const holders = [mixed, ...mixed.get('override').children()];
  const blocks = [
    settings.get('launchTemplate'),
    ...holders.map((holder) => holder.get('launchTemplateSpecification')),
  ];
  const valuesOf = ({ path }: Field) => at(common.values(), ...keysOnly(path.slice(settings.path.length)));
  const refresh = settings.get('instanceRefresh');
  const evenIfSame = refresh.get('preferences', 'skipMatching').value !== true;
  return {
    ...common,
    links: blocks
      .filter((block) => block.isSet || block.patchedKeys.length > 0)
      .map((block) => readLink(manifest, block, () => valuesOf(block), side)),
    rollout: refresh.mayBeSet ? { evenIfSame, isConditional: !refresh.isSet } : undefined,
    size: readSize(manifest, settings, 'desiredCapacity'),
    inAccount: { name: ownName },
    pitfalls: [...autoscalerFight(manifest), ...blockShapes(manifest), ...launchSource(manifest, side)],
  };
}
