import { groupRecord } from '../../../../adapters/sources/groups/record';
import { refreshRecord } from '../../../../adapters/sources/refreshes/record';
import { updateRecord } from '../../../../adapters/sources/updates/record';
import { versionRecord } from '../../../../adapters/sources/versions/record';
import { mixedPolicy, NOW, reference, update, version } from '../../../support/records';

const record = (change) => ({ ...version('web', { number: 1, at: NOW }), ...change });

test.each([[new Date(NOW)], ['2026-12-01T14:00:00+02:00'], [NOW / 1000]])('reads the time %j', (CreateTime) => {
  expect(versionRecord.parse(record({ CreateTime })).at).toBe(NOW);
});

test.each([
  [{ LaunchTemplateData: undefined }, 'LaunchTemplateData'],
  [{ LaunchTemplateData: { UserData: 7 } }, 'LaunchTemplateData.UserData'],
  [{ LaunchTemplateData: { NetworkInterfaces: [null] } }, 'LaunchTemplateData.NetworkInterfaces.0'],
  [{ CreateTime: '2026-12-01T12:00:00' }, 'CreateTime'],
  [{ VersionNumber: 0 }, 'VersionNumber'],
])('refuses a version with %j', (change, path) => {
  expect(versionRecord.safeParse(record(change)).error.issues[0].path.join('.')).toBe(path);
});

test('finds the templates of a mixed policy, where no version means $Default', () => {
  const overrides = [{ InstanceType: 'm7i.large' }, { LaunchTemplateSpecification: reference('arm') }];
  const MixedInstancesPolicy = mixedPolicy(reference('web', 3), ...overrides);
  expect(groupRecord.parse({ AutoScalingGroupName: 'web', MixedInstancesPolicy }).references).toMatchObject([
    { name: 'web', version: '3', place: 'mixed policy' },
    { name: 'arm', version: '$Default', place: 'override' },
  ]);
});

test('a refresh that has not started is kept, and its end does not date it', () => {
  const cancelled = { InstanceRefreshId: 'r1', AutoScalingGroupName: 'web', Status: 'Cancelled', EndTime: 1796126400 };
  expect(refreshRecord.parse(cancelled).refresh).toEqual({ id: 'r1', status: 'Cancelled', endedAt: 1796126400000 });
});

test('a parameter that comes twice keeps both values, whatever their order', () => {
  const paramsOf = (...values) =>
    updateRecord.parse({ ...update(NOW, {}), params: values.map((value) => ({ type: 'LabelsToRemove', value })) })
      .params;
  expect(paramsOf('a', 'b')).toEqual(paramsOf('b', 'a'));
  expect(paramsOf('a', 'b')).not.toEqual(paramsOf('c', 'b'));
});
