/** A managed resource's settings in one form, so that another way to write the same is no edit. */
import { stringify } from 'safe-stable-stringify';
import { placeholder } from '../../../core/changes/placeholders';
import { isRecord } from '../../../core/util/collections';
import type { Manifest } from '../manifests/manifest';
import { asMembers, asText, at, type Members } from '../values';
import { BLOCKS } from './block-shapes';

const REFERENCE = /^(\w+?)(Refs?|Selector)$/;

/** The field that a reference fills, where that is not the start of the reference's own name. */
const TARGETS = new Map([
  ['cluster', 'clusterName'],
  ['subnet', 'subnets'],
  ...['vpcSecurityGroupId', 'securityGroup', 'sourceSecurityGroup', 'sourceSecurityGroupId'].map(
    (name): [string, string] => [name, `${name}s`],
  ),
]);

const targetOf = (start: string, isTopLevel: boolean): string =>
  start === 'subnetId' && isTopLevel ? 'subnetIds' : (TARGETS.get(start) ?? start);

/** Another reference may give the same value, and Crossplane resolves one only once unless its policy says otherwise. */
function referenced(reference: unknown): string {
  const names = [reference].flat().map((one) => asText(at(one, 'name') ?? at(one, 'from', 'name')) ?? stringify(one));
  return placeholder(`from ${names.sort().join(', ')}`, names);
}

function plain(name: string, value: unknown): unknown {
  if (name === 'tags' || name === 'labels') return value;
  if (!Array.isArray(value)) return isRecord(value) ? members(value, false) : value;
  const items = value.map((item) => plain('', item));
  return BLOCKS.has(name) && items.length === 1 ? items[0] : items;
}

function members(block: Members, isTopLevel: boolean): Members {
  const entries = Object.entries(block).flatMap(([name, value]): [string, unknown][] => {
    if (value === null || value === undefined) return [];
    const [, start] = name.match(REFERENCE) ?? [];
    if (!start) return [[name, plain(name, value)]];
    const target = targetOf(start, isTopLevel);
    return at(block, target) === undefined ? [[target, referenced(value)]] : [];
  });
  return Object.fromEntries(entries);
}

/** A block is an object in every API version, and a `Ref` or a `Selector` is a placeholder in the field that it fills. */
export const plainValues = (manifest: Manifest): Members => members(asMembers(manifest.applied()), true);
