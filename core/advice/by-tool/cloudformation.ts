import type { Fixes } from '../problem';

/**
 * A CDK app shows as CloudFormation in CloudTrail, so a fix names both spellings where they differ.
 *
 * Sources: the reference for `AWS::EC2::LaunchTemplate` and for dynamic references; EKS's `NodegroupScalingConfig`;
 * the types of `aws-cdk-lib`.
 */
export const cloudformation: Fixes = {
  'noop-writes':
    'Look in the change set, or `cdk diff`, for what modifies the `AWS::EC2::LaunchTemplate` on each deploy. A build number or date in `VersionDescription` is enough, so keep it fixed.',
  flapping:
    "A stack update that touches the `AWS::EC2::LaunchTemplate` writes the stack's own `LaunchTemplateData` again. Make the change in the stack and stop the other writer.",
  churn:
    'Take build numbers, dates and tokens out of that part of `LaunchTemplateData`, and have the instance fetch such values at boot. The change set, or `cdk diff`, shows the value that moves.',
  'template-leak':
    'Delete the short-lived stacks that own these templates. `DeletionPolicy: Retain` on an `AWS::EC2::LaunchTemplate` (`RemovalPolicy.RETAIN` in CDK) leaves it behind even then.',
  'autoscaler-fight':
    "Remove `ScalingConfig.DesiredSize` from the `AWS::EKS::Nodegroup` once it exists, which leaves the size as it is. CDK always fills it in, so call `addPropertyDeletionOverride('ScalingConfig.DesiredSize')` on the group's `CfnNodegroup`.",
  'needless-roll':
    "Pin the group's `LaunchTemplate.Version` to its current number until there is a real change. The template's `LatestVersionNumber` attribute (`latestVersionNumber` in CDK) follows every new version, even one that changes nothing.",
  'tag-roll':
    "Keep tags that change out of `LaunchTemplateData.TagSpecifications`, or pin the group's `LaunchTemplate.Version`. In CDK, `Tags.of(scope).add` reaches the template unless you pass `excludeResourceTypes: ['AWS::EC2::LaunchTemplate']`.",
  'dangling-reference':
    'CloudFormation does not notice a deleted template. Give the `AWS::EC2::LaunchTemplate` a new logical id so that it is created again, and point the group at its `Ref` and `LatestVersionNumber`. A node group cannot move to another template without being replaced.',
  'imdsv1-allowed':
    "Set `HttpTokens: required` in `LaunchTemplateData.MetadataOptions`, or `requireImdsv2: true` on CDK's `LaunchTemplate`. Containers that use the instance role need a hop limit of 2 (`HttpPutResponseHopLimit`). Then move its groups to the new version.",
  'public-ip':
    'Set `AssociatePublicIpAddress: false` in `LaunchTemplateData.NetworkInterfaces`. In CDK, give the `LaunchTemplate` `associatePublicIpAddress: false`. Then move its groups to the new version.',
  'unencrypted-volume':
    'Set `Encrypted: true` in each `Ebs` of `LaunchTemplateData.BlockDeviceMappings`. In CDK, use `BlockDeviceVolume.ebs(size, { encrypted: true })` in `blockDevices`. Then move its groups to the new version.',
  'user-data-secret':
    'Neither a `NoEcho` parameter nor a `{{resolve:secretsmanager:...}}` reference protects `UserData`: whatever CloudFormation fills in, EC2 stores readable.',
  'image-undone':
    "A stack update puts back the stack's own `ImageId`. Have the image pipeline write a parameter in Parameter Store, and set `ImageId` to `resolve:ssm:` followed by its name.",
  'settings-dropped':
    "CloudFormation writes only the stack's `LaunchTemplateData`, so settings that were added outside it are lost. Add them to the stack.",
  pause: 'Pause the pipeline that deploys this stack.',
  'default-never-moves':
    "CloudFormation never moves a template's default. Give the group the `LatestVersionNumber` attribute of the `AWS::EC2::LaunchTemplate` (`latestVersionNumber` in CDK).",
  'instances-never-replaced':
    'Give the `AWS::AutoScaling::AutoScalingGroup` an `UpdatePolicy` with `AutoScalingRollingUpdate`. In CDK, pass `updatePolicy: UpdatePolicy.rollingUpdate()`.',
  'way-back':
    "Revert the edit of the `AWS::EC2::LaunchTemplate` and deploy the stack, or set the group's `LaunchTemplate.Version` to NUMBER.",
  'size-reset':
    'Remove `DesiredCapacity` from the `AWS::AutoScaling::AutoScalingGroup` (`desiredCapacity` in CDK). CloudFormation then leaves the size as it is.',
};
