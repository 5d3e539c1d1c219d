/** One finding for each rule, as the CLI prints it. The manual's page of rules shows them. */

import { RULE_TEXTS } from '../../core/rules';
import { DAY, HOUR, MINUTE } from '../../core/util/time';
import { toTable } from '../../output/formats/table';
import { viewOf } from '../../output/view';
import { ltaudit } from '../support/cli';
import {
  AGENTS,
  account,
  activity,
  base64,
  event,
  every,
  group,
  instances,
  launchData,
  NOW,
  nodegroup,
  nodegroupEvent,
  template,
  update,
  versionEvent,
  versionUpdate,
} from '../support/records';
import { groupUpdate, shortLives, sizeCut } from '../support/troubles';
import { CHECK_EXAMPLES } from './check-examples';

const OLD = NOW - 90 * DAY;
const by = (tool: string) => ({ by: tool === 'cli' ? 'oncall' : tool, agent: AGENTS[tool] });

/** The template `workers`: an old first version, then `[time, changes, tool]` for each write. */
const workers = (writes = [], first = {}) => [
  template('workers', [
    { at: OLD, data: launchData(first), by: 'terraform' },
    ...writes.map(([at, changes, tool]) => ({ at, data: launchData(changes), ...by(tool) })),
  ]),
  writes.map(([at, , tool], index) => versionEvent('workers', index + 2, at, by(tool))),
];
const inUse = (changes) => [workers([[NOW - 3 * DAY, changes, 'terraform']]), group('web', { uses: ['workers', 2] })];
const LOOP = workers(every(MINUTE, 200).map((at) => [at, {}, 'crossplane']));
const script = (line: string) => ({ UserData: base64(`#!/bin/sh\n${line}\n`) });
const repeats = every(2 * MINUTE, 60);

