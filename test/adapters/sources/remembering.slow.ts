import fc from 'fast-check';
import { DAY, HOUR, MINUTE } from '../../../core/util/time';
import { brief } from '../../support/judge';
import { auditOf, callsTo, mapStore, serve } from '../../support/live';
import {
  account,
  event,
  every,
  group,
  launchData,
  NOW,
  nodegroup,
  template,
  versionUpdate,
} from '../../support/records';

const PERIOD = 15 * MINUTE;
const loop = (count: number, end = NOW) => every(MINUTE, count, end).map((at) => ({ at }));
const numbered = (writes) => writes.map((write, index) => ({ ...write, number: index + 1 }));

/** Scans with one memory, and gives the calls that each scan made. */
async function remembering(first, options = {}) {
  const aws = await serve(first, options);
  const store = mapStore();
  const scan = (now: number, next = aws.account) => {
    aws.account = next;
    aws.calls.length = 0;
    return auditOf(aws, { now, store });
  };
  await scan(NOW);
  return { aws, store, scan };
}

describe.each(['inclusive', 'exclusive'])('where MinVersion is %s', (bounds) => {
  test('a later scan reads only the new versions', async () => {
    const { aws, scan } = await remembering(
      account(template('workers', loop(500)), template('idle', loop(3, NOW - 30 * DAY))),
      { bounds },
    );
    const { findings } = await scan(
      NOW + PERIOD,
      account(template('workers', loop(515, NOW + PERIOD)), template('idle', loop(3, NOW - 30 * DAY))),
    );
    expect(
      findings
        .filter(({ rule }) => rule === 'noop-versions')
        .map(({ evidence }) => evidence.noopCount)
        .sort(),
    ).toEqual([2, 514]);
    expect(callsTo(aws, 'DescribeLaunchTemplateVersions')).toHaveLength(1);
  });
});

test('a finished update is described once, and one in progress until it ends', async () => {
  const history = (status) =>
    account(
      nodegroup('prod/web', {
        updates: [versionUpdate(NOW - DAY, 'web', 1), versionUpdate(NOW, 'web', 2, { status })],
      }),
    );
  const { aws, scan } = await remembering(history('InProgress'));
  expect(brief((await scan(NOW + PERIOD, history('Failed'))).findings)).toEqual(['medium nodegroup-stuck prod/web']);
  expect(callsTo(aws, 'DescribeUpdate')).toHaveLength(1);
  await scan(NOW + 2 * PERIOD);
  expect(callsTo(aws, 'DescribeUpdate')).toHaveLength(0);
});

test('refreshes are read when CloudTrail or a new version points at the group, and otherwise daily', async () => {
  const old = [{ at: NOW - 40 * DAY }];
  const world = (writes, ...events) =>
    account(
      template('a', writes),
      template('b', old),
      group('a', { uses: ['a', '$Latest'] }),
      group('b', { uses: ['b', 1] }),
      events,
    );
  const { aws, scan } = await remembering(world(old));
  const readAt = async (now, next?) => {
    await scan(now, next);
    return callsTo(aws, 'DescribeInstanceRefreshes')
      .map(({ params }) => params.AutoScalingGroupName)
      .sort();
  };
  const newer = [...old, { at: NOW + HOUR }];
  expect(await readAt(NOW + PERIOD)).toEqual([]);
  expect(await readAt(NOW + 2 * HOUR, world(newer))).toEqual(['a']);
  const started = event('StartInstanceRefresh', NOW + 3 * HOUR, { request: { autoScalingGroupName: 'b' } });
  expect(await readAt(NOW + 4 * HOUR, world(newer, started))).toEqual(['b']);
  expect(await readAt(NOW + 24 * HOUR)).toEqual([]);
  expect(await readAt(NOW + 28 * HOUR)).toEqual(['a', 'b']);
});

test('an event that arrives late is still picked up, once', async () => {
  const failed = (at) =>
    event('CreateAutoScalingGroup', at, { request: { autoScalingGroupName: 'db' }, error: ['ValidationError', 'No.'] });
  const times = every(10 * MINUTE, 5, NOW - 5 * MINUTE);
  const { scan } = await remembering(account(times.slice(0, 3).map(failed)));
  const { findings } = await scan(NOW + PERIOD, account(times.map(failed)));
  expect(findings.map(({ evidence }) => evidence.count)).toEqual([5]);
});

describe('deleted versions', () => {
  test('are noticed within a day, with the rechecks spread so that no scan makes more than 64 calls', async () => {
    const many = (kept) =>
      account(
        Array.from({ length: 100 }, (_, index) =>
          template(`t${index}`, numbered(loop(3, NOW - 30 * DAY)).filter(kept)),
        ),
      );
    const { aws, scan } = await remembering(many(() => true));
    const pruned = many(({ number }) => number !== 2);
    let findings;
    for (const now of every(PERIOD, 6, NOW + DAY)) {
      ({ findings } = await scan(now, pruned));
      expect(callsTo(aws, 'ec2').length).toBeLessThanOrEqual(64);
    }
    expect(findings).toEqual([]);
  });

  test('are looked for before a quota finding is made', async () => {
    const { scan } = await remembering(account(template('workers', loop(50))));
    const grown = numbered(loop(80, NOW + 30 * MINUTE));
    const { findings } = await scan(
      NOW + 30 * MINUTE,
      account(
        template(
          'workers',
          grown.filter(({ number }) => number === 1 || number > 48),
        ),
      ),
    );
    expect(findings.find(({ rule }) => rule === 'noop-versions').evidence.storedVersions).toBe(33);
    expect(brief(findings)).not.toContain('high version-quota workers');
  });

  test('are noticed at once when a controller deletes as it writes', async () => {
    const pruned = (latest, end) =>
      account(
        template(
          'pool',
          numbered(loop(latest, end)).filter(({ number }) => number === 1 || number > latest - 2),
        ),
      );
    const { scan } = await remembering(pruned(3000, NOW));
    const { inventory } = await scan(NOW + PERIOD, pruned(3015, NOW + PERIOD));
    expect(inventory.templates[0].versions.map(({ number }) => number)).toEqual([1, 3014, 3015]);
  });
});

