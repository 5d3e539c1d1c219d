import { parseSettings } from '../../adapters/config/file';
import { nodegroupHistory } from '../../core/queries/history/group';
import { templateHistory } from '../../core/queries/history/template';
import { Context } from '../../core/usage/context';
import { DAY, HOUR, iso, MINUTE } from '../../core/util/time';
import { historyText } from '../../output/history';
import { ltaudit } from '../support/cli';
import { inventoryOf } from '../support/judge';
import {
  AGENTS,
  account,
  activity,
  computeEnvironment,
  event,
  every,
  fleet,
  group,
  instances,
  launchData,
  NOW,
  nodegroup,
  template,
  templateId,
  versionEvent,
  versionUpdate,
} from '../support/records';
import { FAST, parsed, refused, serving } from './run';

const now = Math.floor(Date.now() / MINUTE) * MINUTE;
const larger = launchData({ InstanceType: 'm7i.xlarge' });
const loop = every(MINUTE, 5, now).map((at) => ({ at, data: larger, by: 'crossplane' }));
const updates = [
  ...every(HOUR, 4, now - DAY).map((at) => versionUpdate(at, 'workers', 1)),
  versionUpdate(now - HOUR, 'workers', 2, { status: 'Failed', error: 'PodEvictionFailure' }),
];
const document = account(
  template('workers', [{ at: now - 9 * DAY }, { at: now - 2 * DAY, data: larger, by: 'oncall' }, ...loop]),
  loop.map(({ at, by }, index) => versionEvent('workers', index + 3, at, { by, agent: AGENTS.crossplane })),
  group('web', { uses: ['workers', '$Latest'], Instances: instances(2, ['workers', 2]) }),
  computeEnvironment('jobs', { uses: ['workers', 3] }),
  fleet('fleet-01', { uses: ['workers', 4] }),
  nodegroup('prod/apps', { uses: ['workers', 1], updates }),
);
const started = serving(document);
const history = async (...args) => (await started).run(['history', ...args, ...FAST]);
const contextOf = async (saved) => new Context(await inventoryOf(saved), parseSettings({}));

test("folds a template's versions into runs, with changes, authors and users", async () => {
  const { code, stdout } = await history(templateId('workers'));
  expect(code).toBe(0);
  expect(
    stdout.replace(/\d{4}-\d\d-\d\d \d\d:\d\d UTC/g, 'TIME'),
  ).toBe(`launch template workers (${templateId('workers')})
7 versions stored: 1 real change, 4 no-ops. The default is 1, the latest 7.

1: created, TIME, role/deploy (session-1)
2: changed, TIME, role/oncall (session-1)
    InstanceType: m7i.large -> m7i.xlarge
3: no change, TIME, Crossplane, as role/crossplane (session-1)
4: like version 3, but kept for another group, TIME, Crossplane,
   as role/crossplane (session-1)
5-7: no change, one a minute, Crossplane, as role/crossplane
    TIME to TIME

In use:
    1: node group prod/apps
    3: Batch compute environment jobs
    4: fleet fleet-01
    7: Auto Scaling group web, as $Latest
    2: 2 instances of Auto Scaling group web
`);
});

test("folds a node group's updates", async () => {
  expect(parsed(await history('prod/apps', '--format', 'json'))).toMatchObject({
    code: 0,
    updateCount: 5,
    entries: [
      { kind: 'update', status: 'Successful' },
      { kind: 'same', count: 3, perDay: 24 },
      { status: 'Failed', differences: [{ field: 'LaunchTemplateVersion', before: '1', after: '2' }] },
    ],
  });
});

test('says when there is nothing of that name', async () => {
  expect(await history('prod/absent')).toEqual(
    refused('There is no launch template, node group or Auto Scaling group prod/absent'),
  );
});

test.each([
  ['workers', 'versions', { LaunchTemplates: document.LaunchTemplates }],
  ['prod/apps', 'updates', { nodegroup: document.Nodegroups[0].nodegroup }],
])('does not show an empty history for %s when its %s were not saved', async (name, noun, saved) => {
  const result = await ltaudit(['history', name, '--from', '-'], { input: JSON.stringify(saved) });
  expect(result).toEqual(refused(`The ${noun} of ${name} are not in the saved input`));
});

