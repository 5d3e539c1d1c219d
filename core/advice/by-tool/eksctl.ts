import type { Fixes } from '../problem';

/**
 * Sources: eksctl's user guide, its node group types, `pkg/cfn/builder/managed_launch_template.go` and
 * `pkg/ctl/cmdutils/scale.go`.
 */
export const eksctl: Fixes = {
  'alias-update':
    'Upgrade the node group with eksctl only when there is something to move to, and give `--launch-template-version` a number that the group does not have yet.',
  'autoscaler-fight':
    'Take `--nodes` out of the job that scales the group with eksctl, and steer the autoscaler with `--nodes-min` and `--nodes-max` instead.',
  'needless-roll':
    'Compare the two versions before giving eksctl a new `--launch-template-version`, and skip the upgrade when they launch the same machine.',
  'imdsv1-allowed':
    'Set `disableIMDSv1: true` on the node group in the ClusterConfig. Pods that use the instance role need a hop limit of 2, so leave `disablePodIMDS` off for them. eksctl cannot change this in place: create the group under a new name, then delete the old one.',
  'public-ip':
    'Set `privateNetworking: true` on the node group in the ClusterConfig. eksctl cannot change this in place: create the group under a new name, then delete the old one.',
  'unencrypted-volume':
    'Set `volumeEncrypted: true` on the node group in the ClusterConfig. eksctl cannot change this in place: create the group under a new name, then delete the old one.',
  'user-data-secret':
    "Take it out of the node group's `preBootstrapCommands` or `overrideBootstrapCommand` in the ClusterConfig. eksctl cannot change this in place: create the group under a new name, then delete the old one.",
  'number-update':
    'Upgrade the node group with eksctl only for a template version or a release that it does not have yet.',
  pause: 'Stop the job that runs eksctl.',
};
