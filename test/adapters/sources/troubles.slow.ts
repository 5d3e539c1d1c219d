import { gunzipSync } from 'node:zlib';
import { toSnapshot } from '../../../adapters/saved/snapshot';
import { DAY, HOUR, iso, MINUTE } from '../../../core/util/time';
import { ltaudit } from '../../support/cli';
import { brief, findingsOf, inventoryOf } from '../../support/judge';
import { auditOf, callsTo, mapStore, serve } from '../../support/live';
import {
  account,
  activity,
  every,
  group,
  launched,
  launchNeeds,
  NOW,
  nodegroup,
  template,
  update,
} from '../../support/records';
import { groupUpdate, quietTroubles } from '../../support/troubles';

const EXPECTED = [
  'high failing-loop shared',
  'high instance-churn churning',
  'medium repeated-write rewritten',
  'medium size-reset resized',
  'low refused-edit refused',
];
const world = (...more) => account(quietTroubles(), launchNeeds(), more);

test('saved input, a live read and its snapshot give the same findings', async () => {
  const saved = await findingsOf(world());
  const { findings, inventory } = await auditOf(await serve(world()));
  expect(brief(saved)).toEqual(EXPECTED);
  expect(findings).toEqual(saved);
  expect(await findingsOf(toSnapshot(inventory))).toEqual(saved);
});

test('a later scan remembers the resizes, and does not read them again', async () => {
  const [aws, store] = [await serve(world()), mapStore()];
  await auditOf(aws, { store });
  aws.calls.length = 0;
  expect(brief((await auditOf(aws, { store, now: NOW + 15 * MINUTE })).findings)).toContain(
    'medium size-reset resized',
  );
  const asked = callsTo(aws, 'DescribeScalingActivities').map(({ params }) => params.AutoScalingGroupName);
  expect(asked).not.toContain('resized');
});

test('they are found in a region that is too busy to read whole, which is noted', async () => {
  const busy = every(1000, 3000).map((at, index) => launched('busy', at, `i-0b${index}`));
  const { findings, notes } = await auditOf(await serve(world(group('busy', { sizes: [0, 9, 0] }), busy)));
  expect(brief(findings)).toEqual(EXPECTED);
  expect(notes).toContainEqual(expect.stringContaining('too many scaling activities'));
});

test('churn that a busy region hides is still found after a scan that could not read the activities', async () => {
  const [aws, store] = [await serve(world()), mapStore()];
  await auditOf(aws, { store });
  aws.intercept = ({ action }) => (action === 'DescribeScalingActivities' ? 'denied' : undefined);
  await auditOf(aws, { store, now: NOW + 5 * MINUTE });
  aws.intercept = undefined;
  const now = NOW + 15 * MINUTE;
  const busy = every(1000, 600, now).map((at, index) => launched('busy', at, `i-0b${index}`));
  aws.account = world(group('busy', { sizes: [0, 9, 0] }), busy);
  expect(brief((await auditOf(aws, { store, now })).findings)).toContain('high instance-churn churning');
});

test('a region whose activities are denied is a gap, and is not called too busy', async () => {
  const aws = await serve(world());
  aws.intercept = ({ action }) => (action === 'DescribeScalingActivities' ? 'denied' : undefined);
  const { gaps, notes } = await auditOf(aws);
  expect(gaps).toMatchObject([{ source: 'activities', reason: 'denied' }]);
  expect(notes).toEqual([]);
});

describe('verify', () => {
  const verified = async (name: string, minutesLater: number) => {
    const input = JSON.stringify({ ...world(), CapturedAt: iso(NOW + minutesLater * MINUTE) });
    return (await ltaudit(['verify', name, '--from', '-'], { input })).stdout;
  };

  test.each([
    ['churning', 'instance-churn'],
    ['rewritten', 'repeated-write'],
    ['shared', 'failing-loop'],
  ])('sees the loop on %s continue, and stop', async (name, rule) => {
    expect(await verified(name, 1)).toMatch(new RegExp(`still[^]*${rule}|${rule}[^]*still`, 'i'));
    expect(await verified(name, 55)).toMatch(/has stopped/i);
  });
});

describe('a credential in text from the account', () => {
  const TOKEN = ['ghp', 'Zk3Vb8Qw1Lr7Tn5Xc9Hs2Dy6Fm4Ja0PeGu8R'].join('_');
  const leaky = () =>
    account(
      template('web', undefined, { tags: { owner: TOKEN } }),
      group('web', {
        uses: ['web', 7],
        tags: { team: TOKEN },
        refreshes: [{ at: NOW - DAY, status: 'Failed', reason: TOKEN }],
      }),
      nodegroup('prod/web', {
        labels: { token: TOKEN },
        updates: [update(NOW - DAY, { LabelsToAdd: `{"a":"${TOKEN}"}` })],
      }),
      activity('web', NOW - MINUTE, { message: `${'Long. '.repeat(80)}${TOKEN}` }),
      groupUpdate('web', NOW - HOUR, {}, { agent: `deploy ${TOKEN}`, error: ['ValidationError', `Bad tag ${TOKEN}`] }),
    );

  test('reaches neither the inventory nor what is remembered', async () => {
    const store = mapStore();
    const { inventory } = await auditOf(await serve(leaky()), { store });
    const remembered = [...store.entries.values()].map((bytes) => gunzipSync(bytes).toString());
    for (const kept of [inventory, remembered, await inventoryOf(leaky())]) {
      expect(JSON.stringify(kept)).toContain('[masked');
      expect(JSON.stringify(kept)).not.toContain(TOKEN.slice(0, 12));
    }
  });
});
