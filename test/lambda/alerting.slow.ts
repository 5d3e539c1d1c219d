import { DAY, HOUR, MINUTE } from '../../core/util/time';
import { play, runAt, serveWithTable } from '../support/live';
import {
  AGENTS,
  account,
  every,
  group,
  launchData,
  NOW,
  nodegroup,
  template,
  versionEvent,
  versionUpdate,
} from '../support/records';

const PERIOD = 15 * MINUTE;
const OLD = { at: NOW - 60 * DAY };
const withData = (name: string, changes, options = {}) =>
  template(name, [{ ...OLD, data: launchData(changes) }], options);
const IMDSV1 = { MetadataOptions: { HttpTokens: 'optional' } };

test('a week of a loop that starts, worsens, is fixed and comes back', async () => {
  const from = (start: number, gap: number, count: number) => every(gap, count, NOW + start + (count - 1) * gap);
  const writes = [
    ...from(2 * HOUR, 2 * HOUR, 12),
    ...from(25 * HOUR, 10 * MINUTE, 100),
    ...from(5 * DAY, 10 * MINUTE, 300),
  ];
  const aws = await serveWithTable(account());
  const sent = [];
  // Every third hour, and at the full rate around the end of the loop.
  const scans = [...from(0, 3 * HOUR, 15), ...from(42 * HOUR + PERIOD, PERIOD, 8), ...from(48 * HOUR, 12 * HOUR, 11)];
  for (const now of scans) {
    const past = writes.filter((at) => at <= now);
    aws.account = account(
      template('workers', [OLD, ...past.map((at) => ({ at, by: 'crossplane' }))]),
      past
        .slice(-3)
        .map((at) => versionEvent('workers', past.indexOf(at) + 2, at, { by: 'crossplane', agent: AGENTS.crossplane })),
    );
    await runAt(aws, now);
    sent.push(
      ...aws.published
        .splice(0)
        .map(({ subject, messages }) => ({ hour: (now - NOW) / HOUR, subject, mail: messages.email })),
    );
  }

  const start = '[ltaudit] 111122223333 us-east-2:';
  expect(sent.map(({ hour, subject, mail }) => [hour, subject, mail.split('\n')[2]])).toEqual([
    [9, `${start} MEDIUM version-loop on workers`, 'MEDIUM, new: launch template workers'],
    [27, `${start} HIGH version-loop on workers`, 'HIGH, worse: launch template workers'],
    [43, `${start} RESOLVED version-loop on workers`, 'RESOLVED: launch template workers'],
    [120, `${start} HIGH version-loop on workers`, 'HIGH, back again: launch template workers'],
  ]);
  const link = `https://console.aws.amazon.com/ec2/home?region=us-east-2#LaunchTemplateDetails:launchTemplateId=${aws.account.LaunchTemplates[0].LaunchTemplateId}`;
  expect(sent[0].mail.split('\n')).toEqual([
    'Account 111122223333, region us-east-2',
    '',
    'MEDIUM, new: launch template workers',
    'version-loop: 4 versions that change nothing were written in 6 hours, one every 2 hours.',
    'Since: 2026-12-01 14:00 UTC',
    'Who: Crossplane, as role/crossplane',
    'If nothing is done: Until the writer is fixed, real edits get harder to find.',
    'Fix: Take these steps in order.',
    expect.stringMatching(/^1\. Stop it: .*crossplane.io\/paused/),
    expect.stringMatching(/^2\. Repair: /),
    expect.stringMatching(/^3\. Clean up: /),
    expect.stringMatching(/^ltaudit prune lt-\w+ --region us-east-2$/),
    expect.stringMatching(/^4\. Verify: /),
    expect.stringMatching(/^ltaudit verify lt-\w+ --region us-east-2$/),
    link,
    'To mute it for a week:',
    expect.stringMatching(
      /^ltaudit mute --region us-east-2 --until 7d --reason '.+' 111122223333\/us-east-2\/version-loop\//,
    ),
    '',
    'To list every finding:',
    'ltaudit findings --region us-east-2',
  ]);
  expect(sent[2].mail).toBe(
    `Account 111122223333, region us-east-2\n\nRESOLVED: launch template workers\nversion-loop is resolved.\n${link}\n\nTo list every finding:\nltaudit findings --region us-east-2 --status all`,
  );
});

test('a finding that comes and goes alerts once, and is over after three clean scans', async () => {
  const [on, off] = [account(withData('web', IMDSV1)), account()];
  const aws = await serveWithTable(on);
  expect(await play(aws, [on, off, on, off, off, on, off, off, off, off])).toEqual([
    'opened medium imdsv1-allowed web',
    ...Array(7).fill(''),
    'over medium imdsv1-allowed web',
    '',
  ]);
  const [stored] = (await aws.items()).filter(({ finding }) => finding);
  expect(stored).toMatchObject({
    status: 'resolved',
    firstSeen: '2026-12-01T12:00:00Z',
    resolvedAt: '2026-12-01T14:00:00Z',
    format: 1,
  });
  expect(stored.expiresAt).toBe((NOW + 2 * HOUR + 400 * DAY) / 1000);
});

