import { createHash } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import { DAY, HOUR, MINUTE } from '../../../core/util/time';
import { brief, findingsOf } from '../../support/judge';
import { auditOf, callsTo, mapStore, serve } from '../../support/live';
import {
  AGENTS,
  account,
  dailyWrites,
  event,
  every,
  group,
  NOW,
  nodegroup,
  template,
  versionEvent,
  versionUpdate,
} from '../../support/records';

const OPEN = { MetadataOptions: { HttpTokens: 'optional' } };

/** Trouble of each kind, beside resources that look troubled when a part of them is missing. */
const WORLD = account(
  template(
    'looping',
    every(MINUTE, 90).map((at) => ({ at, by: 'crossplane' })),
  ),
  versionEvent('looping', 90, NOW, { by: 'crossplane', agent: AGENTS.crossplane }),
  template('fixed', dailyWrites(OPEN, {})),
  group('fixed', { uses: ['fixed', 2] }),
  template('rolled-back', dailyWrites({}, { KeyName: 'bad' }, {})),
  nodegroup('prod/rolled-back', {
    uses: ['rolled-back', 3],
    at: NOW - 30 * DAY + HOUR,
    updates: [2, 3].map((number) => versionUpdate(NOW - DAY / number, 'rolled-back', number)),
  }),
  nodegroup('prod/toggled', {
    uses: ['rolled-back', 2],
    updates: every(HOUR, 12).map((at, index) => versionUpdate(at, 'rolled-back', 1 + (index % 2))),
  }),
  nodegroup('prod/repeats', {
    uses: ['rolled-back', 1],
    updates: every(HOUR, 6).map((at) => versionUpdate(at, 'rolled-back', 1)),
  }),
  group('dangling', { uses: ['fixed', 9] }),
  every(10 * MINUTE, 6).map((at) =>
    event('CreateAutoScalingGroup', at, { request: { autoScalingGroupName: 'db' }, error: ['ValidationError', 'No.'] }),
  ),
);
const rulesOn = (findings) => findings.map(({ rule, resource }) => `${rule} ${resource.name}`);

let truth;
beforeAll(async () => {
  truth = await findingsOf(WORLD);
});

/** The same fault for the same seed and call, whatever order the services run in. */
function faulty(seed: number, faults: string[]) {
  const counts = new Map();
  return ({ action, params }) => {
    const call = JSON.stringify([seed, action, params]);
    counts.set(call, (counts.get(call) ?? 0) + 1);
    const [chance, choice] = createHash('sha256')
      .update(call + counts.get(call))
      .digest();
    return chance < 256 / 5 ? faults[choice % faults.length] : undefined;
  };
}

describe('with seeded faults on a fifth of all calls', () => {
  const scansWith = (faults, seeds) =>
    Promise.all(
      seeds.map(async (seed) => {
        const aws = await serve(WORLD, { pageSize: 30 });
        const store = mapStore();
        aws.intercept = faulty(seed, faults);
        const faulted = await auditOf(aws, { store, timeout: 1500 });
        aws.intercept = undefined;
        return { faulted, next: await auditOf(aws, { store, now: NOW + 1 }) };
      }),
    );

  test('retries ride out throttling, errors and broken connections', async () => {
    for (const { faulted } of await scansWith(
      ['throttle', 'error', 'error', 'drop', 'drop', 'hang', 'stall'],
      [1, 2],
    )) {
      expect([faulted.findings, faulted.gaps]).toEqual([truth, []]);
    }
  });

  test('what cannot be retried is a gap, never a wrong finding, and the next scan is whole', async () => {
    const scans = await scansWith(
      ['denied', 'expired', 'denied', 'error'],
      Array.from({ length: 10 }, (_, seed) => seed),
    );
    for (const { faulted, next } of scans) {
      expect(faulted.gaps).not.toEqual([]);
      expect(rulesOn(truth)).toEqual(expect.arrayContaining(rulesOn(faulted.findings)));
      expect([brief(next.findings), next.gaps]).toEqual([brief(truth), []]);
    }
  });
});

