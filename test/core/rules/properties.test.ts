import fc from 'fast-check';
import { parseSettings } from '../../../adapters/config/file';
import { evaluate } from '../../../core/evaluate';
import { RULES } from '../../../core/rules';
import { DAY, HOUR, MINUTE } from '../../../core/util/time';
import { inventoryOf } from '../../support/judge';
import {
  AGENTS,
  account,
  base64,
  event,
  every,
  group,
  launchData,
  NOW,
  nodegroup,
  template,
  update,
  versionEvent,
  versionUpdate,
} from '../../support/records';
import { quietTroubles } from '../../support/troubles';
import { ago, alarms, changes, image, noops, OLD } from './builders';
import { healthyParts } from './habits';

test('a healthy account gets no finding above info', () =>
  fc.assert(
    fc.asyncProperty(healthyParts, async (parts) => expect(await alarms(parts)).toEqual([])),
    { numRuns: 100 },
  ));

const OFTEN = every(10 * MINUTE, 6);
const RISKY = launchData({
  MetadataOptions: { HttpTokens: 'optional' },
  NetworkInterfaces: [{ DeviceIndex: 0, AssociatePublicIpAddress: true }],
  BlockDeviceMappings: [{ DeviceName: '/dev/xvda', Ebs: { Encrypted: false } }],
  UserData: base64('#!/bin/sh\nexport DB_PASSWORD=r8Lw3Zq6TnY2vHx5\n'),
});

/** Trips every rule, with ties in time and in number, where order could decide. */
const TROUBLED = account(
  template('loop', noops(every(3 * MINUTE, 30))),
  Object.entries(AGENTS).map(([by, agent]) => versionEvent('loop', 31, NOW, { agent, request: { by } })),
  template(
    'flap',
    OFTEN.map((at, index) => ({ at, by: `side-${index % 2}`, data: image(index % 2) })),
  ),
  template('churn', changes(every(HOUR, 26))),
  template('risky', [{ at: OLD, data: RISKY }]),
  template('bare', [{ at: OLD }, { at: NOW, data: { ImageId: 'ami-2' } }], { defaultVersion: 2 }),
  nodegroup('prod/loop', { uses: ['loop', 1], updates: OFTEN.map((at) => versionUpdate(at, 'loop', 1)) }),
  nodegroup('prod/stuck', {
    health: ['IamThrottling'],
    updates: ['1.31', '1.32'].map((Version) => update(ago(DAY), { Version }, { status: 'InProgress' })),
  }),
  group('rolled', { uses: ['loop', 31], refreshes: [{ at: NOW, uses: ['loop', 31] }] }),
  group('stale', { uses: ['aged'], refreshes: [{ at: ago(DAY), status: 'Failed' }] }),
  template('aged', changes([ago(30 * DAY)])),
  nodegroup('prod/sick', { health: ['AmiIdNotFound', 'Ec2SubnetNotFound'], updates: [update(OLD, {})] }),
  quietTroubles(),
  group('lost', { uses: ['gone', 1] }),
  OFTEN.map((at) => ['a', 'b'].map((by) => event('CreateAutoScalingGroup', at, { by, error: [`Error-${by}`, ''] }))),
);

test('the order of records, their split into files and their repeats change no finding', async () => {
  const settings = parseSettings({ quotas: { templatesPerRegion: 5 } });
  const judged = async (...documents) => evaluate(await inventoryOf(...documents), settings).sightings;
  const expected = await judged(TROUBLED);
  expect(new Set(expected.map(({ finding }) => finding.rule))).toEqual(new Set(RULES.map(({ id }) => id)));

  const { Account, Region, CapturedAt, ...lists } = TROUBLED;
  const records = Object.entries(lists).flatMap(([key, list]) =>
    key === 'Nodegroups'
      ? list.flatMap((entry) => entry.updates.map((one) => [key, { ...entry, updates: [one] }]))
      : list.map((record) => [key, record]),
  );
  const dealt = fc
    .subarray(records)
    .chain((again) => fc.shuffledSubarray([...records, ...again], { minLength: records.length + again.length }));

  await fc.assert(
    fc.asyncProperty(dealt, fc.integer({ min: 1, max: 6 }), async (shuffled, count) => {
      // A file shows a template to be missing only for its own users, and only if it has that key.
      const files = Array.from({ length: count }, () => ({ Account, Region, CapturedAt, LaunchTemplates: [] }));
      for (const [index, [key, record]] of shuffled.entries()) {
        const file = files[index % count];
        file[key] = [...(file[key] ?? []), record];
      }
      expect(await judged(...files)).toEqual(expected);
    }),
    { numRuns: 25, endOnFailure: true },
  );
});
