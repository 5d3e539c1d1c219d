/** What ltaudit assumes about AWS, by the step that checks it. docs/live-test.md lists the same. */
export const ASSUMPTIONS = {
  writes: {
    'identical-versions': 'Writing the same launch data again stores a new version, which reads back the same.',
    'min-version': 'MinVersion and MaxVersion return every version between them, with or without the bounds.',
    'group-alias': 'A group that was given $Latest is described with $Latest, and not with a number.',
    refusal: 'A group without a launch template is refused in words that ltaudit recognizes.',
  },
  events: {
    'version-event': 'The event of CreateLaunchTemplateVersion gives the template, the version and the caller.',
    'group-event': 'The event of UpdateAutoScalingGroup gives the group, its template, its size and the caller.',
    'refusal-event': 'The event of a refused CreateAutoScalingGroup gives the group, the error and the caller.',
  },
  scan: {
    'scan-complete': 'A scan can read and understand every source.',
    'scan-version-loop': 'A scan finds the loop of identical versions.',
    'scan-failing-loop': 'A scan finds the loop of refused calls, and names the group.',
  },
  deployment: {
    stack: 'The stack that `ltaudit template` writes can be deployed.',
    'test-alert': "`ltaudit test-alert` finds the stack's topic, and SNS accepts the alert.",
    alarm: "The stack's alarms may publish to its topic.",
    'reader-role': "The reader role may read the stack's table.",
    'mute-policy': 'The mute policy allows a mute, and refuses other writes to the table.',
    'scheduled-scan': 'The schedule starts the function, and its role may read every source.',
  },
  nodeGroup: {
    'repeated-update': 'EKS accepts an update to the version that a node group already has, and lists it.',
    'update-alias': 'An update to $Latest has $Latest or the version number in its parameters.',
    'update-event': 'The event of UpdateNodegroupVersion gives the node group, the version and the caller.',
  },
  failingLaunch: {
    'failed-launch': 'A launch that fails for a missing key pair is described in words that ltaudit recognizes.',
    'resize-cause': "An activity's cause says who changed the desired capacity, and from what to what.",
  },
};

/** These are in every report as not checked, so that a run in which all else held does not look like proof of them. */
export const OUT_OF_REACH = {
  'update-history': ['EKS keeps the updates of a node group for as long as the group exists.', 'It takes months.'],
  'version-quota': ['The error at the version quota contains LimitExceeded.', 'It takes 10,000 writes.'],
  suspension: ['ltaudit recognizes the words with which AWS suspends a group.', 'It takes a day of failed launches.'],
  'shared-security-group': ['A security group that another account shares is listed.', 'It needs a second account.'],
  'stack-set': ['The stack set deploys, and its accounts may read the code bucket.', 'It needs an organization.'],
  channels: [
    "Mail, Slack, Security Hub CSPM and another account's event bus accept alerts.",
    'It needs recipients of your own.',
  ],
};
