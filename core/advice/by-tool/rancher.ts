import type { Fixes } from '../problem';

/**
 * Rancher keeps one template for a cluster, with a version for each node group, and it must not be edited by hand.
 *
 * Source: rancher/eks-operator, `pkg/apis/eks.cattle.io/v1/types.go` and `controller/nodegroup.go`.
 */
export const rancher: Fixes = {
  'noop-writes':
    "Rancher writes a version each time it tries to create or update a node group, so one is probably failing and being retried. Correct what `status.failureMessage` of the cluster's EKSClusterConfig reports.",
  'number-update':
    'Rancher keeps finding the node group different from its entry in `spec.nodeGroups` of the EKSClusterConfig. The log of its eks-operator shows which field.',
  'config-update':
    "Write the node group's `labels` and sizes in Rancher as EKS reports them, and change them only there.",
  'autoscaler-fight':
    "Rancher sends the node group's `desiredSize` whenever EKS reports another. Size the group either in Rancher or by the autoscaler, not both.",
  'failing-write':
    "Correct what `status.failureMessage` of the cluster's EKSClusterConfig reports, by editing the cluster in Rancher.",
  'dangling-reference':
    "Rancher's versions must not be deleted by hand. Add a new node group in Rancher, then remove this one.",
  'imdsv1-allowed':
    'Rancher has no setting for this. Replace the node group with one whose `launchTemplate` is your own, with `HttpTokens` set to `required`. Containers that use the instance role need a hop limit of 2.',
  'unencrypted-volume':
    'Rancher has no setting for this. Replace the node group with one whose `launchTemplate` is your own, with each volume encrypted.',
  'user-data-secret': "Take it out of the node group's `userData` in Rancher, or it is written into every new version.",
  'way-back': 'Undo the edit of the node group in Rancher.',
};
