import type { Fixes } from '../problem';

/**
 * In the TypeScript spelling of the `aws` package, whose template booleans are strings. Not for `aws-native`.
 *
 * Sources: that package's inputs for `ec2.LaunchTemplate`, `eks.NodeGroup` and `autoscaling.Group`; Pulumi's page on
 * `ignoreChanges`.
 */
export const pulumi: Fixes = {
  'noop-writes':
    'Remove empty inputs such as `placement: {}` from the `aws.ec2.LaunchTemplate`, and keep its `description` fixed. If that is not it, `pulumi preview --diff --refresh` straight after an update shows the input that still differs.',
  flapping:
    'Let one stack own the `aws.ec2.LaunchTemplate`. If another tool should own that field, name it in the `ignoreChanges` option and update with `pulumi up --refresh`, or the stale value is written back.',
  churn:
    'The program runs again on every `pulumi up`, so take dates, random values and short-lived tokens out of that input of `aws.ec2.LaunchTemplate`. Have the instance fetch such values at boot.',
  'template-leak':
    'Every stack makes templates of its own. End short-lived stacks with `pulumi destroy` before removing them, and check that the template does not set `retainOnDelete`.',
  'alias-update':
    "Set the node group's `launchTemplate.version` to `template.latestVersion.apply(String)`, or the same with `defaultVersion`. EKS reads `$Latest` and `$Default` back as a number, so they differ after every refresh.",
  'autoscaler-fight':
    'Give the `aws.eks.NodeGroup` the option `ignoreChanges: ["scalingConfig.desiredSize"]`. Update with `pulumi up --refresh`, or a stale size from the state can be sent again.',
  'needless-roll':
    "Pin the group's `launchTemplate.version` to its current number until there is a real change. After upgrading the `aws` package, read `pulumi preview --diff` for defaults that it adds to the template.",
  'tag-roll':
    "Keep tags that change out of the template's `tagSpecifications`, or pin the group's `launchTemplate.version` until there is a real change.",
  throttled:
    'Run `pulumi config set aws:retryMode adaptive`, and limit concurrent calls with `pulumi up --parallel 4`.',
  'dangling-reference':
    "Give the group's `launchTemplate` the template's `id` and `latestVersion` outputs, and run `pulumi up --refresh`, which also recreates a deleted template. Read the preview first: a node group cannot move to another template without being replaced.",
  'imdsv1-allowed':
    'Set `httpTokens: "required"` in the `metadataOptions` of the `aws.ec2.LaunchTemplate`. Containers that use the instance role need a hop limit of 2 (`httpPutResponseHopLimit`). Then move its groups to the new version.',
  'public-ip':
    'Set `associatePublicIpAddress: "false"`, a string, in the `networkInterfaces` of the `aws.ec2.LaunchTemplate`. Then move its groups to the new version.',
  'unencrypted-volume':
    'Set `ebs.encrypted` to `"true"`, a string, in each of the `blockDeviceMappings` of the `aws.ec2.LaunchTemplate`. Then move its groups to the new version.',
  'user-data-secret':
    "A Pulumi secret is encrypted only in the stack's state and configuration. Once it is put into `userData`, EC2 stores it readable.",
  'image-undone':
    'Pulumi puts back the image in `imageId`. Have the program look up the newest with `aws.ec2.getAmi`, or name `imageId` in the `ignoreChanges` option and update with `--refresh`.',
  'settings-dropped':
    'Pulumi writes only the inputs of the `aws.ec2.LaunchTemplate`, so settings that were added by hand, or left out after an import, are lost. Add them to the program.',
  pause: 'Pause the pipeline or schedule that updates this Pulumi stack.',
  'refresh-loop':
    "Each update changes the group's `launchTemplate`, its `mixedInstancesPolicy` or one of the `triggers` of its `instanceRefresh`; `pulumi preview --diff` shows which. Make that value stable, and set `skipMatching: true` in the refresh's `preferences`.",
  'default-never-moves':
    'Set `updateDefaultVersion: true` on the `aws.ec2.LaunchTemplate`, or give the group `template.latestVersion.apply(String)` as its version.',
  'instances-never-replaced':
    'Give the `aws.autoscaling.Group` an `instanceRefresh`, and set its `launchTemplate.version` to `template.latestVersion.apply(String)`. With `$Latest` or `$Default` the group never changes, so no refresh starts.',
  'way-back':
    'Revert the edit of the `aws.ec2.LaunchTemplate` and run `pulumi up`, or set the group\'s `launchTemplate.version` to "NUMBER".',
  'size-reset':
    'Leave `desiredCapacity` out of the `aws.autoscaling.Group`, or give it the option `ignoreChanges: ["desiredCapacity"]`.',
};
