/** Builders for made-up AWS records, in the shape that the AWS CLI prints and `--from` reads. */
import { createHash } from 'node:crypto';
import { DAY, iso } from '../../core/util/time';

export const ACCOUNT = '111122223333';
export const REGION = 'us-east-2';
export const NOW = Date.parse('2026-12-01T12:00:00Z');

const TERRAFORM = 'APN/1.0 HashiCorp/1.0 Terraform/1.10.2 (+https://www.terraform.io) terraform-provider-aws/5.82.0';
export const AGENTS = {
  terraform: TERRAFORM,
  crossplane: `${TERRAFORM} crossplane-provider-aws/v1.19.0 upbound-provider-aws/v1.19.0`,
  karpenter: 'aws-sdk-go-v2/1.32.0 os/linux lang/go#1.23.2 api/ec2#1.181.0 karpenter.sh-1.1.0',
  cli: 'aws-cli/2.24.1 md/awscrt#0.23.8 os/linux#6.8.0 lang/python#3.12.9',
};

const hex = (seed: string) => createHash('sha256').update(seed).digest('hex');
export const uuid = (seed: string) => hex(seed).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
export const templateId = (name: string) => `lt-0${hex(name).slice(0, 16)}`;
export const base64 = (content: string | Buffer) => Buffer.from(content).toString('base64');
export const session = (role: string) => `arn:aws:sts::${ACCOUNT}:assumed-role/${role}/session-1`;
export const roleArn = (role: string) => `arn:aws:iam::${ACCOUNT}:role/${role}`;

/** `count` times, `gap` apart, oldest first, that end at `end`. */
export const every = (gap: number, count: number, end = NOW) =>
  Array.from({ length: count }, (_, index) => end - (count - 1 - index) * gap);

/** Launch data that trips no rule. */
export const launchData = (changes = {}) => ({
  ImageId: 'ami-0aaaaaaaaaaaaaaa1',
  InstanceType: 'm7i.large',
  BlockDeviceMappings: [{ DeviceName: '/dev/xvda', Ebs: { Encrypted: true, VolumeSize: 80, VolumeType: 'gp3' } }],
  SecurityGroupIds: ['sg-01', 'sg-02'],
  MetadataOptions: { HttpTokens: 'required', HttpPutResponseHopLimit: 2 },
  TagSpecifications: [{ ResourceType: 'instance', Tags: [{ Key: 'team', Value: 'platform' }] }],
  UserData: base64('#!/bin/sh\nexec /opt/start\n'),
  ...changes,
});

/** A write a day from 30 days ago on, each with these changes to the usual launch data. */
export const dailyWrites = (...data) =>
  data.map((changes, index) => ({ at: NOW - 30 * DAY + index * DAY, data: launchData(changes) }));

const tagList = (tags = {}) => Object.entries(tags).map(([Key, Value]) => ({ Key, Value }));

export const version = (name: string, { number, at, by = 'deploy', data = launchData(), isDefault = false }) => ({
  LaunchTemplateId: templateId(name),
  LaunchTemplateName: name,
  VersionNumber: number,
  CreateTime: iso(at),
  CreatedBy: session(by),
  DefaultVersion: isDefault,
  LaunchTemplateData: data,
});

/** A template and its versions, each `{ at, by?, data?, number? }`, oldest first. The default is the first. */
export function template(name: string, writes = [{ at: NOW - 90 * DAY }], { defaultVersion, tags } = {}) {
  const chosen = defaultVersion ?? writes[0].number ?? 1;
  let number = 0;
  const versions = writes.map((write) => {
    number = write.number ?? number + 1;
    return version(name, { ...write, number, isDefault: number === chosen });
  });
  const { LaunchTemplateId, LaunchTemplateName, CreateTime, CreatedBy } = versions[0];
  const numbers = { DefaultVersionNumber: chosen, LatestVersionNumber: number };
  return {
    LaunchTemplates: [
      { LaunchTemplateId, LaunchTemplateName, CreateTime, CreatedBy, ...numbers, ...(tags && { Tags: tagList(tags) }) },
    ],
    LaunchTemplateVersions: versions,
  };
}

