import type { Resource, Target } from './finding';
import type { Group, Nodegroup, Tags, Template } from './inventory';

type Named = { name: string; arn?: string };

export const templateResource = ({ id, name }: Pick<Template, 'id' | 'name'>): Resource => ({
  type: 'launch-template',
  id,
  name,
});
export const nodegroupResource = ({ name, arn }: Named): Resource => ({ type: 'nodegroup', id: name, name, arn });
export const groupResource = ({ name, arn }: Named): Resource => ({ type: 'auto-scaling-group', id: name, name, arn });
export const environmentResource = ({ name, arn }: Named): Resource => ({
  type: 'compute-environment',
  id: name,
  name,
  arn,
});
export const fleetResource = (id: string): Resource => ({ type: 'fleet', id, name: id });
export const regionResource = ({ region }: Target): Resource => ({ type: 'region', id: region, name: region });

const UUID = '[\\da-f]{8}(-[\\da-f]{4}){3}-[\\da-f]{12}';
const COPY_NAME = new RegExp(`^eks-${UUID}$`);
const LONG_COPY_NAME = new RegExp(`^eks-.+-${UUID}$`);

/** Calls through a service-linked role are AWS's own. */
export const isServiceRole = (principal: string | undefined): boolean =>
  /\/AWSServiceRoleFor\w+$/.test(principal ?? '');

/** The `cluster/group` that EKS's tags name. */
export function taggedNodegroup(tags: Tags): string | undefined {
  const [cluster, group] = [tags['eks:cluster-name'], tags['eks:nodegroup-name']];
  return cluster && group ? `${cluster}/${group}` : undefined;
}

/** People give their own templates EKS's tags and prefix, and saved versions come without tags, so tags do not decide. */
export const isEksCopy = ({ name, tags, createdBy, versions }: Template): boolean =>
  COPY_NAME.test(name) ||
  (LONG_COPY_NAME.test(name) && 'eks:nodegroup-name' in tags) ||
  /\/AWSServiceRoleForAmazonEKSNodegroup$/.test(createdBy ?? versions[0]?.by ?? '');

export const isEksGroup = ({ name, tags }: Group): boolean => name.startsWith('eks-') && 'eks:nodegroup-name' in tags;

export const isBatchCopy = ({ name }: { name?: string }): boolean => name?.startsWith('Batch-lt-') === true;

/** The compute environment that Batch keeps this group for, as far as its name tells. */
export function batchEnvironmentName({ name, tags, references }: Group): string | undefined {
  if (!name.startsWith('AWSBatch')) return undefined;
  const named = name.match(/^AWSBatch-?(.+)-asg(-|$)/)?.[1];
  return named ?? ('AWSBatchServiceTag' in tags || references.some(isBatchCopy) ? name : undefined);
}

export const hasHealth = ({ health }: Nodegroup, ...codes: string[]) => health.find(({ code }) => codes.includes(code));
