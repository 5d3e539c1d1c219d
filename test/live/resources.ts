/** The templates and groups that a run may create. Clean-up looks for these names, so it needs no record of the run. */
import type { RequestLaunchTemplateData } from '@aws-sdk/client-ec2';
import type { Session } from './session';

export const TEMPLATES = ['loop', 'failing', 'nodes'] as const;
export const GROUPS = ['empty', 'failing', 'refused'] as const;

const IMAGE = '/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64';

export async function findImage({ aws }: Session) {
  const { Parameter } = await aws.ssm.getParameter({ Name: IMAGE });
  return Parameter?.Value;
}

export const launchData = ({ tag }: Session, more: RequestLaunchTemplateData = {}): RequestLaunchTemplateData => ({
  InstanceType: 't3.small',
  TagSpecifications: [
    { ResourceType: 'instance', Tags: [tag] },
    { ResourceType: 'volume', Tags: [tag] },
  ],
  ...more,
});

/** Gives the template's id. */
export async function createTemplate(session: Session, kind: (typeof TEMPLATES)[number], data: object) {
  const { LaunchTemplate } = await session.aws.ec2.createLaunchTemplate({
    LaunchTemplateName: `${session.name}-${kind}`,
    LaunchTemplateData: data,
    TagSpecifications: [{ ResourceType: 'launch-template', Tags: [session.tag] }],
  });
  return LaunchTemplate?.LaunchTemplateId as string;
}

/** A group of size zero that follows the template's latest version. Gives its name. */
export async function createGroup(session: Session, kind: (typeof GROUPS)[number], subnet: string, template?: string) {
  const AutoScalingGroupName = `${session.name}-${kind}`;
  await session.aws.autoscaling.createAutoScalingGroup({
    AutoScalingGroupName,
    LaunchTemplate: template ? { LaunchTemplateId: template, Version: '$Latest' } : undefined,
    MinSize: 0,
    MaxSize: 1,
    DesiredCapacity: 0,
    VPCZoneIdentifier: subnet,
    Tags: [{ ...session.tag, PropagateAtLaunch: true }],
  });
  return AutoScalingGroupName;
}

export async function findGroup({ aws }: Session, name: string) {
  const { AutoScalingGroups } = await aws.autoscaling.describeAutoScalingGroups({ AutoScalingGroupNames: [name] });
  return AutoScalingGroups?.find(({ AutoScalingGroupName }) => AutoScalingGroupName === name);
}