test.each([
  ['LookupEvents', 'cloudtrail:LookupEvents', ['failing-loop db']],
  ['DescribeUpdate', 'eks:DescribeUpdate', ['nodegroup-update-loop prod/repeats']],
  ['ListClusters', 'eks:ListClusters', ['nodegroup-update-loop prod/repeats']],
  ['DescribeAutoScalingGroups', 'autoscaling:DescribeAutoScalingGroups', ['dangling-reference dangling']],
  [
    'DescribeLaunchTemplates',
    'ec2:DescribeLaunchTemplates',
    ['dangling-reference dangling', 'version-loop looping', 'version-quota looping', 'noop-versions looping'],
  ],
])('a denied %s is one gap, and costs only what needs it', async (denied, action, lost) => {
  const aws = await serve(WORLD);
  aws.intercept = (call) => (call.action === denied ? 'denied' : undefined);
  const { findings, gaps } = await auditOf(aws);
  expect(gaps).toMatchObject([{ reason: 'denied', action, message: expect.stringContaining(`${action} was denied`) }]);
  expect(rulesOn(truth).filter((finding) => !rulesOn(findings).includes(finding))).toEqual(lost);
  expect(callsTo(aws, denied).length).toBeLessThanOrEqual(16);
});

test('a template that is deleted between two pages is neither a gap nor a finding', async () => {
  const aws = await serve(
    account(
      template(
        'going',
        every(MINUTE, 90).map((at) => ({ at })),
      ),
    ),
    { pageSize: 30 },
  );
  aws.intercept = ({ params }) => {
    if (params.NextToken) aws.account = account();
  };
  expect(await auditOf(aws)).toMatchObject({ findings: [], gaps: [] });
});

describe('out of time', () => {
  const large = account(
    Array.from({ length: 20 }, (_, index) => template(`calm-${index}`, dailyWrites({}, { KeyName: 'new' }))),
    template(
      'looping',
      every(MINUTE, 400).map((at) => ({ at })),
    ),
  );
  /** Stops the scan at that call for versions. */
  const stoppedAt = (aws, call: number, options) => {
    const stopper = new AbortController();
    aws.calls.length = 0;
    aws.intercept = () => {
      if (callsTo(aws, 'DescribeLaunchTemplateVersions').length >= call) stopper.abort();
    };
    return auditOf(aws, { ...options, signal: stopper.signal });
  };

  test('the likeliest trouble has been read first', async () => {
    const { findings, gaps } = await stoppedAt(await serve(large), 12, {});
    expect(brief(findings)).toContain('high version-loop looping');
    expect(gaps).toContainEqual(expect.objectContaining({ source: 'versions', reason: 'out-of-time' }));
  });

  test.each([
    ['good', (token) => token, 8],
    ['refused', () => 'stale', 10],
  ])('the next scan goes on from the page that it reached, with a token that is %s', async (_, age, calls) => {
    const aws = await serve(
      account(
        template(
          'looping',
          every(HOUR, 180).map((at) => ({ at })),
        ),
      ),
      { pageSize: 20, order: 'shuffled' },
    );
    const store = mapStore();
    await stoppedAt(aws, 2, { store });
    for (const [slot, bytes] of store.entries) {
      const text = gunzipSync(bytes).toString();
      store.entries.set(slot, gzipSync(text.replace(/(?<="token":")[^"]+/, age)));
    }
    const { findings, gaps } = await stoppedAt(aws, Number.POSITIVE_INFINITY, { store, now: NOW + 1 });
    expect([gaps, findings.at(-1).evidence.noopCount]).toEqual([[], 179]);
    expect(callsTo(aws, 'DescribeLaunchTemplateVersions')).toHaveLength(calls);
  });
});

test.each([
  ['its group', ({ params }) => params.AutoScalingGroupNames],
  ['its template', ({ params }) => params.LaunchTemplateIds],
])('a dangling reference is held back, as a gap, while %s cannot be read again', async (_, isSecondLook) => {
  const aws = await serve(account(group('web', { uses: ['gone', 1] })));
  const store = mapStore();
  aws.intercept = (call) => (isSecondLook(call) ? 'denied' : undefined);
  expect(await auditOf(aws, { store })).toMatchObject({ findings: [], gaps: [{ reason: 'denied' }] });
  aws.intercept = undefined;
  expect(brief((await auditOf(aws, { store })).findings)).toEqual(['critical dangling-reference web']);
});
