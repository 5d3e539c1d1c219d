import { activityRecord } from '../../../../adapters/sources/activities/record';
import { eventRecord } from '../../../../adapters/sources/events/record';
import { groupRecord } from '../../../../adapters/sources/groups/record';
import { refreshRecord } from '../../../../adapters/sources/refreshes/record';
import { HOUR, MINUTE } from '../../../../core/util/time';
import { activity, event, group, mixedPolicy, NOW, reference, templateId } from '../../../support/records';

const described = (options) => groupRecord.parse(group('web', options).AutoScalingGroups[0]);
const refreshed = (refresh) => refreshRecord.parse(group('web', { refreshes: [refresh] }).InstanceRefreshes[0]).refresh;
const sent = (request) =>
  eventRecord.parse(
    event('UpdateAutoScalingGroup', NOW, { request: { autoScalingGroupName: 'web', ...request } }).Events[0],
  ).sets;

const policy = (version, InstanceType, InstancesDistribution) => ({
  ...mixedPolicy(reference('web', version), { InstanceType, WeightedCapacity: '2' }),
  InstancesDistribution,
});

test('a group, a refresh and a request that say the same have the same hashes, whatever their versions', () => {
  const filledIn = { OnDemandAllocationStrategy: 'prioritized', OnDemandBaseCapacity: 1, SpotInstancePools: 2 };
  const web = described({ MixedInstancesPolicy: policy(1, 'm7i.large', filledIn), VPCZoneIdentifier: 'b,a' });
  const { desired } = refreshed({
    desired: { MixedInstancesPolicy: policy(2, 'm7i.large', { OnDemandBaseCapacity: 1 }) },
  });
  const request = sent({
    vPCZoneIdentifier: 'a, b',
    mixedInstancesPolicy: {
      instancesDistribution: { onDemandBaseCapacity: 1, spotMaxPrice: '' },
      launchTemplate: {
        launchTemplateSpecification: { launchTemplateId: templateId('web'), version: '3' },
        overrides: [{ weightedCapacity: 2, instanceType: 'm7i.large' }],
      },
    },
  });
  expect([web.policy, web.subnets]).toEqual([expect.any(String), expect.any(String)]);
  expect([desired.policy, request.policy, request.subnets]).toEqual([web.policy, web.policy, web.subnets]);
  expect(request.references).toEqual([{ id: templateId('web'), version: '3', place: 'mixed policy' }]);
});

test('another instance type or share of Spot is another policy', () => {
  const policies = [policy(1, 'a'), policy(1, 'b'), policy(1, 'a', { OnDemandPercentageAboveBaseCapacity: 0 })];
  expect(new Set(policies.map((MixedInstancesPolicy) => described({ MixedInstancesPolicy }).policy)).size).toBe(3);
});

test('a request that only resizes sets nothing', () => {
  expect(sent({ desiredCapacity: 3 })).toBeUndefined();
});

test('each different override is a way to launch, with its own template and image', () => {
  const overrides = [
    { InstanceType: 'a' },
    { InstanceType: 'b' },
    { ImageId: 'ami-1' },
    { LaunchTemplateSpecification: reference('arm') },
  ];
  const { launchOptions } = described({ MixedInstancesPolicy: mixedPolicy(reference('web', 1), ...overrides) });
  expect(launchOptions.map(({ reference: { name, version }, imageId }) => [name, version, imageId])).toEqual([
    ['web', '1', undefined],
    ['web', '1', 'ami-1'],
    ['arm', '$Default', undefined],
  ]);
});

test.each([
  [{ CheckpointDelay: 600 }, undefined],
  [{ BakeTime: 600, CheckpointPercentages: [50, 100], CheckpointDelay: 300 }, 20 * MINUTE],
  [{ CheckpointPercentages: [50] }, HOUR],
])('a refresh with %j plans to wait %s', (preferences, wait) => {
  expect(refreshed({ preferences }).plannedWait).toBe(wait);
});

test('a deleted group has no activities, and no user data that a message echoes is kept', () => {
  const kept = (options) => activityRecord.parse(activity('web', NOW, options).Activities[0]);
  expect(kept({ AutoScalingGroupState: 'Deleted' })).toBeUndefined();
  expect(kept({ message: 'Invalid user data: #!/bin/sh export KEY=hunter2' }).message).not.toContain('hunter2');
});
