import type { Fixes } from '../problem';

/**
 * Sources: `pkg/apis/kops/v1alpha2/instancegroup.go`, and kops's bug report 13320, on groups with no user data.
 */
export const kops: Fixes = {
  'noop-writes':
    'Update the cluster with kops but without `--yes`, to see the field of the LaunchTemplate that it always wants to change. A group with no user data, such as a bastion, is a known cause: upgrade kops, or give it a short `spec.additionalUserData`.',
  flapping:
    "Each kops update writes the InstanceGroup's `spec` again. Make the change there and stop the other writer.",
  'image-undone':
    "Each kops update puts back the InstanceGroup's `spec.image`. Have the image pipeline change that value, and not the template.",
  'settings-dropped':
    "kops writes only what the InstanceGroup's `spec` holds, so settings that were added outside it are lost. Add them there.",
  pause: 'Pause the job that updates the cluster with kops.',
  'instances-never-replaced':
    'A kops update only writes the version. Follow each one with a rolling update of the cluster, which needs `--yes` to act.',
  'imdsv1-allowed':
    'Set `spec.instanceMetadata.httpTokens: required` on the InstanceGroup. Containers that use the instance role need a hop limit of 2 (`httpPutResponseHopLimit`). Then update the cluster with kops, and run a rolling update.',
  'public-ip':
    'Set `spec.associatePublicIp: false` on the InstanceGroup. Then update the cluster with kops, and run a rolling update.',
  'unencrypted-volume':
    'Set `spec.rootVolumeEncryption: true` on the InstanceGroup, and `encrypted: true` on each of its `spec.volumes`. Then update the cluster with kops, and run a rolling update.',
  'user-data-secret':
    "Take it out of the InstanceGroup's `spec.additionalUserData`, or kops writes it into every version.",
  'way-back': 'Revert the edit of the InstanceGroup, and update the cluster with kops.',
};
