/** Crossplane's older API versions write a block as a list of one, and the newer ones as an object. */

import { type Field, pitfallAt } from '../../../core/changes/field';
import type { Pitfall } from '../../../core/changes/model';
import { isRecord } from '../../../core/util/collections';
import type { Manifest } from '../manifests/manifest';
import schema from '../terraform/schema.json';
import { crossplaneName } from './settings';

type Shape = 'a list' | 'an object';

const BLOCK_SHAPES = new Map<string, Shape>([
  ['eks.aws.upbound.io/v1beta1', 'a list'],
  ['eks.aws.upbound.io/v1beta2', 'an object'],
  ['eks.aws.m.upbound.io/v1beta1', 'an object'],
  ['ec2.aws.upbound.io/v1beta1', 'a list'],
  ['ec2.aws.upbound.io/v1beta2', 'an object'],
  ['ec2.aws.m.upbound.io/v1beta1', 'an object'],
  ['autoscaling.aws.upbound.io/v1beta1', 'a list'],
  ['autoscaling.aws.upbound.io/v1beta2', 'a list'],
  ['autoscaling.aws.upbound.io/v1beta3', 'an object'],
  ['autoscaling.aws.m.upbound.io/v1beta1', 'an object'],
]);

/** At any depth, in any of the three kinds. */
export const BLOCKS = new Set([
  ...schema.singleBlocks.map(crossplaneName),
  ...`launchTemplate scalingConfig remoteAccess updateConfig nodeRepairConfig mixedInstancesPolicy instancesDistribution
    launchTemplateSpecification instanceRefresh preferences alarmSpecification warmPool instanceReusePolicy
    instanceMaintenancePolicy availabilityZoneDistribution`.split(/\s+/),
]);

const ALWAYS_LISTS = new Set([
  ...schema.repeatedBlocks.map(crossplaneName),
  ...['taint', 'tag', 'initialLifecycleHook', 'trafficSource', 'override'],
]);

function* misshapen(manifest: Manifest, parent: Field, blockShape: Shape): Generator<Pitfall> {
  for (const field of parent.children()) {
    const { name } = field;
    if (!BLOCKS.has(name) && !ALWAYS_LISTS.has(name)) continue;
    const wanted = BLOCKS.has(name) ? blockShape : 'a list';
    const certainty = field.holds(wanted === 'a list' ? isRecord : Array.isArray, field.replacements);
    if (certainty) {
      const title = `${name} must be ${wanted} in ${manifest.apiVersion}, so the API server refuses it.`;
      const fix = `Write \`${name}\` as ${wanted}: ${wanted === 'a list' ? 'put a' : 'remove the'} \`-\` before its first key.`;
      yield pitfallAt(field, { rule: 'will-fail', severity: 'high', title, fix }, certainty);
    }
    for (const block of Array.isArray(field.written) ? field.children() : [field]) {
      if (isRecord(block.written)) yield* misshapen(manifest, block, blockShape);
    }
  }
}

/** The API server checks shapes before any controller looks, so this holds for paused and observed resources too. */
export function* blockShapes(manifest: Manifest): Generator<Pitfall> {
  const shape = BLOCK_SHAPES.get(manifest.apiVersion);
  if (!shape) return;
  for (const side of [manifest.settings, manifest.root.get('spec', 'initProvider')]) {
    if (isRecord(side.written)) yield* misshapen(manifest, side, shape);
  }
}
