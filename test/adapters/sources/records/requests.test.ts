import { toSnapshot } from '../../../../adapters/saved/snapshot';
import { inventoryOf } from '../../../support/judge';
import { account, event, fleetEvent, NOW, nodegroupEvent } from '../../../support/records';

/** The events as they are read, which a snapshot must give again. */
async function read(...records) {
  const inventory = await inventoryOf(account(records));
  expect((await inventoryOf(toSnapshot(inventory))).events).toEqual(inventory.events);
  return inventory.events;
}
const update = (at, members) =>
  event('UpdateAutoScalingGroup', at, { request: { autoScalingGroupName: 'web', ...members } });
const modify = (at, members) =>
  event('ModifyLaunchTemplate', at, {
    request: { ModifyLaunchTemplateRequest: { LaunchTemplateId: 'lt-1', ...members } },
  });

test('requests have one hash when they differ only in order and client token', async () => {
  const events = await read(
    modify(NOW - 3, { SetDefaultVersion: 2, ClientToken: 'a' }),
    modify(NOW - 2, { ClientToken: 'b', SetDefaultVersion: 2 }),
    modify(NOW - 1, { ClientToken: 'b', SetDefaultVersion: 3 }),
  );
  const hashes = events.map(({ requestHash }) => requestHash);
  expect(hashes.map((hash) => hashes.indexOf(hash))).toEqual([0, 0, 2]);
});

test('a request that CloudTrail did not log has no hash', async () => {
  const unlogged = [null, { omitted: 'true' }].map((request) => event('UpdateAutoScalingGroup', NOW, { request }));
  expect((await read(unlogged)).map(({ requestHash }) => requestHash)).toEqual([undefined, undefined]);
});

test('an older snapshot, which holds only a part of each request, gives no hash', async () => {
  const { events } = await inventoryOf(require('../../../stored/snapshots/format-2.json'));
  expect(events.map(({ action, requestHash }) => [action, requestHash])).toContainEqual([
    'UpdateAutoScalingGroup',
    undefined,
  ]);
});

test.each([
  [update(NOW, { desiredCapacity: 0, newInstancesProtectedFromScaleIn: true }), 0, true],
  [update(NOW, { desiredCapacity: 3, defaultCooldown: 60 }), 3, undefined],
  [update(NOW, { minSize: 1 }), undefined, true],
  [event('SetDesiredCapacity', NOW, { request: { autoScalingGroupName: 'web', desiredCapacity: 4 } }), 4, undefined],
  [
    nodegroupEvent('UpdateNodegroupConfig', 'prod/web', NOW, { request: { scalingConfig: { desiredSize: 0 } } }),
    0,
    undefined,
  ],
])('call %# shows which desired size it set, and whether it set only sizes', async (record, size, onlySizes) => {
  const [{ desiredSize, setsOnlySizes }] = await read(record);
  expect([desiredSize, setsOnlySizes]).toEqual([size, onlySizes]);
});

describe('CreateFleet', () => {
  const FULL = ['InsufficientInstanceCapacity', 'None left.'];
  const QUOTA = ['VcpuLimitExceeded', 'Too many.'];

  test.each([
    [{}, 'launched', [], undefined],
    [{ errors: [FULL], launches: true }, 'launched', [FULL[0]], undefined],
    [{ errors: [QUOTA] }, 'failed', [QUOTA[0]], QUOTA[0]],
    [{ errors: [QUOTA, QUOTA, FULL] }, 'failed', [QUOTA[0], FULL[0]], QUOTA[0]],
    [{ error: QUOTA }, 'failed', [QUOTA[0]], QUOTA[0]],
    [{ response: { omitted: 'true' } }, 'unknown', [], undefined],
  ])('with %j has %s', async (options, outcome, codes, failureCode) => {
    const [{ fleet, failure }] = await read(fleetEvent(NOW, options));
    expect(fleet).toMatchObject({ template: { name: 'nodes' }, outcome });
    expect([fleet.errors.map(({ code }) => code), failure?.code]).toEqual([codes, failureCode]);
  });

  test("is left out when it is a dry run, throttled, or another service's call of that name", async () => {
    const refused = ['Client.DryRunOperation', 'Client.RequestLimitExceeded'].map((code, index) =>
      fleetEvent(NOW - index, { error: [code, ''] }),
    );
    const other = JSON.parse(JSON.stringify(fleetEvent(NOW - 9)).replaceAll('ec2.amazonaws', 'gamelift.amazonaws'));
    expect(await read(refused, other)).toEqual([]);
  });
});
