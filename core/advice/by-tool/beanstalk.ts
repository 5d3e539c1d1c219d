import type { Fixes } from '../problem';

/**
 * Elastic Beanstalk writes its template from the environment's options.
 *
 * Source: its guide, "Configuring Amazon EC2 instances with namespace options" and the general options.
 */
export const beanstalk: Fixes = {
  flapping:
    "Elastic Beanstalk writes the template again from the environment's options. Make the change there, and stop the other writer.",
  'instances-never-replaced':
    "Turn on `RollingUpdateEnabled` in the Elastic Beanstalk environment's `aws:autoscaling:updatepolicy:rollingupdate` options.",
  'imdsv1-allowed':
    "Set `DisableIMDSv1` to `true` in the Elastic Beanstalk environment's `aws:autoscaling:launchconfiguration` options. Containers that use the instance role need a hop limit of 2.",
  'public-ip':
    "Set `AssociatePublicIpAddress` to `false` in the Elastic Beanstalk environment's `aws:ec2:vpc` options.",
  'unencrypted-volume':
    'Elastic Beanstalk has no option for the root volume: turn on EBS encryption by default for the region, or use an image that is encrypted.',
  'way-back': "Undo the edit of the Elastic Beanstalk environment's options.",
};
