import type { Fixes } from '../problem';

/**
 * AWS Controllers for Kubernetes: the EC2 controller's LaunchTemplate and the EKS controller's Nodegroup.
 *
 * Sources: the LaunchTemplate CRD; the EKS controller's `apis/v1alpha1/annotation.go`, `pkg/resource/nodegroup/hook.go`
 * and reports of update loops; ACK's page on read-only resources. Which release ends those loops is not known.
 */
export const ack: Fixes = {
  flapping:
    'ACK undoes edits that differ from the LaunchTemplate\'s `spec.data`. Make the change there and stop the other writer, or hand the template over with the annotation `services.k8s.aws/read-only: "true"`.',
  'alias-update':
    "Give the Nodegroup's `spec.launchTemplate.version` a quoted number, not `$Latest` or `$Default`, which EKS reads back as a number.",
  'config-update':
    "ACK sends the Nodegroup's whole configuration when any part differs. Write `spec.labels`, `spec.taints`, `spec.scalingConfig` and `spec.updateConfig` exactly as EKS reports them.",
  'autoscaler-fight':
    'Annotate the Nodegroup with `eks.services.k8s.aws/desired-size-managed-by: external-autoscaler`.',
  'needless-roll':
    "Leave the Nodegroup's `spec.launchTemplate.version` at its current number until there is a real change, rather than copying each new `status.latestVersion` into it.",
  'failing-write':
    "Correct what the resource's `ACK.Recoverable` or `ACK.Terminal` condition reports. If EKS asks for either a template id or a name, keep only one of them in `spec.launchTemplate`.",
  'imdsv1-allowed':
    'Set `spec.data.metadataOptions.httpTokens: required` on the LaunchTemplate. Containers that use the instance role need a hop limit of 2 (`httpPutResponseHopLimit`). Then move its groups to the new version.',
  'public-ip':
    "Set `associatePublicIPAddress: false` in the LaunchTemplate's `spec.data.networkInterfaces`. Then move its groups to the new version.",
  'unencrypted-volume':
    "Set `ebs.encrypted: true` in each of the LaunchTemplate's `spec.data.blockDeviceMappings`. Then move its groups to the new version.",
  'user-data-secret':
    '`spec.data.userData` is only base64, so whoever can read the LaunchTemplate in the cluster, or its manifest in Git, has the credential too.',
  'number-update':
    "Upgrade ACK's EKS controller, which has been seen to loop on templates with a custom image. With such an image, leave `spec.version` and `spec.releaseVersion` out of the Nodegroup.",
  pause: 'Annotate the resource with `services.k8s.aws/read-only: "true"`, and remove the annotation after the repair.',
  'default-never-moves':
    "Set the LaunchTemplate's `spec.defaultVersion` to its `status.latestVersion` after each edit.",
  'way-back': 'Set the Nodegroup\'s `spec.launchTemplate.version` to "NUMBER".',
};
