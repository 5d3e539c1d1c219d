import type { Fixes } from '../problem';

/**
 * Behind a loop of CLI calls is a script, and the CLI compares nothing before it writes. These texts name subcommands
 * and flags. The rules add whole commands, with the ids filled in.
 *
 * Sources: the AWS CLI's reference and retry settings. It does not say whether a list or object given with
 * `--source-version` is merged or replaced, so the fixes give it whole, which works either way.
 */
export const cli: Fixes = {
  'noop-writes':
    '`create-launch-template-version` stores a version on every call. Have the script read `$Latest` with `describe-launch-template-versions`, and write only when the data differs.',
  flapping:
    'Stop the script that calls `create-launch-template-version`, or give it the same value as the other writer. If it passes a fixed `--source-version`, each call also undoes every edit made since that version.',
  churn:
    "Take dates, build numbers and tokens out of the script's `--launch-template-data`, and have the instance fetch such values at boot. If it must change, follow each write with `delete-launch-template-versions` for an old version that is not in use.",
  'template-leak':
    'Have the script add a version to one template with `create-launch-template-version`, or call `delete-launch-template` when it ends, on failure too.',
  'alias-update':
    'Have the script turn `$Latest` or `$Default` into a number, compare that with `nodegroup.launchTemplate.version` from `describe-nodegroup`, and call `update-nodegroup-version` only when they differ.',
  'config-update':
    'Have the script compare with `describe-nodegroup` first, and call `update-nodegroup-config` only when something differs.',
  'autoscaler-fight':
    "Leave `desiredSize` out of the script's `--scaling-config`: with only `minSize` and `maxSize`, `update-nodegroup-config` sets just the limits.",
  'needless-roll':
    'Have the script compare both versions with `describe-launch-template-versions`, and move the group only when they launch different machines.',
  'missing-launch-template':
    "Add `--launch-template`, with a `LaunchTemplateId` and a `Version`, to the script's `create-auto-scaling-group`.",
  throttled:
    'Set `AWS_RETRY_MODE=standard` and `AWS_MAX_ATTEMPTS=10` for the script, so that it backs off. Pause between its calls, and run fewer copies at once.',
  'imdsv1-allowed':
    "Set `MetadataOptions.HttpTokens` to `required` in the script's `--launch-template-data`. Containers that use the instance role need a hop limit of 2 (`HttpPutResponseHopLimit`). Then move its groups to the new version.",
  'public-ip':
    "Set `AssociatePublicIpAddress` to `false` in the `NetworkInterfaces` of the script's `--launch-template-data`. Then move its groups to the new version.",
  'unencrypted-volume':
    "Set `Ebs.Encrypted` to `true` in each of the `BlockDeviceMappings` of the script's `--launch-template-data`. Then move its groups to the new version.",
  'user-data-secret':
    'A version made with `--source-version` inherits the old user data, so pass a new `UserData` in `--launch-template-data`.',
  'settings-dropped':
    'Without `--source-version`, `create-launch-template-version` stores only the settings that the call gives. Add that flag to the script.',
  'number-update':
    'Have the script read the template version and the release from `describe-nodegroup`, and call `update-nodegroup-version` only when it wants another.',
  pause: 'Stop the script, or the schedule that runs it.',
  'refresh-loop':
    'Have the script call `start-instance-refresh` only after a real change, and pass `SkipMatching` in its `--preferences`.',
  'default-never-moves':
    'Have the script follow each new version with `modify-launch-template` and its `--default-version` flag.',
  'instances-never-replaced': 'Have the script follow each new version with `start-instance-refresh`.',
};
