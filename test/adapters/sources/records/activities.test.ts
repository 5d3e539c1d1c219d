import { toSnapshot } from '../../../../adapters/saved/snapshot';
import { iso, MINUTE } from '../../../../core/util/time';
import { inventoryOf } from '../../../support/judge';
import { account, activity, launched, NOW, resizedBy, terminated } from '../../../support/records';

const SCALE_IN = 'a difference between desired and actual capacity';
const earlier = NOW - MINUTE;

test.each([
  [launched('web', NOW, 'i-0a'), { kind: 'launch', instanceId: 'i-0a', resizes: undefined, warmPool: undefined }],
  [activity('web', NOW, { message: 'i-0b is in the way' }), { kind: 'launch', instanceId: undefined }],
  [
    terminated('web', NOW, 'i-0a', 'an ELB system health check failure'),
    { kind: 'termination', instanceId: 'i-0a', endReason: 'an ELB system health check failure' },
  ],
  [
    terminated('web', NOW, 'i-0a', `${SCALE_IN}, shrinking the capacity from 10 to 3`, resizedBy('update', 10, 3)),
    { endReason: SCALE_IN, resizes: [{ at: NOW, from: 10, to: 3, by: 'update' }] },
  ],
  ...['set', 'policy', 'schedule'].map((by) => [
    launched('web', NOW, 'i-0a', resizedBy(by, 0, 2)),
    { resizes: [{ by }] },
  ]),
  [
    activity('web', NOW, {
      Cause: `At ${iso(earlier)} ${resizedBy('update', 9, 1)}.  At ${iso(NOW)} something new changing the desired capacity from 1 to 5.`,
    }),
    {
      resizes: [
        { at: earlier, from: 9, to: 1, by: 'update' },
        { at: NOW, from: 1, to: 5, by: 'other' },
      ],
    },
  ],
  [
    activity('web', NOW, { Description: 'Launching a new EC2 instance from warm pool: i-0a' }),
    { kind: 'launch', instanceId: 'i-0a', warmPool: true },
  ],
  [
    activity('web', NOW, { Description: 'Putting EC2 instance into warm pool: i-0a' }),
    { kind: 'other', warmPool: true },
  ],
])('activity %# is understood, also after a snapshot', async (record, expected) => {
  const inventory = await inventoryOf(account(record));
  expect(inventory.activities).toMatchObject([expected]);
  expect((await inventoryOf(toSnapshot(inventory))).activities).toEqual(inventory.activities);
});
