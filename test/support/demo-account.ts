/** A made-up account with the five incidents that ltaudit exists for and two groups that cannot launch, among healthy neighbours. */
import { DAY, HOUR, iso, MINUTE } from '../../core/util/time';
import {
  AGENTS,
  account,
  activity,
  base64,
  event,
  every,
  group,
  image as imageRecord,
  instances,
  launchData,
  launchNeeds,
  mixedPolicy,
  NOW,
  nodegroup,
  nodegroupEvent,
  reference,
  securityGroup,
  template,
  templateId,
  update,
  uuid,
  versionEvent,
  versionUpdate,
} from './records';

const TERRAFORM = { by: 'terraform', agent: AGENTS.terraform };
const CROSSPLANE = { by: 'crossplane', agent: AGENTS.crossplane };
const ONCALL = { by: 'oncall', agent: AGENTS.cli };
const EKS = { by: 'AWSServiceRoleForAmazonEKSNodegroup', agent: 'eks-nodegroup.amazonaws.com' };

const image = (release: string) => ({ ImageId: `ami-0${uuid(release).replaceAll('-', '').slice(0, 16)}` });
const metadata = (changes) => ({ MetadataOptions: { ...launchData().MetadataOptions, ...changes } });

/** A template's writes from edits `[at, changes, writer?]`, each of which builds on the one before. */
function edited(name: string, edits) {
  let data = launchData({ ...image('spring'), UserData: base64(`#!/bin/sh\nexec /opt/start ${name}\n`) });
  return edits.map(([at, changes, writer = TERRAFORM]) => {
    data = { ...data, ...changes };
    return { at, data, ...writer };
  });
}

const logged = (name: string, writes, options = {}) => [
  template(name, writes, options),
  writes.slice(1).map(({ at, by, agent }, index) => versionEvent(name, index + 2, at, { by, agent })),
];

/** What EKS keeps for a node group: a copy of each version that it has run, and an Auto Scaling group. */
function eksOwned(name: string, runs) {
  const [cluster, nodegroupName] = name.split('/');
  const tags = { 'eks:cluster-name': cluster, 'eks:nodegroup-name': nodegroupName };
  const copy = `eks-${uuid(name)}`;
  const writes = runs.map(({ at, data }) => ({ at, data, ...EKS }));
  const MixedInstancesPolicy = mixedPolicy(reference(copy, runs.length));
  return [
    logged(copy, writes, { tags }),
    group(`eks-${nodegroupName}-${uuid(name)}`, { at: runs[0].at, tags, MixedInstancesPolicy }),
  ];
}

/**
 * A node group with a template of its own, rolled to each version two minutes after that was written.
 * `repeats` is `{ times, alias, writer }`: updates that ask for an alias and get the version already in use.
 */
function managed(name: string, edits, { repeats, others = [] } = {}) {
  const own = name.replace('/', '-');
  const writes = edited(own, edits);
  const runs = writes.map((write, index) => ({ ...write, at: write.at + 2 * MINUTE, number: index + 1 }));
  const again = repeats?.times.map((at) => ({ at, number: runs.length, alias: repeats.alias, ...repeats.writer }));
  const rolls = [...runs.slice(1), ...(again ?? [])].map(({ at, number, alias, by, agent }) => {
    const made = versionUpdate(at, own, number);
    const request = { launchTemplate: { id: templateId(own), version: alias ?? String(number) } };
    const response = { update: { id: made.id, status: 'InProgress', type: made.type, params: made.params } };
    return { made, event: nodegroupEvent('UpdateNodegroupVersion', name, at, { by, agent, request, response }) };
  });
  const updates = [...others, ...rolls.map(({ made }) => made)];
  return [
    logged(own, writes),
    nodegroup(name, { uses: [own, runs.length], at: runs[0].at, updates, version: '1.33', amiType: 'CUSTOM' }),
    eksOwned(name, runs),
    rolls.map((roll) => roll.event),
  ];
}

function importLoop(now: number) {
  const name = 'metrics-workers';
  const real = edited(name, [
    [now - 210 * DAY, {}],
    [now - 140 * DAY, { SecurityGroupIds: ['sg-01', 'sg-02', 'sg-07'] }],
    [now - 75 * DAY, image('summer')],
    [now - 19 * DAY, { InstanceType: 'r7i.xlarge' }],
  ]);
  const noops = every(MINUTE, 840, now).map((at) => ({ at, data: real.at(-1).data, ...CROSSPLANE }));
  return [
    logged(name, [...real, ...noops], { defaultVersion: 4, tags: { team: 'observability' } }),
    group('metrics', { uses: [name, 3], at: now - 200 * DAY, Instances: instances(5, [name, 3]) }),
  ];
}

const aliasUpdateLoop = (now: number) =>
  managed('staging/general', [[now - 45 * DAY, {}, CROSSPLANE]], {
    repeats: { times: every(2 * MINUTE, 1200, now), alias: '$Default', writer: CROSSPLANE },
  });

const NO_TEMPLATE =
  'Valid requests must contain either LaunchTemplate, LaunchConfigurationName, InstanceId or MixedInstancesPolicy parameter.';

