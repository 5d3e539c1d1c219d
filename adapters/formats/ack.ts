/** AWS Controllers for Kubernetes, as of v1.20.0 of the EKS and EC2 controllers. Sources: their CRDs, and `nodegroup/hook.go`. */
import { each, type FieldTable, type Treatment, unordered } from '../../core/changes/edits';
import { eksVersionUnlessCustom, readNodegroup } from './crossplane/groups';
import { readSdkTemplate } from './crossplane/sdk-templates';
import type { Kinds, Reader } from './manifests/manifest';

const IMMUTABLE: Treatment = { effect: 'refused', reason: 'The API server does not let that field change.' };

const NEVER_SENT: Treatment = {
  effect: 'never-arrives',
  reason: 'The controller sends that field only when it creates the group, and reports no error.',
};

const OTHER_TEMPLATE: Treatment = {
  effect: 'refused',
  reason: 'EKS does not move a node group to another launch template.',
};

const readGroup: Reader = (manifest, side) => {
  const fields: FieldTable['fields'] = {
    ...each('clusterName amiType diskSize instanceTypes nodeRole remoteAccess subnets', IMMUTABLE),
    name: { ...IMMUTABLE, gain: 'nothing' },
    capacityType: (before, after) => ((before ?? 'ON_DEMAND') === (after ?? 'ON_DEMAND') ? 'ignored' : NEVER_SENT),
    ...each('version releaseVersion', eksVersionUnlessCustom(manifest)),
    ...each('launchTemplate labels taints tags scalingConfig updateConfig clientRequestToken', 'ignored'),
  };
  const group = readNodegroup(manifest, side, { fields }, OTHER_TEMPLATE);
  const { path, value } = manifest.settings.get('name');
  return { ...group, fixedName: () => (value ? { path, value: [value, group.values().clusterName] } : undefined) };
};

const LAUNCH_TEMPLATE: FieldTable = {
  fields: {
    ...each('tags defaultVersion includeWhen forEach', 'ignored'),
    versionDescription: { effect: 'writes-version', gain: 'nothing' },
    name: { effect: 'may-roll', isPossible: true, reason: 'It is not known what the controller does with a new name.' },
  },
  otherwise: unordered('writes-version', 'may-write-version'),
};

const readTemplate: Reader = (manifest) => readSdkTemplate(manifest, LAUNCH_TEMPLATE, { name: 'name', data: 'data' });

export const ACK_KINDS: Kinds = {
  'eks.services.k8s.aws/Nodegroup': { type: 'nodegroup', read: readGroup },
  'ec2.services.k8s.aws/LaunchTemplate': { type: 'launch-template', read: readTemplate },
};