test("gives AWS's reason for a failed update, and says when updates are a sample", async () => {
  const context = await contextOf(document);
  const sampled = {
    ...context.nodegroup('prod/apps'),
    read: { extent: 'part', why: 'sampled', total: 900, exactSince: now - 2 * HOUR },
  };
  expect(historyText(nodegroupHistory(sampled, context))).toMatch(
    /900 updates, of which a sample of 5 .*3 more in the sample, with the same request.*PodEvictionFailure happened/s,
  );
});

test('judges nothing across deleted versions, and names what a no-op spells differently', async () => {
  const reordered = launchData({ SecurityGroupIds: ['sg-02', 'sg-01'] });
  const writes = [{ at: now - DAY }, { at: now - HOUR, number: 9 }, { at: now, data: reordered }];
  const context = await contextOf(template('workers', writes));
  expect(templateHistory(context.template({ name: 'workers' }), context)).toMatchObject({
    noopCount: 1,
    entries: [{ kind: 'first' }, { kind: 'after-gap', from: 9 }, { kind: 'no-change', spelling: ['SecurityGroupIds'] }],
  });
});

describe('a long history', () => {
  const writes = every(MINUTE, 300).map((at, index) => ({
    at,
    data: launchData({ ImageId: `ami-${index}`, ...(index >= 200 && { InstanceType: 'm7i.xlarge' }) }),
  }));
  const saved = async (parts, ...args) => {
    const input = JSON.stringify(account(parts));
    return (await ltaudit(['history', ...args, '--from', '-'], { input })).stdout;
  };
  const churning = (...args) => saved(template('workers', writes), 'workers', ...args);
  const numbers = (text: string) => text.match(/^[\d-]+(?=: )/gm);

  test('folds changes to the same fields, so that the one other edit stands out', async () => {
    expect((await churning()).split('\n\n')[1]).toBe(`1: created, 2026-12-01 07:01 UTC, role/deploy (session-1)
2-200: 199 changes to ImageId, one a minute, role/deploy
    2026-12-01 07:02 UTC to 2026-12-01 10:20 UTC
    the last: ImageId: ami-198 -> ami-199
201: changed, 2026-12-01 10:21 UTC, role/deploy (session-1)
    ImageId: ami-199 -> ami-200
    InstanceType: m7i.large -> m7i.xlarge
202-300: 99 changes to ImageId, one a minute, role/deploy
    2026-12-01 10:22 UTC to 2026-12-01 12:00 UTC
    the last: ImageId: ami-298 -> ami-299`);
  });

  test('that does not fold is cut to its newest page, and says so', async () => {
    const varied = writes.map(({ at }, index) => ({ at, data: launchData({ [`Field${index}`]: 'set' }) }));
    const text = await saved(template('workers', varied), 'workers');
    expect(numbers(text)).toHaveLength(50);
    expect(text).toMatch(/\(250 earlier entries are left out.*\n251: /);
  });

  test.each([
    [
      ['--limit', '2'],
      ['299', '300'],
    ],
    [
      ['--since', '2min'],
      ['298', '299', '300'],
    ],
    [
      ['--since', iso(NOW - MINUTE), '--limit', '1,000'],
      ['299', '300'],
    ],
    [['--since', '2027-01-01'], null],
  ])('with %j shows %j, counting an age from when it was saved', async (args, expected) => {
    expect(numbers(await churning(...args))).toEqual(expected);
  });

  test('is whole in JSON unless it is limited', async () => {
    const [whole, limited] = await Promise.all(
      [[], ['--limit', '3']].map((more) => churning('--format', 'json', ...more)),
    );
    expect(JSON.parse(whole).entries).toHaveLength(300);
    expect(JSON.parse(limited)).toMatchObject({ realChanges: 299, omitted: 297, entries: [{ from: 298 }, {}, {}] });
  });

  test('of a node group is cut likewise', async () => {
    const rolled = nodegroup('prod/apps', {
      updates: every(HOUR, 60).map((at, index) => versionUpdate(at, 'workers', index)),
    });
    expect(await saved(rolled, 'prod/apps')).toContain('(10 earlier entries');
    expect(await saved(rolled, 'prod/apps', '--since', '90min')).toContain('(58 earlier entries');
  });
});

const savedHistory = (parts, ...args) =>
  ltaudit(['history', ...args, '--from', '-'], { input: JSON.stringify(account(parts)) });

describe('updates that were saved without their parameters', () => {
  const [first, ...rest] = every(HOUR, 5).map((at) => versionUpdate(at, 'workers', 1));
  const bare = nodegroup('prod/apps', {
    updates: [first, ...rest.slice(0, 3).map((update) => ({ ...update, params: [] })), rest[3]],
  });

  test('are not said to change nothing, and nor is the update after them', async () => {
    const { stdout } = await savedHistory(bare, 'prod/apps');
    expect(stdout).not.toContain('no change');
    expect(stdout).toContain('What it changed is not known');
    expect(parsed(await savedHistory(bare, 'prod/apps', '--format', 'json')).entries).toMatchObject([
      { kind: 'update' },
      { kind: 'update', unknown: true },
      { kind: 'similar', count: 2, unknown: true },
      {
        kind: 'update',
        differences: [{ field: 'LaunchTemplateName' }, { field: 'LaunchTemplateVersion', after: '1' }],
      },
    ]);
  });
});

describe('an Auto Scaling group', () => {
  const request = { autoScalingGroupName: 'web', launchTemplate: { launchTemplateName: 'workers', version: '2' } };
  const parts = (end: number) => [
    template('workers', [{ at: end - 9 * DAY }, { at: end - 2 * DAY, data: larger }]),
    event('UpdateAutoScalingGroup', end - 6 * HOUR, { request, agent: AGENTS.terraform }),
    group('web', {
      uses: ['workers', 2],
      sizes: [1, 9, 3],
      Instances: instances(2, ['workers', 2]),
      refreshes: [
        { at: end - DAY, uses: ['workers', 1] },
        ...every(HOUR, 4, end - 2 * HOUR).map((at) => ({ at, uses: ['workers', 2] })),
      ],
    }),
    every(MINUTE, 4, end).map((at) => activity('web', at, { message: 'No image.' })),
  ];

  test('shows its edits, refreshes and failed launches', async () => {
    const { code, stdout } = await (await serving(account(parts(now)))).run(['history', 'web', ...FAST]);
    expect({ code, stdout: stdout.replace(/\d{4}-\d\d-\d\d \d\d:\d\d UTC/g, 'TIME') }).toEqual({
      code: 0,
      stdout: `Auto Scaling group web
It launches version 2 of workers. It has 2 of 3 in service.

TIME: InstanceRefresh, Successful
    LaunchTemplate: version 1 of workers
TIME: UpdateAutoScalingGroup, Successful, Terraform, as
                      role/deploy
    LaunchTemplate: version 2 of workers
TIME: InstanceRefresh, Successful
    LaunchTemplate: version 1 of workers -> version 2 of workers
TIME: 3 more, no change, one an hour
    until TIME
TIME: Launch, Failed
    No image.
TIME: 3 more, Failed again, one a minute
    until TIME
`,
    });
  });

  test('that shares its name with a template is mentioned, and chosen with --group', async () => {
    const both = [template('web'), parts(NOW)];
    expect((await savedHistory(both, 'web')).stdout).toMatch(/^launch template web.*pass\s--group/s);
    expect((await savedHistory(both, 'web', '--group')).stdout).toMatch(/^Auto Scaling group web/);
    expect(await savedHistory(both, 'workers', '--group')).toEqual(refused('There is no Auto Scaling group workers'));
  });

  test('says which parts of its history were not saved', async () => {
    const { AutoScalingGroups, InstanceRefreshes } = account(parts(NOW));
    const run = (saved) => ltaudit(['history', 'web', '--from', '-'], { input: JSON.stringify(saved) });
    expect((await run({ AutoScalingGroups, InstanceRefreshes })).stdout.replaceAll('\n', ' ')).toContain(
      'Not read: scaling activities and CloudTrail events.',
    );
    expect(await run({ AutoScalingGroups })).toEqual(refused('of web are not in the saved input'));
  });
});
