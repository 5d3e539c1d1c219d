import type { Fixes } from '../problem';

/**
 * For provider-upjet-aws, whose template booleans are strings. The older community provider also shows as Crossplane.
 *
 * Sources: Crossplane's "Managed Resources" page; the provider's LaunchTemplate and AutoscalingGroup CRDs, its flags,
 * and its bug reports 1375 (alias), 1394 (lost template) and 1525 (import). `defaultVersion` ended one reporter's import
 * loop, but it holds the default still, so it is not advised.
 */
export const crossplane: Fixes = {
  'noop-writes':
    'Remove empty blocks such as `iamInstanceProfile: {}` from the LaunchTemplate: AWS reads them back as absent, so every reconcile sees a difference. If it has none, compare `spec.forProvider` with `status.atProvider`, and write the field that differs as AWS reports it.',
  flapping:
    'Crossplane undoes every edit that differs from `spec.forProvider`. Make the change there and stop the other writer, or hand the template over with `managementPolicies: ["Observe"]`.',
  churn:
    'Find the Composition patch or function that gives that field of the LaunchTemplate a new value on each reconcile, and make the value stable.',
  'template-leak':
    'Check that each LaunchTemplate keeps its `crossplane.io/external-name` annotation, since without it the provider creates another. A template also outlives its resource under `deletionPolicy: Orphan`, or when `managementPolicies` lacks `Delete`.',
  'alias-update':
    "Give the NodeGroup's `launchTemplate.version` a number, not `$Latest` or `$Default`: EKS reads back a number, so an alias never matches. Patch it from the LaunchTemplate's `status.atProvider.latestVersion` or `status.atProvider.defaultVersion`, converted to a string.",
  'config-update':
    "Compare the NodeGroup's `spec.forProvider` with its `status.atProvider`, and write the labels, taints and limits as EKS reports them. If something else owns one of them, move it to `spec.initProvider` and drop `LateInitialize` from `managementPolicies`.",
  'autoscaler-fight':
    'Move the NodeGroup\'s `scalingConfig.desiredSize` from `spec.forProvider` to `spec.initProvider`. Also set `managementPolicies: ["Observe", "Create", "Update", "Delete"]`, or late initialization copies it back. Namespaced NodeGroups need a provider release after v2.6.0 for this.',
  'needless-roll':
    "Pin the group's `launchTemplate.version` to its current number, in place of a patch that follows every new version. Raise it only for a real change.",
  'tag-roll':
    "Keep tags that change out of the LaunchTemplate's `tagSpecifications`, or pin the group's `launchTemplate.version` until there is a real change.",
  'missing-launch-template':
    'Provider v1.7.0 to v1.17.3 drops `launchTemplate` from a `v1beta1` AutoscalingGroup: upgrade it to v1.18.0 or later, and apply again. Or write the resource as `autoscaling.aws.upbound.io/v1beta3`, where `launchTemplate` is an object and not a list.',
  'failing-write': "Correct what the managed resource's `Synced` or `LastAsyncOperation` condition reports.",
  throttled:
    "Look first for a resource that is updated on every reconcile. Then lower `--max-reconcile-rate` or lengthen `--poll` in the provider's DeploymentRuntimeConfig.",
  'dangling-reference':
    "Set the group's `spec.forProvider.launchTemplate` to the `status.atProvider.id` and `latestVersion` of a LaunchTemplate that exists. A NodeGroup cannot move to another template, so replace it if its template is gone.",
  'imdsv1-allowed':
    "Set `httpTokens: required` under the LaunchTemplate's `spec.forProvider.metadataOptions`. Containers that use the instance role need a hop limit of 2 (`httpPutResponseHopLimit`). Then move its groups to the new version.",
  'public-ip':
    'Set `associatePublicIpAddress: "false"`, with the quotes, under the LaunchTemplate\'s `spec.forProvider.networkInterfaces`. Then move its groups to the new version.',
  'unencrypted-volume':
    'Set `encrypted: "true"`, with the quotes, in each `ebs` under the LaunchTemplate\'s `spec.forProvider.blockDeviceMappings`. Then move its groups to the new version.',
  'user-data-secret':
    '`spec.forProvider.userData` is only base64, so whoever can read the LaunchTemplate in the cluster, or its manifest in Git, has the credential too.',
  'import-loop':
    'Remove empty blocks such as `iamInstanceProfile: {}` from the LaunchTemplate: AWS reads them back as absent, so every reconcile sees a difference. Someone else created this template, so import it with `managementPolicies: ["Observe"]`, copy the launch settings from `status.atProvider` into `spec.forProvider`, then allow updates.',
  'image-undone':
    'Crossplane puts back the image in `spec.forProvider.imageId`. Have the image pipeline update that value, or set it to a `resolve:ssm:` parameter that the pipeline writes.',
  'settings-dropped':
    'Crossplane writes only what `spec.forProvider` holds, so importing a template with a short spec wipes the rest. Add the missing settings to it.',
  'number-update':
    "Compare the NodeGroup's `spec.forProvider` with its `status.atProvider`: a `version` or `releaseVersion` that EKS reports differently also starts a version update.",
  pause:
    'Annotate the managed resource with `crossplane.io/paused: "true"`, and remove the annotation after the repair.',
  'refresh-loop':
    "With `instanceRefresh` set, an update of the AutoscalingGroup's template, mixed policy or `triggers` starts a refresh. Compare `spec.forProvider` with `status.atProvider` for the field that never settles, and set `skipMatching: true` in the refresh's `preferences`.",
  'default-never-moves':
    'Set `spec.forProvider.updateDefaultVersion: true` on the LaunchTemplate, and remove `defaultVersion`, which conflicts with it.',
  'instances-never-replaced':
    "Give the AutoscalingGroup an `instanceRefresh`, and patch its `launchTemplate.version` from the LaunchTemplate's `status.atProvider.latestVersion`. With `$Latest` or `$Default` the group never changes, so no refresh starts.",
  'way-back':
    'Revert the edit of the LaunchTemplate\'s `spec.forProvider`, or set the group\'s `launchTemplate.version` to "NUMBER".',
  'size-reset':
    'Move the AutoscalingGroup\'s `desiredCapacity` from `spec.forProvider` to `spec.initProvider`. Also set `managementPolicies: ["Observe", "Create", "Update", "Delete"]`, or late initialization copies it back.',
  'repeated-write':
    "Compare the managed resource's `spec.forProvider` with its `status.atProvider`, and write what differs as AWS reports it. A template that is given by name is a known cause, since AWS also reads back the template id: give the id.",
};