const groupCreateFails = (now: number) => [
  logged('vault', edited('vault', [[now - 2 * HOUR - MINUTE, {}, CROSSPLANE]])),
  every(MINUTE, 121, now).map((at) =>
    event('CreateAutoScalingGroup', at, {
      ...CROSSPLANE,
      request: { autoScalingGroupName: 'vault', minSize: 3, maxSize: 5 },
      error: ['ValidationException', NO_TEMPLATE],
    }),
  ),
];

const providerDefaultRoll = (now: number) =>
  managed('prod/apps', [
    [now - 160 * DAY, { InstanceType: 'm7i.2xlarge' }],
    [now - 70 * DAY, image('summer')],
    [now - 24 * DAY, metadata({ HttpTokens: 'optional' }), ONCALL],
    [now - 5 * HOUR, metadata({ HttpTokens: 'optional', HttpProtocolIpv6: 'disabled' })],
  ]);

const DRIFT_MINUTES = [25, -40, 10, 55, -15, 30, -50, 5, 0];

function aliasEveryApply(now: number) {
  const times = every(13 * HOUR, 9, now - 3 * HOUR).map((at, index) => at + DRIFT_MINUTES[index] * MINUTE);
  const repeats = { times, alias: '$Latest', writer: TERRAFORM };
  return managed('staging/batch', [[now - 80 * DAY, { InstanceType: 'c7i.4xlarge' }]], { repeats });
}

/** A cleaner has deregistered the image, which showed only when the group had to grow. */
function imageGone(now: number) {
  const { ImageId } = image('winter');
  const message = `The image id '[${ImageId}]' does not exist. Launching EC2 instance failed.`;
  const uses = ['checkout', 1];
  return [
    logged('checkout', edited('checkout', [[now - 330 * DAY, { ImageId }]])),
    group('checkout', {
      uses,
      at: now - 329 * DAY,
      sizes: [4, 12, 6],
      Instances: instances(4, uses),
      tags: { team: 'payments' },
    }),
    every(8 * MINUTE, 7, now - 2 * MINUTE).map((at) => activity('checkout', at, { message })),
  ];
}

/** An edit asks for more cores than the instance type has, and every launch since has failed. */
function brokenEdit(now: number) {
  const message = 'The specified CpuOptions are not valid for instance type m7i.large. Launching EC2 instance failed.';
  const editedAt = now - 14 * MINUTE;
  const launchTemplate = { launchTemplateId: templateId('search'), version: '2' };
  return [
    logged(
      'search',
      edited('search', [
        [now - 50 * DAY, {}],
        [editedAt, { CpuOptions: { CoreCount: 4, ThreadsPerCore: 1 } }],
      ]),
    ),
    group('search', {
      uses: ['search', 2],
      at: now - 49 * DAY,
      sizes: [2, 12, 6],
      Instances: instances(2, ['search', 1]),
      tags: { team: 'search' },
    }),
    event('UpdateAutoScalingGroup', editedAt, {
      ...TERRAFORM,
      request: { autoScalingGroupName: 'search', launchTemplate },
    }),
    every(2 * MINUTE, 6, now - MINUTE).map((at) => activity('search', at, { message })),
  ];
}

const available = () => [
  launchNeeds(),
  ['spring', 'summer', 'autumn'].map((release) => imageRecord(image(release).ImageId)),
  securityGroup('sg-07'),
];

function neighbours(now: number) {
  const upgrades = (days: number) => [
    [now - (days + 150) * DAY, {}],
    [now - (days + 60) * DAY, image('summer')],
    [now - days * DAY, image('autumn')],
  ];
  const resized = (days: number, DesiredSize: number) =>
    update(now - days * DAY, { DesiredSize }, { type: 'ConfigUpdate' });
  const refreshes = [
    { at: now - 64 * DAY + HOUR, uses: ['edge-proxy', 2] },
    { at: now - 4 * DAY + HOUR, uses: ['edge-proxy', 3] },
  ];
  const spot = mixedPolicy(reference('ci-runners', '$Latest'), { InstanceType: 'c7i.large' });
  return [
    managed('prod/system', upgrades(12)),
    managed('prod/ingress', upgrades(2), { others: [resized(9, 6), resized(1, 4)] }),
    managed('staging/system', upgrades(16)),
    logged('edge-proxy', edited('edge-proxy', upgrades(4)), { defaultVersion: 3 }),
    group('edge-proxy', { uses: ['edge-proxy', 3], at: now - 150 * DAY, refreshes }),
    logged('ci-runners', edited('ci-runners', upgrades(6))),
    group('ci-runners', { at: now - 120 * DAY, MixedInstancesPolicy: spot }),
    logged('bastion', edited('bastion', [[now - 300 * DAY, { InstanceType: 't3.micro' }]])),
    group('bastion', { uses: ['bastion', '$Default'], at: now - 299 * DAY }),
  ];
}

export function demoAccount(now = NOW) {
  const parts = [
    neighbours,
    importLoop,
    aliasUpdateLoop,
    groupCreateFails,
    providerDefaultRoll,
    aliasEveryApply,
    imageGone,
    brokenEdit,
    available,
  ];
  const made = account(parts.map((part) => part(now)));
  // CloudTrail looks back 90 days.
  const Events = made.Events.filter(({ EventTime }) => Date.parse(EventTime) > now - 90 * DAY);
  return { ...made, Events, CapturedAt: iso(now) };
}
