import type { Fixes } from '../problem';

/**
 * A machine pool's template has no setting for a public address, and its node group always gets a version number.
 *
 * Sources: the AWS provider's book, its pool and volume types, `pkg/cloud/services/ec2/launchtemplate.go`, and `main.go`,
 * which gives the machine pool controllers the instance state concurrency; the kubeadm bootstrap controller's flags.
 */
export const clusterApi: Fixes = {
  'noop-writes':
    'Remove `sshKeyName: ""` and `spotMarketOptions.maxPrice: ""` from `spec.awsLaunchTemplate`: the AWS provider never finds an empty value equal to an absent one (for the key, from v2.9.0 until v2.11.0). If it has neither, the provider\'s log shows the difference that it sees.',
  flapping:
    "The AWS provider writes a new version when the latest differs from the machine pool's `spec.awsLaunchTemplate`. Make the change there and stop the other writer.",
  churn:
    "The AWS provider writes a version whenever the machine pool's `spec.awsLaunchTemplate`, its `additionalTags` or the image that it looks up changes. Find what keeps changing that value, or pin the image with `ami.id`.",
  'autoscaler-fight':
    'Annotate the MachinePool with `cluster.x-k8s.io/replicas-managed-by: "external-autoscaler"`. If it is synced from Git, have that tool ignore `spec.replicas` too.',
  'needless-roll':
    'Upgrade the AWS provider, and take empty values out of `spec.awsLaunchTemplate`. On an AWSMachinePool, `spec.refreshPreferences.disable: true` stops all refreshes meanwhile, those for real changes included.',
  'tag-roll':
    'Any change to `additionalTags`, on the machine pool or its cluster, writes a version and replaces the nodes. Keep tags that change out of it.',
  throttled:
    "Look first for a machine pool that writes a version on every reconcile. Then lower `--instance-state-concurrency` on the AWS provider's controller, which also sets how many pools it works on at once.",
  'imdsv1-allowed':
    "Set `httpTokens: required` in the machine pool's `spec.awsLaunchTemplate.instanceMetadataOptions`, where it defaults to `optional`. Containers that use the instance role need a hop limit of 2 (`httpPutResponseHopLimit`).",
  'unencrypted-volume':
    "Set `encrypted: true` on `rootVolume` and each of `nonRootVolumes` in the machine pool's `spec.awsLaunchTemplate`. Check that a new version appears: some releases write none for a volume change alone.",
  'user-data-secret':
    "User data is rendered from the pool's bootstrap config, so look in the KubeadmConfig's `files` and commands. A file taken from a Secret with `contentFrom` is copied in as well.",
  'user-data-churn':
    'This is most likely the join token being renewed, which is by design and replaces no node. To write less often, raise `--bootstrap-token-ttl` (15m by default) on the kubeadm bootstrap controller, at the price of a longer-lived token.',
  'refresh-loop':
    'The AWS provider keeps seeing a difference, and its log shows which. Remove `sshKeyName: ""` and `spotMarketOptions.maxPrice: ""` from `spec.awsLaunchTemplate`, and upgrade to v2.11.0 or later. Meanwhile `spec.refreshPreferences.disable: true` on the AWSMachinePool stops all refreshes.',
  pause:
    "Annotate the AWSMachinePool or AWSManagedMachinePool with `cluster.x-k8s.io/paused`. Remove that soon: a paused pool's template gets no fresh join token.",
  'instances-never-replaced':
    'Check that the AWSMachinePool does not set `spec.refreshPreferences.disable`. A change of user data alone starts no refresh, by design.',
  'way-back':
    "Revert the edit of the machine pool's `spec.awsLaunchTemplate` or bootstrap config, and the AWS provider writes a version like NUMBER again.",
  'size-reset':
    'Annotate the MachinePool with `cluster.x-k8s.io/replicas-managed-by: "external-autoscaler"`. If it is synced from Git, have that tool ignore `spec.replicas` too.',
};