test('a finding that falls below the alert level is over, and stays open', async () => {
  const versions = [IMDSV1, { MetadataOptions: {} }, IMDSV1].map((changes) => ({ ...OLD, data: launchData(changes) }));
  const [risky, inherited, riskyAgain] = [1, 2, 3].map((defaultVersion) =>
    account(template('web', versions.slice(0, defaultVersion), { defaultVersion })),
  );
  const aws = await serveWithTable(risky);
  expect(await play(aws, [risky, inherited, inherited, inherited, inherited, riskyAgain])).toEqual([
    'opened medium imdsv1-allowed web',
    '',
    '',
    'over info imdsv1-allowed web',
    '',
    'back medium imdsv1-allowed web',
  ]);
});

test('what is high gets a weekly reminder, what is medium none, and a roll ages out in silence', async () => {
  const world = account(
    withData('open', IMDSV1),
    group('lost', { uses: ['gone', 1] }),
    template('rolled', [OLD, { at: NOW - HOUR }]),
    nodegroup('prod/rolled', {
      uses: ['rolled', 2],
      at: NOW - 50 * DAY,
      updates: [versionUpdate(NOW - HOUR, 'rolled', 2)],
    }),
  );
  const aws = await serveWithTable(world);
  const reminder = 'reminder critical dangling-reference lost';
  expect(await play(aws, Array(15).fill(world), { period: DAY })).toEqual([
    'opened critical dangling-reference lost, opened high needless-roll prod/rolled, opened medium imdsv1-allowed open',
    ...[1, 2].flatMap(() => [...Array(6).fill(''), reminder]),
  ]);
  expect((await aws.items()).find(({ finding }) => finding?.rule === 'needless-roll').status).toBe('resolved');
});

test('a gap resolves nothing that rests on it, and is told once when it lasts', async () => {
  const [sick, cured] = [
    account(withData('web', IMDSV1), nodegroup('prod/web', { health: ['IamThrottling'] })),
    account(),
  ];
  const aws = await serveWithTable(sick);
  await play(aws, [sick]);
  aws.intercept = ({ action }) => (action === 'ListClusters' ? 'denied' : undefined);
  expect(await play(aws, Array(6).fill(cured), { start: NOW + PERIOD })).toEqual([
    '',
    '',
    'gap denied eks:ListClusters',
    '',
    '',
    '',
  ]);
  aws.intercept = undefined;
  expect(await play(aws, Array(3).fill(cured), { start: NOW + DAY })).toEqual([
    '',
    '',
    'over high throttle-risk prod/web, over medium imdsv1-allowed web',
  ]);
});

test('a denied CloudTrail does not keep other findings open', async () => {
  const aws = await serveWithTable(account());
  aws.intercept = ({ service }) => (service === 'cloudtrail' ? 'denied' : undefined);
  const sent = await play(aws, [account(withData('web', IMDSV1)), ...Array(3).fill(account())]);
  expect(sent.slice(2)).toEqual(['gap denied cloudtrail:LookupEvents', 'over medium imdsv1-allowed web']);
});

test('a muted finding is stored, sends nothing, and alerts when the mute ends', async () => {
  const world = account(withData('sandbox-1', IMDSV1, { tags: { team: 'lab' } }));
  const aws = await serveWithTable(world);
  const config = {
    mute: [{ rule: 'imds*', resource: 'sandbox-*', tag: { team: 'lab' }, reason: 'ticket 123', until: '2026-12-03' }],
  };
  expect(await play(aws, [world, world], { period: DAY, config })).toEqual(['', '']);
  expect((await aws.items()).find(({ finding }) => finding)).toMatchObject({
    status: 'open',
    finding: { muted: true, muteReason: 'ticket 123' },
  });
  expect(await play(aws, [world], { start: NOW + 2 * DAY, config })).toEqual([
    'opened medium imdsv1-allowed sandbox-1',
  ]);
});

test('the alert level decides what is news, and a rule that is turned off closes in silence', async () => {
  const world = account(template('web', [OLD, OLD]));
  const aws = await serveWithTable(world);
  expect(await play(aws, [world])).toEqual(['']);
  expect(await play(aws, [world], { start: NOW + HOUR, config: { alertLevel: 'low' } })).toEqual([
    'opened low noop-versions web',
  ]);
  expect(
    await play(aws, [world], { start: NOW + DAY, config: { alertLevel: 'low', disabledRules: ['noop-versions'] } }),
  ).toEqual(['']);
  expect((await aws.items()).find(({ finding }) => finding).status).toBe('resolved');
});

test('a first scan with 500 findings sends one digest: the worst in full, the rest counted', async () => {
  const templates = Array.from({ length: 499 }, (_, index) => withData(`open-${index}`, IMDSV1));
  const aws = await serveWithTable(account(templates, group('lost', { uses: ['gone', 1] })));
  await runAt(aws, NOW);
  await runAt(aws, NOW + PERIOD);
  expect(aws.published).toHaveLength(1);
  const [{ subject, messages }] = aws.published;
  expect(subject).toBe('[ltaudit] 111122223333 us-east-2: CRITICAL dangling-reference on lost (+499)');
  expect(messages.email.match(/^Fix: /gm)).toHaveLength(10);
  expect(messages.email).toContain('And 490 more findings: 490 medium.\n\nTo list every finding:\nltaudit findings');
  expect(JSON.parse(messages.default)).toMatchObject({ schemaVersion: 1, counts: { critical: 1, medium: 499 } });
});
