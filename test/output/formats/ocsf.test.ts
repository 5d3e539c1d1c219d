import fc from 'fast-check';
import type { ListedFinding } from '../../../core/model/report';
import { toOcsf } from '../../../output/formats/ocsf';
import { finding, view } from '../../support/findings';
import { hostileFinding } from './hostile';
import { detectionFinding } from './ocsf-schema';

const eventOf = (overrides: Partial<ListedFinding> = {}) => JSON.parse(toOcsf(view([finding(overrides)])))[0];

const FIRST = '2026-11-20T00:00:00Z';
const LAST = '2026-11-29T00:00:00Z';
const RESOLVED = '2026-11-30T00:00:00Z';

test('is an empty array without findings', () => {
  expect(JSON.parse(toOcsf(view()))).toEqual([]);
});

test('says why a finding was closed without being repaired', () => {
  expect(eventOf({ status: 'resolved', resolution: 'its rule is turned off' }).status_detail).toBe(
    'its rule is turned off',
  );
});

test('has what a Detection Finding with the cloud profile requires', () => {
  expect(eventOf()).toMatchObject({
    category_uid: 2,
    class_uid: 2004,
    activity_id: 1,
    type_uid: 200401,
    severity_id: 4,
    time: Date.parse(view().asOf),
    metadata: { version: '1.8.0', profiles: ['cloud'], product: { name: 'ltaudit' } },
    cloud: { provider: 'AWS', region: 'us-east-2', account: { uid: '111122223333', type_id: 10 } },
    finding_info: { uid: finding().id, analytic: { name: 'version-loop', type_id: 1 } },
    resources: [{ uid: 'lt-0c6b0d243a829bd82', name: 'workers', cloud_partition: 'aws' }],
    remediation: { desc: finding().fix },
    unmapped: { cause: { tool: 'crossplane' }, evidence: { noopCount: 840 } },
  });
});

test.each([
  ['info', 1, 'Informational'],
  ['low', 2, 'Low'],
  ['medium', 3, 'Medium'],
  ['high', 4, 'High'],
  ['critical', 5, 'Critical'],
] as const)('rates %s as %i', (severity, id, name) => {
  expect(eventOf({ severity })).toMatchObject({ severity_id: id, severity: name });
});

test.each<[string, Partial<ListedFinding>, number, string, number, string]>([
  ['seen once', { firstSeen: FIRST, lastSeen: FIRST }, 1, 'Create', 1, 'New'],
  ['seen again', { firstSeen: FIRST, lastSeen: LAST }, 2, 'Update', 1, 'New'],
  ['muted', { muted: true }, 2, 'Update', 3, 'Suppressed'],
  ['resolved', { status: 'resolved' }, 3, 'Close', 4, 'Resolved'],
  ['muted and resolved', { status: 'resolved', muted: true }, 3, 'Close', 4, 'Resolved'],
])('gives the activity and status of a finding that is %s', (_, overrides, activityId, activity, statusId, status) => {
  expect(eventOf(overrides)).toMatchObject({
    activity_id: activityId,
    activity_name: activity,
    type_uid: 200400 + activityId,
    type_name: `Detection Finding: ${activity}`,
    status_id: statusId,
    status,
  });
});

test("gives a stored finding's dates in milliseconds", () => {
  expect(eventOf({ status: 'resolved', firstSeen: FIRST, lastSeen: LAST, resolvedAt: RESOLVED })).toMatchObject({
    time: Date.parse(RESOLVED),
    finding_info: { first_seen_time: Date.parse(FIRST), last_seen_time: Date.parse(LAST) },
  });
});

test('leaves out an account and a region that are unknown', () => {
  const { cloud, resources } = eventOf({ account: 'unknown', region: 'unknown' });
  expect(cloud).toEqual({ provider: 'AWS' });
  expect(Object.keys(resources[0])).toEqual(['type', 'uid', 'name']);
});

test('leaves out the timeline', () => {
  expect(eventOf({ timeline: { kind: 'updates', updates: [], total: 0 } })).toEqual(eventOf());
});

test('carries any text unchanged, and no null', () => {
  fc.assert(
    fc.property(hostileFinding, (hostile) => {
      const event = eventOf(hostile);
      expect(event).toMatchObject({
        finding_info: { uid: hostile.id, title: hostile.title },
        resources: [{ name: hostile.resource.name }],
      });
      expect(JSON.stringify(event)).not.toContain(':null');
    }),
    { numRuns: 50 },
  );
});

test("names the owner and the account, and keeps the fix's steps", () => {
  const steps = [{ step: 'repair', text: 'Mend it.' }];
  const coverage = [{ account: finding().account, region: 'eu-west-1', state: 'scanned', accountName: 'prod' }];
  const [event] = JSON.parse(toOcsf(view([finding({ owner: 'payments', steps })], { coverage })));
  expect(detectionFinding.parse(event)).toMatchObject({
    cloud: { account: { name: 'prod' } },
    resources: [{ owner: { name: 'payments' } }],
    unmapped: { steps },
  });
});

test('every kind of finding, in every state, meets the schema', () => {
  const state = fc.constantFrom(
    {},
    { muted: true },
    { firstSeen: FIRST, lastSeen: LAST, since: FIRST, owner: 'payments' },
    { status: 'resolved', firstSeen: FIRST, resolvedAt: RESOLVED },
    { account: 'unknown', region: 'unknown' },
    { account: undefined, region: undefined, location: { file: 'main.tf' } },
  );
  fc.assert(
    fc.property(hostileFinding, state, (hostile, more) => {
      expect(detectionFinding.safeParse(eventOf({ ...hostile, ...more })).error).toBeUndefined();
    }),
    { numRuns: 100 },
  );
});

test.each([{ metadata: undefined }, { severity: 'Low' }, { status_id: 7 }, { type_uid: 200402 }, { fix: 'Mend it.' }])(
  'the schema refuses an event with %j',
  (fault) => expect(detectionFinding.safeParse({ ...eventOf(), ...fault }).success).toBe(false),
);
