/** What a person is shown before they agree. */
import type { Session } from './session';

const place = ({ account, region, standIn }: Session) =>
  `account ${account}, region ${region}${standIn ? `, of the stand-in for AWS at ${standIn}` : ''}`;

export const cleanUpCommand = ({ account, region, id }: Session) =>
  `npm run test:live -- --account ${account} --region ${region} --clean-up ${id}`;

export const cleanUpPlan = (session: Session) =>
  `In ${place(session)}, this deletes the stacks, groups and launch templates that are named ` +
  `${session.name}-* and have the tag ${session.tag.Key}=${session.id}.`;

export const runPlan = (session: Session, { nodeGroup = false, failingLaunch = false }) =>
  [
    `In ${place(session)}, this creates:`,
    '  - a VPC with two subnets, and an S3 bucket',
    '  - a launch template with six versions, and an Auto Scaling group of size zero',
    '  - five requests for another group, which AWS should refuse',
    "  - ltaudit's stack: a Lambda function and its schedule, a table, a topic, alarms, and IAM roles and policies",
    '  - a role that has the mute policy, a mute, and a test alert that has no recipient',
    failingLaunch && '  - a template and a group that tries to launch one t3.small instance, and should fail',
    nodeGroup &&
      '  - an EKS cluster, its roles, an internet gateway, and a node group of one t3.small with a public address',
    '',
    nodeGroup
      ? 'Expect up to two hours and less than 1 US dollar. The cluster and its node cost about 0.13 an hour until removed.'
      : `Expect up to an hour and less than 0.05 US dollars.${failingLaunch ? '' : ' No instance is started.'}`,
    `What it creates gets the tag ${session.tag.Key}=${session.id}, and is removed at the end or on Ctrl-C.`,
    `If the run is killed, remove it with:\n  ${cleanUpCommand(session)}`,
  ]
    .filter((line) => line !== false)
    .join('\n');
