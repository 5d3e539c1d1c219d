import type { Fixes } from '../problem';

/**
 * Spinnaker makes a template for each server group.
 *
 * Source: its page "AWS EC2 Launch Templates", and clouddriver's deploy description.
 */
export const spinnaker: Fixes = {
  'template-leak':
    'Spinnaker makes a template for each server group. Have its pipelines destroy old server groups, and not only disable them.',
  pause: 'Disable the Spinnaker pipeline that deploys this application.',
  'instances-never-replaced':
    "Editing a server group's launch settings in Spinnaker reaches only new instances. Deploy a new server group instead.",
  'imdsv1-allowed':
    'Set `requireIMDSv2: true` in the Spinnaker deploy stage. Containers that use the instance role need a hop limit of 2. Then deploy a new server group.',
  'public-ip': 'Set `associatePublicIpAddress: false` in the Spinnaker deploy stage. Then deploy a new server group.',
};