export const update = (at: number, params, { type = 'VersionUpdate', status = 'Successful', error } = {}) => ({
  id: uuid(JSON.stringify([at, params, type])),
  status,
  type,
  params: Object.entries(params).map(([name, value]) => ({ type: name, value: String(value) })),
  createdAt: iso(at),
  errors: error ? [{ errorCode: error, errorMessage: `${error} happened`, resourceIds: [] }] : [],
});

export const versionUpdate = (at: number, name: string, number: number | string, options = {}) =>
  update(at, { LaunchTemplateName: name, LaunchTemplateVersion: number, ...options.params }, options);

/** A node group named `cluster/group`. `uses` is `[template name, version]`. */
export function nodegroup(name: string, { uses, updates = [], at = NOW - 60 * DAY, health = [], ...rest } = {}) {
  const [clusterName, nodegroupName] = name.split('/');
  const modifiedAt = updates.reduce((newest, { createdAt }) => Math.max(newest, Date.parse(createdAt)), at);
  const described = {
    nodegroupName,
    clusterName,
    nodegroupArn: `arn:aws:eks:${REGION}:${ACCOUNT}:nodegroup/${name}/${uuid(name)}`,
    createdAt: iso(at),
    modifiedAt: iso(modifiedAt),
    status: 'ACTIVE',
    resources: { autoScalingGroups: [{ name: `eks-${nodegroupName}-${uuid(name)}` }] },
    health: { issues: health.map((code) => ({ code, message: `${code} was reported`, resourceIds: [] })) },
    ...(uses && { launchTemplate: { id: templateId(uses[0]), name: uses[0], version: String(uses[1]) } }),
    ...rest,
  };
  return { Nodegroups: [{ nodegroup: described, updates }] };
}

export const reference = (name: string, number?: number | string) => ({
  LaunchTemplateId: templateId(name),
  LaunchTemplateName: name,
  ...(number !== undefined && { Version: String(number) }),
});

export const mixedPolicy = (main, ...overrides) => ({
  LaunchTemplate: { LaunchTemplateSpecification: main, Overrides: overrides },
});

/** `count` instances, launched from `[template name, number]`. */
export const instances = (count: number, uses?, LifecycleState = 'InService') =>
  Array.from({ length: count }, (_, index) => ({
    InstanceId: `i-0${hex(`${uses} ${LifecycleState} ${index}`).slice(0, 16)}`,
    LifecycleState,
    ...(uses && { LaunchTemplate: reference(...uses) }),
  }));

/**
 * An Auto Scaling group. `sizes` is `[min, max, desired]`, and any other member of the record passes as it is, such as
 * `Instances: instances(2, ['web', 1])`. Each refresh is `{ at?, endedAt?, id?, uses?, status?, desired?, preferences? }`.
 */
export function group(name: string, { uses, refreshes = [], at = NOW - 30 * DAY, tags, sizes, ...rest } = {}) {
  const described = {
    AutoScalingGroupName: name,
    AutoScalingGroupARN: `arn:aws:autoscaling:${REGION}:${ACCOUNT}:autoScalingGroup:${uuid(name)}:autoScalingGroupName/${name}`,
    CreatedTime: iso(at),
    Tags: tagList(tags),
    ...(uses && { LaunchTemplate: reference(...uses) }),
    ...(sizes && { MinSize: sizes[0], MaxSize: sizes[1], DesiredCapacity: sizes[2] }),
    ...rest,
  };
  const InstanceRefreshes = refreshes.map((refresh) => ({
    InstanceRefreshId: refresh.id ?? uuid(`${name} ${refresh.at}`),
    AutoScalingGroupName: name,
    Status: refresh.status ?? 'Successful',
    StatusReason: refresh.reason,
    StartTime: refresh.at && iso(refresh.at),
    EndTime: refresh.endedAt && iso(refresh.endedAt),
    Preferences: refresh.preferences,
    InstancesToUpdate: refresh.instancesLeft,
    DesiredConfiguration: refresh.desired ?? (refresh.uses && { LaunchTemplate: reference(...refresh.uses) }),
  }));
  return { AutoScalingGroups: [described], InstanceRefreshes };
}

/** A group's attempt to launch an instance. With a `message` it failed, unless `status` says otherwise. */
export const activity = (name: string, at: number, { message, status, ...rest } = {}) => ({
  Activities: [
    {
      ActivityId: uuid(`${name} ${at} ${rest.Description}`),
      AutoScalingGroupName: name,
      Description: `Launching a new EC2 instance${message ? `.  Status Reason: ${message}` : ': i-0123456789abcdef0'}`,
      StartTime: iso(at),
      StatusCode: status ?? (message ? 'Failed' : 'Successful'),
      StatusMessage: message,
      ...rest,
    },
  ],
});

