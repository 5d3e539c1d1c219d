import type { Fixes } from '../problem';

/**
 * A person at the console does not loop, so these are the one-off mistakes.
 *
 * Sources: the EC2 and Auto Scaling user guides. The controls' present wording was not checked.
 */
export const awsConsole: Fixes = {
  'noop-writes':
    "Modify template (Create new version) stores a version even when nothing was edited. To look at a version, open it from the template's Versions tab instead.",
  flapping:
    "An edit in the console lasts only until the tool that manages this template runs again. Make the change in that tool's code.",
  'needless-roll':
    "Compare the two versions before changing a group's template version or starting an instance refresh: nodes are replaced even when both launch the same machine.",
  'imdsv1-allowed':
    'On the template, choose Actions, Modify template (Create new version), and under Advanced details set Metadata version to "V2 only (token required)". Containers that use the instance role need a Metadata response hop limit of 2. Then move its groups to the new version.',
  'public-ip':
    'On the template, choose Actions, Modify template (Create new version). On the network interface, set Auto-assign public IP to Disable. Then move its groups to the new version.',
  'unencrypted-volume':
    'On the template, choose Actions, Modify template (Create new version). Under Storage (volumes), turn on Encrypted for each volume. Then move its groups to the new version.',
  'user-data-secret':
    'Modify template (Create new version) starts from the old user data, so remove the credential under Advanced details, User data before you save.',
  'settings-dropped':
    'In Modify template (Create new version), a version starts from its source template, and keeps only what the form shows.',
  'default-never-moves': 'After each edit, choose Actions, Set default version on the template.',
  'instances-never-replaced': "After each edit, choose Start instance refresh on the group's Instance refresh tab.",
};
