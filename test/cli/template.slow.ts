import { hash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { MINUTE } from '../../core/util/time';
import { resolve } from '../infra/resolve';
import { startCli } from '../support/cli';
import { invoke, TABLE, TOPIC } from '../support/deployment';
import { digests, serveWithTable } from '../support/live';
import { account, every, NOW, template } from '../support/records';

const scratch = mkdtempSync(join(tmpdir(), 'ltaudit-template-'));
afterAll(() => rmSync(scratch, { recursive: true }));

/** Runs the built command in a new folder that holds the config. */
async function write(config, { output = 'deep/out', env } = {}) {
  const cwd = mkdtempSync(join(scratch, 'case-'));
  writeFileSync(join(cwd, 'ltaudit.config.json'), JSON.stringify(config));
  const result = await startCli(['template', '--output', output], { cwd, env }).done;
  const folder = join(cwd, output);
  return { ...result, folder, read: (name) => readFileSync(join(folder, name)) };
}

test('writes a template that CloudFormation takes inline, and the zips that it names by their content', async () => {
  const { code, stdout, folder, read } = await write({ slackSecret: 'hook' });
  expect([code, stdout]).toEqual([0, '']);
  expect(read('template.json').length).toBeLessThan(51_200);
  const functions = resolve(JSON.parse(read('template.json'))).ofType('Lambda::Function');
  const zips = functions.map(({ Code }) => Code.S3Key);
  expect(readdirSync(folder)).toEqual([...zips, 'template.json']);
  for (const name of zips) expect(name).toContain(hash('sha256', read(name)).slice(0, 32));
  expect(zips.map((name) => Object.keys(unzipSync(read(name))))).toEqual([
    ['index.js', 'ltaudit.config.json'],
    ['index.js'],
  ]);
});

test("only a setting that the audit uses renames its zip, whatever the machine's time zone", async () => {
  const runs = await Promise.all([
    write({}, { env: { TZ: 'Pacific/Auckland' } }),
    write({ email: ['a@example.com'], eventBus: 'ops', scheduleMinutes: 15 }, { env: { TZ: 'America/Denver' } }),
    write({ alertLevel: 'high' }),
  ]);
  const [plain, withParameters, withSetting] = runs.map(({ folder }) => readdirSync(folder));
  expect(withParameters).toEqual(plain);
  expect(withSetting.map((name, index) => name === plain[index])).toEqual([false, true, true]);
});

test("the zipped handler follows the config inside it, and the stack's parameters win over that", async () => {
  const { folder, read } = await write({
    maxRate: 1e6,
    securityHub: true,
    amazonQ: true,
    eventBus: 'ops',
    mute: [{ resource: 'sandbox', reason: 'rebuilt' }],
  });
  const versions = () => every(MINUTE, 40).map((at) => ({ at }));

  for (const [parameters, isOn] of [
    [{}, true],
    [{ SecurityHub: 'false', AmazonQ: 'false', EventBus: '' }, false],
  ]) {
    const [{ Code, Environment }] = resolve(JSON.parse(read('template.json')), parameters).ofType('Lambda::Function');
    const task = join(folder, 'task');
    mkdirSync(task, { recursive: true });
    for (const [name, bytes] of Object.entries(unzipSync(read(Code.S3Key)))) writeFileSync(join(task, name), bytes);

    const aws = await serveWithTable(account(template('workers', versions()), template('sandbox', versions())));
    const env = { ...Environment.Variables, LTAUDIT_TABLE: TABLE, LTAUDIT_TOPIC_ARN: TOPIC };
    await invoke(join(task, 'index.js'), aws.endpoint, { now: NOW, env }).done;
    expect(digests(aws)).toEqual([['opened high version-loop workers']]);
    expect(aws.calls.some(({ service }) => service === 'securityhub')).toBe(isOn);
    expect('https' in aws.published[0].messages).toBe(isOn);
    expect(aws.events.map(({ EventBusName }) => EventBusName)).toEqual(isOn ? ['ops'] : []);
  }
});

test('refuses by name every setting that would change the shape, and writes nothing', async () => {
  const config = {
    accounts: [{ account: '111122223333' }],
    regions: ['us-east-1'],
    scheduleMinutes: 60,
    topicArn: 'arn:aws:sns:us-east-1:111122223333:ops',
    kmsKeyArn: 'arn:aws:kms:us-east-1:111122223333:key/abc',
    email: ['a@example.com', 'b@example.com'],
    tags: { team: 'platform' },
    permissionsBoundary: 'arn:aws:iam::111122223333:policy/rails',
  };
  const { code, stderr, folder } = await write(config);
  expect(code).toBe(2);
  expect(stderr.match(/(?<=^ {2})\w+(?=:)/gm)).toEqual(Object.keys(config));
  expect(existsSync(folder)).toBe(false);
});

test('warns of a mute that selects everything', async () => {
  expect(await write({ mute: [{ reason: 'all' }] })).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('Warning: mute[0] selects every finding'),
  });
});

test.each([
  ['ltaudit.config.json', 'it is a file, not a folder'],
  ['-', '--output takes a folder'],
])('refuses --output %s', async (output, message) => {
  expect(await write({}, { output })).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