/** The launch of this instance, which worked. `cause` is one or more sentences without their "At TIME". */
export const launched = (name: string, at: number, instanceId: string, ...cause: string[]) =>
  activity(name, at, { Description: `Launching a new EC2 instance: ${instanceId}`, Cause: causeAt(at, cause) });

/** The end of this instance "in response to" `reason`. `before` is as the `cause` of `launched`. */
export const terminated = (name: string, at: number, instanceId: string, reason: string, ...before: string[]) =>
  activity(name, at, {
    Description: `Terminating EC2 instance: ${instanceId}`,
    Cause: causeAt(at, [...before, `an instance was taken out of service in response to ${reason}`]),
  });

const causeAt = (at: number, sentences: string[]) => sentences.map((text) => `At ${iso(at)} ${text}.`).join('  ');

const RESIZERS = {
  update: (to) => `a user request update of AutoScalingGroup constraints to min: 0, max: 99, desired: ${to}`,
  set: () => 'a user request explicitly set group desired capacity',
  policy: () => 'a monitor alarm TargetTracking-AlarmHigh in state ALARM triggered policy cpu',
  schedule: (to) => `a scheduled action update of AutoScalingGroup constraints to min: 0, max: 99, desired: ${to}`,
};

/** A sentence for the cause of `launched` or `terminated`. */
export const resizedBy = (by: keyof typeof RESIZERS, from: number, to: number) =>
  `${RESIZERS[by](to)} changing the desired capacity from ${from} to ${to}`;

export const image = (ImageId = launchData().ImageId, State = 'available') => ({ Images: [{ ImageId, State }] });

export const keyPair = (KeyName: string) => ({ KeyPairs: [{ KeyName }] });

export const securityGroup = (GroupId: string, { name = `name-of-${GroupId}`, owner = ACCOUNT } = {}) => ({
  SecurityGroups: [{ GroupId, GroupName: name, OwnerId: owner }],
});

/** All that `launchData()` needs in order to launch. */
export const launchNeeds = () => [
  image(),
  { KeyPairs: [] },
  launchData().SecurityGroupIds.map((id) => securityGroup(id)),
];

const fleetConfig = ({ uses, overrides = [], type = 'maintain' }) => ({
  Type: type,
  LaunchTemplateConfigs: [{ LaunchTemplateSpecification: reference(...uses), Overrides: overrides }],
});

/** An EC2 fleet. Its options are `{ uses, overrides?, type?, state?, capacity?, tags? }`, as a Spot fleet's are. */
export const fleet = (FleetId: string, { state = 'active', capacity = 2, tags, ...config }) => ({
  Fleets: [
    {
      FleetId,
      FleetState: state,
      CreateTime: iso(NOW - 30 * DAY),
      Tags: tagList(tags),
      TargetCapacitySpecification: { TotalTargetCapacity: capacity },
      ...fleetConfig(config),
    },
  ],
});

export const spotFleet = (SpotFleetRequestId: string, { state = 'active', capacity = 2, tags, ...config }) => ({
  SpotFleetRequestConfigs: [
    {
      SpotFleetRequestId,
      SpotFleetRequestState: state,
      CreateTime: iso(NOW - 30 * DAY),
      Tags: tagList(tags),
      SpotFleetRequestConfig: { TargetCapacity: capacity, ...fleetConfig(config) },
    },
  ],
});

/** The two tags that EC2 gives an instance launched from `[template name, number]`. */
export const taggedInstance = (ResourceId: string, [name, number]) => ({
  Tags: Object.entries({ id: templateId(name), version: String(number) }).map(([key, Value]) => ({
    ResourceId,
    ResourceType: 'instance',
    Key: `aws:ec2launchtemplate:${key}`,
    Value,
  })),
});

