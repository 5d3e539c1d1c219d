import { DAY, HOUR, iso, MINUTE, SECOND } from '../../../core/util/time';
import { brief } from '../../support/judge';
import { auditOf, callsTo, mapStore, serve } from '../../support/live';
import { account, event, every, NOW, nodegroup, template, update, versionUpdate } from '../../support/records';

const repeats = (times, options = {}) => times.map((at) => versionUpdate(at, 'web', 1, options));
const world = (updates, rest = {}) =>
  account(
    template('web', [{ at: NOW - 90 * DAY }, { at: NOW - 80 * DAY }]),
    nodegroup('prod/web', { uses: ['web', 1], updates, ...rest }),
  );
const onGroup = (findings) => brief(findings.filter(({ resource }) => resource.type === 'nodegroup'));

describe('a history of over 1,000 updates', () => {
  test('is sampled once, and from then on only new updates are described', async () => {
    const aws = await serve(world(repeats(every(2 * MINUTE, 3000))), { order: 'shuffled' });
    const store = mapStore();
    const first = await auditOf(aws, { store });
    expect(callsTo(aws, 'DescribeUpdate')).toHaveLength(300);
    expect([onGroup(first.findings), first.gaps]).toEqual([
      ['high nodegroup-update-loop prod/web', 'medium throttle-risk prod/web'],
      [],
    ]);
    expect(first.findings[0]).toMatchObject({
      title: expect.stringMatching(/^About 3,000 /),
      evidence: { estimated: true, count: 3000 },
    });
    expect(first.findings[0].evidence.perDay / 720).toBeCloseTo(1, 1);

    aws.calls.length = 0;
    aws.account = world(repeats(every(2 * MINUTE, 3010, NOW + 20 * MINUTE)));
    const second = await auditOf(aws, { store, now: NOW + 20 * MINUTE });
    expect(callsTo(aws, 'DescribeUpdate')).toHaveLength(10);
    expect(second.findings[0].evidence.count).toBe(3010);

    // One real update moves modifiedAt, and the new ids show that the loop has stopped all the same.
    aws.account = world([
      ...aws.account.Nodegroups[0].updates,
      update(NOW + 2 * HOUR, { MaxSize: 9 }, { type: 'ConfigUpdate' }),
    ]);
    const third = await auditOf(aws, { store, now: NOW + 2 * HOUR });
    expect(
      third.findings.filter(({ rule, severity }) => rule === 'nodegroup-update-loop' && severity !== 'low'),
    ).toEqual([]);
  });

  const alternating = every(2 * MINUTE, 1100).map((at, index) => versionUpdate(at, 'web', 1 + (index % 2)));
  const stopped = repeats(every(2 * MINUTE, 1100, NOW - 2 * DAY));
  test.each([
    ['shows no roll and no repeat where the updates differ', world(alternating), ['medium throttle-risk prod/web']],
    ['shows no loop once it has stopped', world(stopped), ['low throttle-risk prod/web']],
    [
      'shows no loop when a stopped one is followed by an edit',
      world(stopped, { modifiedAt: iso(NOW) }),
      ['medium throttle-risk prod/web'],
    ],
    [
      'shows a failing loop',
      world(repeats(every(2 * MINUTE, 1100), { status: 'Failed', error: 'PodEvictionFailure' })),
      ['high failing-loop prod/web', 'medium throttle-risk prod/web'],
    ],
  ])('%s', async (_, history, expected) => {
    expect(onGroup((await auditOf(await serve(history))).findings)).toEqual(expected);
  });

  test('stays bounded in memory while it grows', async () => {
    const aws = await serve(account());
    const store = mapStore();
    let inventory;
    for (const total of [900, 1500]) {
      const now = NOW + total * MINUTE;
      aws.account = world(repeats(every(MINUTE, total, now)));
      ({ inventory } = await auditOf(aws, { store, now }));
    }
    expect(callsTo(aws, 'DescribeUpdate')).toHaveLength(1500);
    expect(inventory.nodegroups[0]).toMatchObject({ read: { total: 1500 }, updates: { length: 1300 } });
  });
});

describe('CloudTrail', () => {
  const lookups = (aws, name) =>
    callsTo(aws, 'LookupEvents').filter(({ params }) => params.LookupAttributes[0]?.AttributeValue === name);

  test('is read to a page budget, which is no gap, and the finding says "at least" and since when', async () => {
    const error = ['ValidationError', 'No.'];
    const aws = await serve(
      account(
        every(MINUTE, 2000).map((at) =>
          event('CreateAutoScalingGroup', at, { request: { autoScalingGroupName: 'db' }, error }),
        ),
      ),
    );
    const { findings, gaps, notes } = await auditOf(aws);
    expect(lookups(aws, 'CreateAutoScalingGroup')).toHaveLength(10);
    expect([gaps, notes]).toEqual([[], [expect.stringContaining('2026-12-01 03:41 UTC')]]);
    expect(findings).toMatchObject([
      { title: expect.stringContaining('at least 500 times'), evidence: { coveredSince: iso(NOW - 499 * MINUTE) } },
    ]);
  });

  test('keeps a bounded number of events, and then says "at least" too', async () => {
    const call = { request: { autoScalingGroupName: 'db' }, error: ['ValidationError', 'No.'] };
    const aws = await serve(account(every(MINUTE, 700).map((at) => event('CreateAutoScalingGroup', at, call))));
    const store = mapStore();
    await auditOf(aws, { store, now: NOW - 300 * MINUTE });
    for (const now of [NOW, NOW + MINUTE]) {
      expect((await auditOf(aws, { store, now })).findings).toMatchObject([
        { title: expect.stringContaining('at least 501 times'), evidence: { coveredSince: iso(NOW - 499 * MINUTE) } },
      ]);
    }
  });

  test('is asked for writes before reads', async () => {
    const aws = await serve(account());
    await auditOf(aws);
    const isRead = callsTo(aws, 'LookupEvents').map(({ params }) =>
      Number(/^(Describe|List)/.test(params.LookupAttributes[0]?.AttributeValue)),
    );
    expect(isRead.join('')).toMatch(/^0+1+$/);
  });

  test.each([
    ['throttled', ['Client.RequestLimitExceeded', 'Request limit exceeded.'], ['high throttle-risk us-east-2'], 14],
    ['not throttled', undefined, [], 4],
  ])('a flood of reads that is %s is sampled across minutes', async (_, error, expected, pages) => {
    const aws = await serve(
      account(every(SECOND / 2, 3000).map((at) => event('DescribeLaunchTemplates', at, { error }))),
    );
    expect(brief((await auditOf(aws)).findings)).toEqual(expected);
    expect(lookups(aws, 'DescribeLaunchTemplates')).toHaveLength(pages);
  });
});
