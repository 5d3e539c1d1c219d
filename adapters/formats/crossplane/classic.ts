/**
 * Crossplane's classic provider, crossplane-contrib/provider-aws, as of v0.58.0. It accepts every edit, and acts only on
 * the fields that it compares (`IsNodeGroupUpToDate`).
 */
import { each, type FieldTable, isAbsent, type Treatment, unordered } from '../../../core/changes/edits';
import type { Kinds, Reader } from '../manifests/manifest';
import { eksVersionUnlessCustom, readNodegroup, readScalingGroup } from './groups';
import { readSdkTemplate } from './sdk-templates';

const DROPPED: Treatment = {
  effect: 'never-arrives',
  reason: 'The provider sends that field only when it creates the group, and reports no error.',
};

const CREATE_ONLY = unordered((_, after) => (isAbsent(after) ? 'ignored' : DROPPED));

const readGroup: Reader = (manifest, side) => {
  const fields = {
    ...each('amiType capacityType clusterName diskSize instanceTypes nodeRole remoteAccess subnets', CREATE_ONLY),
    ...each('version releaseVersion', eksVersionUnlessCustom(manifest)),
    ...each('launchTemplate labels taints tags scalingConfig updateConfig', 'ignored'),
  };
  return readNodegroup(manifest, side, { fields }, DROPPED);
};

/** Its only update is `ModifyLaunchTemplate`, which writes no version. */
const LAUNCH_TEMPLATE: FieldTable = {
  fields: {
    launchTemplateData: {
      effect: 'never-arrives',
      reason: 'The provider writes no version for an edit of a LaunchTemplate.',
      fix: "Declare a LaunchTemplateVersion with the new settings, and give its number to the group's `launchTemplate.version`.",
    },
  },
  otherwise: 'ignored',
};

/** It never starts an instance refresh. */
const SCALING_GROUP: FieldTable = {
  fields: {
    ...each('launchConfigurationName mixedInstancesPolicy', 'rolls'),
    ...each(
      `launchTemplate mixedInstancesPolicy.launchTemplate.launchTemplateSpecification minSize maxSize desiredCapacity
      tags healthCheckType healthCheckGracePeriod defaultCooldown terminationPolicies targetGroupARNs loadBalancerNames`,
      'ignored',
    ),
  },
};

const readTemplate: Reader = (manifest) =>
  readSdkTemplate(manifest, LAUNCH_TEMPLATE, { name: 'launchTemplateName', data: 'launchTemplateData' });

const readAutoScalingGroup: Reader = (manifest, side) => ({
  ...readScalingGroup(manifest, side, SCALING_GROUP),
  heldBack: {
    why: 'The provider starts no instance refresh, so only later launches get it.',
    fix: 'Start an instance refresh after the change is applied.',
  },
});

export const CLASSIC_KINDS: Kinds = {
  'eks.aws.crossplane.io/NodeGroup': { type: 'nodegroup', read: readGroup },
  'ec2.aws.crossplane.io/LaunchTemplate': { type: 'launch-template', read: readTemplate },
  'autoscaling.aws.crossplane.io/AutoScalingGroup': { type: 'auto-scaling-group', read: readAutoScalingGroup },
};
