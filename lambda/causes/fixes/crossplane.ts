import type { Fixes } from '../problem';

export const crossplane: Fixes = {
  'noop-writes':
    'Set `spec.forProvider.defaultVersion` on the imported LaunchTemplate, or import it with `managementPolicies: ["Observe"]`.',
  'alias-update':
    "Give the NodeGroup a version number, patched from the LaunchTemplate's `status.atProvider.latestVersion` or `status.atProvider.defaultVersion`.",
  'missing-launch-template':
    'Write the AutoscalingGroup as `v1beta3`, where `launchTemplate` is an object and not a list.',
};