test.each([
  [
    'a version that was made while the scan ran',
    account(template('web', loop(1, NOW - DAY)), group('web', { uses: ['web', 2] })),
  ],
  ['a template that was made while the scan ran', account(group('web', { uses: ['web', 2] }))],
  [
    'a version that the group left while the scan ran',
    account(template('web', loop(2, NOW - DAY)), group('web', { uses: ['web', 7] })),
  ],
])('%s is not called dangling', async (_, torn) => {
  const aws = await serve(torn);
  const whole = account(template('web', loop(2, NOW - DAY)), group('web', { uses: ['web', 2] }));
  aws.intercept = ({ params }) => {
    if (params.AutoScalingGroupNames) aws.account = whole;
  };
  const { findings, gaps } = await auditOf(aws);
  expect([brief(findings), gaps]).toEqual([['low noop-versions web'], []]);
});

test('after any writes, deletions and scans, remembering gives what reading afresh does once a day has passed', async () => {
  const names = ['a', 'b'];
  const name = fc.constantFrom(...names);
  const step = fc.oneof(
    {
      weight: 4,
      arbitrary: fc.record({
        write: name,
        kind: fc.nat(2),
        times: fc.integer({ min: 1, max: 30 }),
        gap: fc.constantFrom(MINUTE, HOUR, 9 * HOUR),
      }),
    },
    { weight: 3, arbitrary: fc.record({ remove: name, from: fc.nat(40), many: fc.integer({ min: 1, max: 40 }) }) },
    fc.record({ roll: name, back: fc.nat(3) }),
    { weight: 3, arbitrary: fc.constant({ scan: true }) },
  );
  const aws = await serve(account(), { pageSize: 20, order: 'shuffled' });
  const property = fc.asyncProperty(fc.array(step, { minLength: 5, maxLength: 12 }), async (steps) => {
    const store = mapStore();
    let now = NOW;
    const histories = Object.fromEntries(
      names.map((key) => [key, { latest: 1, pinned: 1, writes: [{ number: 1, at: NOW - 20 * DAY }], updates: [] }]),
    );
    const publish = () => {
      aws.account = account(
        Object.entries(histories).map(([key, { writes, pinned, updates }]) => [
          template(key, writes),
          nodegroup(`prod/${key}`, { uses: [key, pinned], updates: [...updates], at: NOW - 19 * DAY }),
        ]),
      );
    };
    for (const { write, kind, times, gap, remove, from, many, roll, back, scan } of [{ scan: true }, ...steps]) {
      now += MINUTE;
      const history = histories[write ?? remove ?? roll];
      for (let index = 0; index < (times ?? 0); index += 1) {
        now += gap;
        history.writes.push({
          number: ++history.latest,
          at: now,
          data: launchData({ KeyName: `key-${kind === 2 ? index % 2 : kind}` }),
        });
      }
      if (remove) history.writes.splice(1 + (from % history.writes.length), many);
      if (roll) history.pinned = Math.max(history.latest - back, 1);
      if (roll) history.updates.push(versionUpdate(now, roll, history.pinned));
      publish();
      if (scan) await auditOf(aws, { now, store });
    }
    const [remembered, afresh] = [
      await auditOf(aws, { now: now + DAY, store }),
      await auditOf(aws, { now: now + DAY }),
    ];
    expect(remembered.findings).toEqual(afresh.findings);
  });
  await fc.assert(property, { numRuns: Number(process.env.RUNS ?? 8) });
});

test('what no longer exists is forgotten', async () => {
  const { store, scan } = await remembering(account(template('web'), group('web'), nodegroup('prod/web')));
  const kinds = () => [...new Set([...store.entries.keys()].map((slot) => slot.split('.')[0]))].sort();
  expect(kinds()).toEqual(['confirmed', 'refreshes', 'setups', 'setups-seen', 'trail', 'updates', 'versions']);
  await scan(NOW + PERIOD, account());
  expect(kinds()).toEqual(['confirmed', 'setups', 'setups-seen', 'trail']);
});

test('a tool that only its role session gives away is still named from memory', async () => {
  const world = account(template('workers', loop(40)));
  for (const version of world.LaunchTemplateVersions)
    version.CreatedBy = version.CreatedBy.replace('session-1', 'terragrunt-1764590400');
  const { scan } = await remembering(world);
  const { findings } = await scan(NOW + PERIOD);
  expect(findings.find(({ rule }) => rule === 'version-loop').cause.tool).toBe('terraform');
});
