import { groupBy, type Some } from '../collections';
import { type Finding, type Resource, worstFirst } from './finding';

export const RESOURCE_NOUNS: Record<Resource['type'], string> = {
  'launch-template': 'launch template',
  nodegroup: 'node group',
  'auto-scaling-group': 'Auto Scaling group',
  region: 'region',
};

/** Findings by resource: the worst resource first, and within it the worst finding first. */
export const byResource = <T extends Finding>(findings: readonly T[]): Some<T>[] => [
  ...groupBy(findings.toSorted(worstFirst), ({ account, region, resource }) =>
    [account, region, resource.type, resource.id].join('/'),
  ).values(),
];
