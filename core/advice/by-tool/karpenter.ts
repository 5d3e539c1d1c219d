import type { Fixes } from '../problem';

/**
 * Karpenter makes whole templates and never a second version, and it has no groups.
 *
 * Sources: `pkg/apis/v1/ec2nodeclass.go`, `pkg/providers/launchtemplate/launchtemplate.go`, the controller's options.
 */
export const karpenter: Fixes = {
  'template-leak':
    'Karpenter deletes its unused templates itself, so search its log for `failed to delete launch template` and check that its role allows `ec2:DeleteLaunchTemplate`. Templates named `karpenter.k8s.aws/...` whose cluster is gone must be deleted by hand.',
  throttled:
    "Search Karpenter's log for launches that fail and are retried. To launch fewer, larger nodes, raise `BATCH_IDLE_DURATION` and `BATCH_MAX_DURATION` on its controller.",
  'imdsv1-allowed':
    'Set `spec.metadataOptions.httpTokens: required` on the EC2NodeClass. Containers that use the instance role need a hop limit of 2 (`httpPutResponseHopLimit`). Karpenter then replaces its nodes as drifted.',
  'public-ip':
    'Set `spec.associatePublicIPAddress: false` on the EC2NodeClass. Karpenter then replaces its nodes as drifted.',
  'unencrypted-volume':
    "Set `ebs.encrypted: true` in each of the EC2NodeClass's `spec.blockDeviceMappings`. Karpenter then replaces its nodes as drifted.",
  'user-data-secret':
    "Take it out of the EC2NodeClass's `spec.userData`, or Karpenter copies it into every template that it makes.",
};
