import { setTimeout as sleep } from 'node:timers/promises';
import { FindingStore } from '../../adapters/store/findings';
import { fileWith } from '../adapters/saved/folder';
import { described, TABLE } from '../support/deployment';
import { callsTo, risky, tableIn } from '../support/live';
import { ACCOUNT, account, REGION } from '../support/records';
import { FAST, parsed, profiles, refused, serving } from './run';
import { ago, scanOf, tracked } from './stored';

const [FRESH, STALE, BARE, LOCKED, CLOSED] = [2, 3, 4, 5, 6].map((digit) => String(digit).repeat(12));
const ABROAD = 'eu-west-1';
const ORG = ['--org', '--role-name', 'audit', '--format', 'json'];
const member = (Id: string, fields = { State: 'ACTIVE' }) => ({ Id, Name: `name-${Id[0]}`, ...fields });
const states = ({ coverage }) => coverage.map(({ account, region, state }) => `${account} ${region} ${state}`);

let aws;
beforeAll(async () => {
  aws = await serving(account(risky('web')), { table: TABLE });
  const table = tableIn(aws);
  const store = (id: string, region: string, scannedAt = ago(0)) =>
    new FindingStore(table, { account: id, region }, 400).save(
      [tracked('web', { account: id, region })],
      scanOf(region, { account: id, scannedAt }),
    );
  await Promise.all([store(ACCOUNT, REGION), store(FRESH, REGION), store(FRESH, ABROAD), store(STALE, REGION, ago(1))]);
  aws.parameters = ({ account: id, region }) =>
    [ACCOUNT, FRESH, STALE].includes(id) && region === REGION ? { '/ltaudit/deployment': described() } : {};
});
beforeEach(() => {
  aws.organization = [
    ...[ACCOUNT, FRESH, BARE, LOCKED].map((id) => member(id)),
    member(STALE, { Status: 'ACTIVE' }),
    member(CLOSED, { State: 'CLOSED', Status: 'ACTIVE' }),
  ];
  aws.intercept = ({ params }) => (params.RoleArn?.includes(LOCKED) ? 'denied' : undefined);
  aws.calls.length = 0;
});

describe('findings --org', () => {
  test('covers every active account, and each that is not scanned lately is a gap', async () => {
    const report = parsed(await aws.run(['findings', ...ORG]));
    expect(states(report)).toEqual([
      `${ACCOUNT} ${REGION} scanned`,
      `${FRESH} ${ABROAD} scanned`,
      `${FRESH} ${REGION} scanned`,
      `${STALE} ${REGION} stale`,
      `${BARE} ${REGION} not-deployed`,
      `${LOCKED} ${REGION} denied`,
    ]);
    expect(report.coverage.map(({ accountName }) => accountName.at(-1)).join('')).toBe('122345');
    expect(report).toMatchObject({ code: 3, gaps: ['stale', 'not-deployed', 'denied'].map((reason) => ({ reason })) });
    expect(report.findings.map((finding) => finding.account)).toEqual([ACCOUNT, FRESH, FRESH, STALE]);
    expect(
      callsTo(aws, 'AssumeRole')
        .map(({ params }) => params.RoleArn)
        .sort(),
    ).toEqual([FRESH, STALE, BARE, LOCKED].map((id) => `arn:aws:iam::${id}:role/audit`));
  });

  test('takes several regions, of which one may be audited from another', async () => {
    const report = parsed(await aws.run(['findings', ...ORG, '--region', REGION, ABROAD, '--account', ACCOUNT, FRESH]));
    expect(states(report)).toEqual([
      `${ACCOUNT} ${ABROAD} not-deployed`,
      `${ACCOUNT} ${REGION} scanned`,
      `${FRESH} ${ABROAD} scanned`,
      `${FRESH} ${REGION} scanned`,
    ]);
    expect(callsTo(aws, 'AssumeRole')).toHaveLength(1);
  });

  test('with --in-region, names each account in which that region is not audited', async () => {
    const report = parsed(await aws.run(['findings', ...ORG, '--in-region', ABROAD]));
    expect(report.coverage.map(({ state }) => state).join()).toBe(
      'not-deployed,scanned,not-deployed,not-deployed,denied',
    );
  });

  test('ends with 3, not 2, when no account can be read', async () => {
    const report = parsed(await aws.run(['findings', ...ORG, '--account', LOCKED, CLOSED]));
    expect(report).toMatchObject({
      code: 3,
      gaps: [{ reason: 'denied' }, { message: expect.stringContaining('not an active') }],
    });
  });

  test('reads 200 accounts, several at once', async () => {
    aws.organization = Array.from({ length: 200 }, (_, index) => member(String(700_000_000_000 + index)));
    let release;
    const secondCall = new Promise((resolve) => {
      release = resolve;
    });
    // The first account's role is held until another's is asked for.
    aws.intercept = ({ action }) => {
      if (action !== 'AssumeRole') return undefined;
      return callsTo(aws, action).length === 1 ? secondCall : release();
    };
    const result = await aws.run(['findings', ...ORG]);
    expect(parsed(result).coverage.map(({ state }) => state)).toEqual(Array(200).fill('not-deployed'));
    expect(result.stderr).toMatch(/^Reading 200 accounts\n/);
  });
});