/** Of AWS Batch. `uses` and each of `overrides` are `[template name, version?]`. */
export function computeEnvironment(name: string, { uses, overrides = [], ...rest } = {}) {
  const named = ([template, number]) => ({ launchTemplateId: templateId(template), version: number?.toString() });
  const described = {
    computeEnvironmentName: name,
    computeEnvironmentArn: `arn:aws:batch:${REGION}:${ACCOUNT}:compute-environment/${name}`,
    status: 'VALID',
    computeResources: { type: 'EC2', launchTemplate: uses && { ...named(uses), overrides: overrides.map(named) } },
    ...rest,
  };
  return { computeEnvironments: [described] };
}

/** One CloudTrail event, as lookup-events gives it. `error` is `[code, message]`. */
export function event(
  name: string,
  at: number,
  { by = 'deploy', agent = AGENTS.cli, request = null, response = null, error } = {},
) {
  const service = /LaunchTemplate|Fleet/.test(name)
    ? 'ec2'
    : /AutoScaling|Refresh|Capacity|ScalingPolicy/.test(name)
      ? 'autoscaling'
      : 'eks';
  const record = {
    eventID: uuid(JSON.stringify([name, at, by, request, response])),
    eventName: name,
    eventSource: `${service}.amazonaws.com`,
    eventTime: iso(at),
    awsRegion: REGION,
    recipientAccountId: ACCOUNT,
    userIdentity: { type: 'AssumedRole', arn: session(by), sessionContext: { sessionIssuer: { arn: roleArn(by) } } },
    userAgent: agent,
    requestParameters: request,
    responseElements: response,
    ...(error && { errorCode: error[0], errorMessage: error[1] }),
  };
  const outer = { EventId: record.eventID, EventName: name, EventTime: iso(at), EventSource: record.eventSource };
  return { Events: [{ ...outer, CloudTrailEvent: JSON.stringify(record) }] };
}

export const versionEvent = (name: string, number: number, at: number, options = {}) =>
  event('CreateLaunchTemplateVersion', at, {
    request: { CreateLaunchTemplateVersionRequest: { LaunchTemplateId: templateId(name) } },
    response: options.error
      ? null
      : {
          CreateLaunchTemplateVersionResponse: {
            launchTemplateVersion: { launchTemplateId: templateId(name), versionNumber: number },
          },
        },
    ...options,
  });

/** Karpenter's call for one instance. `errors` are `[code, message]` inside the answer, and `error` refuses the call. */
export function fleetEvent(
  at: number,
  { errors = [], launches = errors.length === 0, uses = 'nodes', ...options } = {},
) {
  const asSet = (items) => (items.length === 0 ? '' : { item: items.length === 1 ? items[0] : items });
  const LaunchTemplateSpecification = { LaunchTemplateName: uses, Version: '$Latest' };
  const CreateFleetResponse = {
    fleetInstanceSet: asSet(launches ? [{ instanceIds: { item: 'i-0123456789abcdef0' } }] : []),
    errorSet: asSet(errors.map(([errorCode, errorMessage]) => ({ errorCode, errorMessage }))),
  };
  return event('CreateFleet', at, {
    by: 'karpenter',
    agent: AGENTS.karpenter,
    request: { CreateFleetRequest: { Type: 'instant', LaunchTemplateConfigs: { LaunchTemplateSpecification } } },
    response: options.error ? null : { CreateFleetResponse },
    ...options,
  });
}

export function nodegroupEvent(action: string, name: string, at: number, { request, ...options } = {}) {
  const [cluster, nodegroupName] = name.split('/');
  return event(action, at, { request: { name: cluster, nodegroupName, ...request }, ...options });
}

/**
 * A whole account from parts, or lists of parts, that the builders above return. It has images, key pairs and
 * security groups only where a part gives that key, since an empty list says that they are all gone.
 */
export function account(...parts) {
  const records = parts.flat(Number.POSITIVE_INFINITY);
  const keys = [
    'LaunchTemplates',
    'LaunchTemplateVersions',
    'Nodegroups',
    'AutoScalingGroups',
    'InstanceRefreshes',
    'Activities',
    'Fleets',
    'SpotFleetRequestConfigs',
    'computeEnvironments',
    'Tags',
    'Events',
    ...['Images', 'KeyPairs', 'SecurityGroups'].filter((key) => records.some((part) => part[key])),
  ];
  const lists = Object.fromEntries(keys.map((key) => [key, records.flatMap((part) => part[key] ?? [])]));
  return { Account: ACCOUNT, Region: REGION, CapturedAt: iso(NOW), ...lists };
}
