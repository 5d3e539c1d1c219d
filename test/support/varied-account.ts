import { DAY, HOUR, MINUTE } from '../../core/util/time';
import * as records from './records';

const { NOW, activity, event, group, instances, launchData, mixedPolicy, reference, template, templateId } = records;

const policy = mixedPolicy(
  reference('web', '$Latest'),
  { InstanceType: 'm7i.large' },
  { InstanceType: 'm7g.large', ImageId: 'ami-0arm' },
  { InstanceType: 'c7i.large', LaunchTemplateSpecification: reference('web', 1) },
);

/** A small account with a record of every source, and a value in nearly every field of the inventory. */
export const variedAccount = () =>
  records.account(
    template('web', [
      { at: NOW - 40 * DAY },
      { at: NOW - 2 * DAY, data: launchData({ KeyName: 'ops', SecurityGroups: ['name-of-sg-03'] }) },
    ]),
    records.nodegroup('prod/web', {
      uses: ['web', 1],
      labels: { pool: 'web' },
      scalingConfig: { minSize: 0, maxSize: 3, desiredSize: 2 },
      updates: [records.versionUpdate(NOW - 20 * DAY, 'web', 1)],
    }),
    group('web', {
      MixedInstancesPolicy: policy,
      VPCZoneIdentifier: 'subnet-b,subnet-a',
      sizes: [1, 4, 3],
      HealthCheckType: 'ELB',
      HealthCheckGracePeriod: 0,
      Instances: [
        { ...instances(1, ['web', 1])[0], ProtectedFromScaleIn: true },
        ...instances(1, undefined, 'Pending'),
      ],
      SuspendedProcesses: [{ ProcessName: 'AZRebalance', SuspensionReason: 'User suspended at 2026-11-01' }],
      refreshes: [
        { at: NOW - DAY, endedAt: NOW - 23 * HOUR, desired: { MixedInstancesPolicy: policy }, instancesLeft: 0 },
        {
          id: 'waiting',
          status: 'Pending',
          preferences: {
            BakeTime: 600,
            SkipMatching: true,
            ScaleInProtectedInstances: 'Ignore',
            StandbyInstances: 'Wait',
          },
        },
      ],
    }),
    activity('web', NOW - 40 * MINUTE, { message: 'The key pair does not exist. Launching EC2 instance failed.' }),
    activity('web', NOW - 30 * MINUTE, { Description: 'Terminating EC2 instance: i-0123' }),
    activity('web', NOW - 20 * MINUTE),
    records.fleet('fleet-1', { uses: ['web', 1], overrides: [{ ImageId: 'ami-0arm' }, {}], tags: { team: 'data' } }),
    records.spotFleet('sfr-1', { uses: ['web', '$Default'] }),
    records.spotFleet('sfr-2', { uses: ['web', 9], state: 'cancelled' }),
    records.computeEnvironment('nightly', {
      uses: ['web'],
      overrides: [['web', 2]],
      state: 'ENABLED',
      statusReason: 'ComputeEnvironment Healthy',
      tags: { team: 'data' },
    }),
    records.launchNeeds(),
    records.image('ami-0arm', 'disabled'),
    records.keyPair('ops'),
    records.securityGroup('sg-03'),
    event('UpdateAutoScalingGroup', NOW - 3 * DAY, {
      request: {
        autoScalingGroupName: 'web',
        launchTemplate: { launchTemplateId: templateId('web'), version: '1' },
        vPCZoneIdentifier: 'subnet-a, subnet-b',
      },
    }),
    event('StartInstanceRefresh', NOW - HOUR, {
      request: { autoScalingGroupName: 'web' },
      response: { instanceRefreshId: 'waiting' },
    }),
  );
