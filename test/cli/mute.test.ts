import { split } from 'shlex';
import { DAY, MINUTE } from '../../core/util/time';
import { ltaudit } from '../support/cli';
import { described, TABLE, TOPIC } from '../support/deployment';
import { digests, risky, runAt, serveWithTable, tableIn } from '../support/live';
import { ACCOUNT, account, REGION } from '../support/records';
import { parsed, refused } from './run';

let aws;
let scans;
const run = (...args) => ltaudit(args, { endpoint: aws.endpoint });
const scan = () => runAt(aws, Date.now() + scans++ * MINUTE);
const storedMutes = async () => (await aws.items()).filter(({ pk }) => pk === 'MUTE');
const mutedNames = async () =>
  parsed(await run('findings', '--format', 'json')).findings.flatMap(({ muted, resource }) =>
    muted ? resource.name : [],
  );
const REASON = ['--reason', 'ticket 123'];

beforeEach(async () => {
  aws = await serveWithTable(account(risky('workers'), risky('workers (old)')));
  aws.parameters = () => ({ '/ltaudit/deployment': described({ table: TABLE, topic: TOPIC }) });
  scans = 0;
  await scan();
});

test("an alert's own command mutes that finding alone for a week, and unmuting it is news", async () => {
  const { email, default: json } = aws.published.pop().messages;
  const [first] = JSON.parse(json).news;
  const [, ...args] = split(email.match(/^ltaudit mute .*/m)[0]);
  expect(await run(...args)).toMatchObject({ code: 0, stdout: expect.stringContaining('Matches  1 open finding') });
  const [stored] = await storedMutes();
  expect(stored.mutedBy).toBe(`arn:aws:sts::${ACCOUNT}:assumed-role/ltaudit/loopback`);
  expect(Math.round((Date.parse(stored.until) - Date.parse(stored.mutedAt)) / DAY)).toBe(7);
  await scan();
  expect(await mutedNames()).toEqual([first.resource.name]);

  expect((await run('unmute', first.id)).code).toBe(0);
  await scan();
  expect(digests(aws)).toEqual([[`opened medium imdsv1-allowed ${first.resource.name}`]]);
});

test('a pattern says what it matches, is listed, is replaced when given again, and is removed as it was made', async () => {
  const selector = ['--rule', 'imds*', '--resource', 'work*'];
  const { stdout } = await run('mute', ...selector, '--reason', 'first', '--until', '2h');
  expect(stdout).toMatch(/Matches {2}2 open findings\n.*imdsv1-allowed on workers/);
  await run('mute', ...selector, ...REASON);
  const { mutes } = parsed(await run('mute', '--list', '--format', 'json'));
  expect(mutes).toMatchObject([{ rule: 'imds*', resource: 'work*', reason: 'ticket 123', matches: { length: 2 } }]);
  expect((await run('mute', '--list')).stdout).toMatch(/^Mute \w+: imds\* on "work\*"\n.*Until {4}it is unmuted/s);

  expect(await run('unmute', mutes[0].matches[0])).toEqual(refused(`is muted by ${mutes[0].id}`));
  expect((await run('unmute', ...selector)).code).toBe(0);
  expect(await storedMutes()).toEqual([]);
});

test('one that matches nothing is kept, with a warning and a hint', async () => {
  const { code, stderr } = await run('mute', '--resource', 'Workers ', ...REASON);
  expect([code, stderr]).toEqual([0, expect.stringMatching(/matches no open finding.*Did you mean "workers"/)]);
});

test('an item that the function ignores is named by --list, and can be removed', async () => {
  await tableIn(aws).write([{ pk: 'MUTE', sk: 'by-hand', reason: 'x' }]);
  expect((await run('mute', '--list')).stderr).toContain('by-hand is ignored');
  await run('unmute', 'by-hand');
  expect(await storedMutes()).toEqual([]);
});

test('what cannot be meant is refused, and nothing is written', async () => {
  for (const [words, args] of [
    ['every finding', ['--rule', '*', '--resource', '*', ...REASON]],
    ['every finding', ['--in-region', REGION, ...REASON]],
    ['Say which', REASON],
    ['needs a --reason', ['--resource', 'workers']],
    ['empty value', ['--resource', '', '--rule', 'public-ip', ...REASON]],
    ['takes only one', ['--resource', 'a', '--resource', 'b', ...REASON]],
    ['in the past', ['--resource', 'a', '--until', '2020-01-01', ...REASON]],
    ['over 100 years', ['--resource', 'a', '--until', '99999999999w', ...REASON]],
    ['Did you mean "version-loop"', ['--rule', 'version-lop', ...REASON]],
    ['"workers" is not the id of a finding. For a name, pass --resource', ['workers', ...REASON]],
    ['no finding with the id', [`${ACCOUNT}/${REGION}/public-ip/launch-template/lt-1`, ...REASON]],
    ['does not audit eu-west-1. Pass the --region', [`${ACCOUNT}/eu-west-1/public-ip/launch-template/lt-1`, ...REASON]],
    ['does not audit eu-west-1. Pass the --region', ['--resource', 'workers', '--in-region', 'eu-west-1', ...REASON]],
    ['is in 444455556666', [`444455556666/${REGION}/public-ip/launch-template/lt-1`, ...REASON]],
  ])
    expect(await run('mute', ...args)).toEqual(refused(words));
  expect(await storedMutes()).toEqual([]);
});

test('a reader is told which policy it lacks', async () => {
  aws.intercept = ({ action }) => (action === 'PutItem' ? 'denied' : undefined);
  expect(await run('mute', '--resource', 'workers', ...REASON)).toEqual(refused('PutItem.* mute policy .*was denied'));
});