describe('scan', () => {
  test('--org covers every active account, and goes on past those that deny it', async () => {
    const { intercept } = aws;
    aws.intercept = (call) => (call.accessKey.includes(BARE) && call.service === 'ec2' ? 'denied' : intercept(call));
    const report = parsed(await aws.run(['scan', ...ORG, ...FAST]));
    expect(report.coverage.map(({ state }) => state)).toEqual(['scanned', 'scanned', 'scanned', 'denied', 'denied']);
    expect([report.code, report.findings.map((finding) => finding.account)]).toEqual([3, [ACCOUNT, FRESH, STALE]]);
  });

  test('reads the account of each --role-arn, and one that two lead to once', async () => {
    const roles = [`${FRESH}:role/a,b`, `${STALE}:role/a`, `${STALE}:role/b`].flatMap((role) => [
      '--role-arn',
      `arn:aws:iam::${role}`,
    ]);
    const report = parsed(await aws.run(['scan', ...roles, ...FAST, '--format', 'json']));
    expect([report.code, report.findings.map((finding) => finding.account)]).toEqual([0, [FRESH, STALE]]);
  });
});

test.each([
  ['--org needs --role-name', ['findings', '--org']],
  ['--role-name only works with --org', ['scan', '--role-name', 'audit']],
  ['--account narrows --org', ['scan', '--account', FRESH]],
  ['not its ARN', ['findings', '--org', '--role-name', `arn:aws:iam::${FRESH}:role/audit`]],
])('says "%s"', async (words, args) => {
  expect(await aws.run(args)).toEqual(refused(words));
});

test('a list of accounts whose pages come round again ends with 2', async () => {
  aws.intercept = ({ service }) => (service === 'organizations' ? 'circling' : undefined);
  expect(await aws.run(['findings', ...ORG])).toEqual(refused('ListAccounts does not look like it came from AWS'));
});

test('says from where an organization can be listed', async () => {
  aws.intercept = ({ service }) => (service === 'organizations' ? 'denied' : undefined);
  expect(await aws.run(['findings', ...ORG])).toEqual(refused('ListAccounts was denied.* management account'));
  Object.assign(aws, { intercept: undefined, organization: undefined });
  expect(await aws.run(['scan', ...ORG])).toEqual(refused('is not in an organization'));
});

describe('an account that several profiles or roles lead to', () => {
  const profile = (name: string, region: string) => `${profiles({ [name]: FRESH })}region = ${region}\n`;
  const env = {
    AWS_CONFIG_FILE: fileWith(profile('one', REGION) + profile('two', ABROAD), 'config'),
    AWS_REGION: undefined,
  };
  const scan = async (...args) => parsed(await aws.run(['scan', ...args, ...FAST, '--format', 'json'], env));

  test('is scanned once in each region, whichever regions the profiles have', async () => {
    const alone = await scan('--profile', 'one', '--region', 'all');
    const listings = callsTo(aws, 'DescribeLaunchTemplates').length;
    const both = await scan('--profile', 'one', 'two', '--region', 'all');
    expect(both.findings.map(({ id }) => id)).toEqual(alone.findings.map(({ id }) => id));
    expect(both.targets).toEqual(alone.targets);
    expect(callsTo(aws, 'DescribeLaunchTemplates')).toHaveLength(2 * listings);
  });

  test("is scanned in each profile's own region when none is named", async () => {
    expect(states(await scan('--profile', 'one', 'two'))).toEqual([
      `${FRESH} ${ABROAD} scanned`,
      `${FRESH} ${REGION} scanned`,
    ]);
  });

  test('is read through the first that was named, even if that one logs in last', async () => {
    aws.intercept = ({ action, region }) =>
      action === 'GetCallerIdentity' && region === REGION ? sleep(200) : undefined;
    await scan('--profile', 'one', 'two', '--region', 'all');
    expect(callsTo(aws, 'DescribeRegions').map(({ region }) => region)).toEqual([REGION]);
  });

  test('is no gap when one role is denied and another works', async () => {
    aws.intercept = ({ params }) => (params.RoleArn?.endsWith('/a') ? 'denied' : undefined);
    const report = await scan(
      '--profile',
      'one',
      '--role-arn',
      ...['a', 'b'].map((n) => `arn:aws:iam::${STALE}:role/${n}`),
    );
    expect([report.code, states(report)]).toEqual([0, [`${STALE} ${REGION} scanned`]]);
  });
});