const ACCOUNTS = {
  'noop-versions': workers([[NOW - DAY, { SecurityGroupIds: ['sg-02', 'sg-01'] }, 'terraform']]),
  'version-loop': LOOP,
  'version-flapping': workers(
    every(30 * MINUTE, 12).map((at, index) =>
      index % 2 ? [at, {}, 'terraform'] : [at, { InstanceType: 'm7i.xlarge' }, 'cli'],
    ),
  ),
  'version-churn': workers(every(30 * MINUTE, 60).map((at) => [at, script(`echo built ${at}`), 'terraform'])),
  'version-quota': LOOP,
  'template-quota': {
    LaunchTemplates: every(HOUR, 4200).map((at, index) => ({
      LaunchTemplateId: `lt-${index}`,
      LaunchTemplateName: `karpenter.k8s.aws/${index}`,
      CreateTime: at / 1000,
      CreatedBy: 'arn:aws:iam::111122223333:role/karpenter',
    })),
  },
  'nodegroup-update-loop': [
    workers(),
    nodegroup('prod/apps', { uses: ['workers', 1], updates: repeats.map((at) => versionUpdate(at, 'workers', 1)) }),
    nodegroupEvent('UpdateNodegroupVersion', 'prod/apps', NOW, {
      ...by('crossplane'),
      request: { launchTemplate: { version: '$Default' } },
    }),
  ],
  'needless-roll': [
    workers([
      [NOW - HOUR, { MetadataOptions: { ...launchData().MetadataOptions, HttpProtocolIpv6: 'disabled' } }, 'terraform'],
    ]),
    nodegroup('prod/apps', { uses: ['workers', 2], updates: [versionUpdate(NOW - HOUR, 'workers', 2)] }),
    nodegroupEvent('UpdateNodegroupVersion', 'prod/apps', NOW - HOUR, by('terraform')),
  ],
  'failing-loop': repeats.map((at) =>
    event('CreateAutoScalingGroup', at, {
      ...by('crossplane'),
      request: { autoScalingGroupName: 'web' },
      error: [
        'ValidationError',
        'Valid requests must contain either LaunchTemplate, LaunchConfigurationName, InstanceId or MixedInstancesPolicy parameter.',
      ],
    }),
  ),
  'repeated-write': [
    group('web', {
      tags: { 'crossplane-kind': 'autoscalinggroup.autoscaling.aws.crossplane.io', 'crossplane-name': 'web' },
    }),
    repeats.map((at) => groupUpdate('web', at, { defaultCooldown: 300 }, by('crossplane'))),
  ],
  'size-reset': [group('web'), [4 * DAY, DAY].map((age) => sizeCut('web', NOW - age))],
  'refused-edit': [
    nodegroup('prod/apps'),
    nodegroupEvent('UpdateNodegroupConfig', 'prod/apps', NOW - HOUR, {
      ...by('terraform'),
      error: ['InvalidParameterException', "Minimum capacity 4 can't be greater than desired size 3"],
    }),
  ],
  'instance-churn': [group('web', { HealthCheckGracePeriod: 0 }), shortLives('web', every(5 * MINUTE, 20))],
  'nodegroup-stuck': nodegroup('prod/apps', {
    updates: [update(NOW - 20 * HOUR, { Version: '1.33' }, { status: 'InProgress' })],
  }),
  'throttle-risk': repeats.map((at) =>
    event('DescribeLaunchTemplateVersions', at, {
      ...by('cli'),
      error: ['Client.RequestLimitExceeded', 'Request limit exceeded.'],
    }),
  ),
  'dangling-reference': [workers(), group('web', { uses: ['workers', 7] })],
  'cannot-launch': [
    workers([], { KeyName: 'ops' }),
    group('web', { uses: ['workers', 1], sizes: [2, 9, 6], Instances: instances(4, ['workers', 1]) }),
    every(10 * MINUTE, 8).map((at) =>
      activity('web', at, { message: "The key pair 'ops' does not exist. Launching EC2 instance failed." }),
    ),
  ],
  'refresh-stuck': group('web', {
    refreshes: [{ at: NOW - DAY, status: 'Failed', reason: 'New instances did not become healthy.' }],
  }),
  'stale-version': [
    workers([[NOW - 10 * DAY, {}, 'terraform']], {
      MetadataOptions: { HttpTokens: 'optional', HttpPutResponseHopLimit: 2 },
    }),
    group('web', { uses: ['workers', '$Latest'], Instances: instances(6, ['workers', 1]) }),
  ],
  'settings-dropped': [
    workers([
      [
        NOW - HOUR,
        {
          BlockDeviceMappings: undefined,
          SecurityGroupIds: undefined,
          UserData: undefined,
          TagSpecifications: undefined,
        },
        'cli',
      ],
    ]),
    group('web', { uses: ['workers', '$Latest'] }),
  ],
  'imdsv1-allowed': inUse({ MetadataOptions: { HttpTokens: 'optional' } }),
  'public-ip': inUse({ NetworkInterfaces: [{ DeviceIndex: 0, AssociatePublicIpAddress: true }] }),
  'unencrypted-volume': inUse({ BlockDeviceMappings: [{ DeviceName: '/dev/xvda', Ebs: { Encrypted: false } }] }),
  'user-data-secret': workers([[NOW - DAY, {}, 'terraform']], script('export DB_PASSWORD=r8Lw3Zq6TnY2vHx5')),
};

async function example(rule: string): Promise<string> {
  const { stdout, stderr } = !ACCOUNTS[rule]
    ? await ltaudit(['check', '-', '--format', 'json'], { input: CHECK_EXAMPLES[rule] })
    : await ltaudit(['scan', '--from', '-', '--format', 'json'], {
        input: JSON.stringify(account(ACCOUNTS[rule] ?? [])),
      });
  const report = JSON.parse(stdout || '{ "findings": [] }');
  const findings = report.findings.filter((finding) => finding.rule === rule);
  if (findings.length !== 1)
    throw new Error(`The example for ${rule} gives ${findings.length} findings of it. ${stderr}`);
  const unplaced = findings.map(({ location, ...finding }) => finding);
  // The first paragraph is the finding, and the rest is about the scan.
  return toTable(viewOf({ ...report, coverage: [], findings: unplaced }), (_, text) => text).split('\n\n')[0];
}

export async function ruleExamples() {
  const examples = {};
  for (const { id } of RULE_TEXTS) examples[id] = await example(id);
  return examples;
}
