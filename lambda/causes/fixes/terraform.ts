import type { Fixes } from '../problem';

export const terraform: Fixes = {
  'needless-roll':
    "Upgrade past the AWS provider release that adds the default, and pin the group's template `version` until a real change.",
  'alias-update':
    "Pass the template's `latest_version` or `default_version` attribute. In the EKS module, remove the `launch_template_version` line.",
};
