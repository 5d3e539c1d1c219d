import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { ACCOUNT } from '../../support/records';
import { ASSUMPTIONS, OUT_OF_REACH } from '../assumptions';
import { requirePerson } from '../guards';
import { redactor } from '../redact';
import { AT_FIRST, aws, existing, folder, idsOf, ROOT, start } from './support';

const isRead = ({ action }) => /^(Describe|List|Get|Lookup)/.test(action);

describe('it changes nothing', () => {
  test.each([
    ['without an account id', { account: '' }, /required option '--account/, []],
    ['with the id of another account', { account: '999988887777' }, /not 999988887777/, ['GetCallerIdentity']],
    ['when the answer is not yes', { input: 'y\n' }, /was not yes/, ['GetCallerIdentity']],
    ['when there is no answer', { input: '' }, /was not yes/, ['GetCallerIdentity']],
  ])('%s', async (_, options, message, actions) => {
    const { code, stderr } = await start([], options).done;
    expect(stderr).toMatch(message);
    expect(code).toBe(2);
    expect(aws.calls.map(({ action }) => action)).toEqual(actions);
    expect(readdirSync(folder)).toEqual([]);
  });

  test('without a person at a terminal, unless every call goes to this machine', () => {
    const local = { AWS_ENDPOINT_URL: 'http://127.0.0.1:9' };
    const refused = [
      [{}, false],
      [{ CI: 'true' }, true],
      [{ AWS_ENDPOINT_URL: 'http://127.0.0.1:9@example.invalid' }, false],
      [{ ...local, AWS_ENDPOINT_URL_EC2: 'https://example.invalid' }, false],
      [{ ...local, AWS_IGNORE_CONFIGURED_ENDPOINT_URLS: 'true' }, false],
    ];
    for (const [env, hasTerminal] of refused) expect(() => requirePerson(env, hasTerminal)).toThrow(/terminal/);
    expect(() => requirePerson({}, true)).not.toThrow();
    expect(() => requirePerson({ ...local, CI: 'true' }, false)).not.toThrow();
  });
});

test('a run that may create nothing holds nothing, and exits with 3', async () => {
  aws.intercept = (call) => !isRead(call) && 'denied';
  const { code, stdout } = await start().done;
  expect(stdout).toMatch(/not authorized.*0 held, 0 failed/s);
  expect(code).toBe(3);
});

test('Ctrl-C, even twice and during a write, removes what the run made', async () => {
  const { child, done } = start();
  aws.intercept = async ({ action }) => {
    if (!/^(Create|Delete)LaunchTemplate$/.test(action)) return;
    child.kill('SIGINT');
    await new Promise((resolve) => setTimeout(resolve, 100));
  };
  const { code, stdout } = await done;
  expect(stdout).toMatch(/0 held.*Removing the stack.*Removing the launch template/s);
  expect(code).toBe(130);
  expect(existing()).toEqual(AT_FIRST);
});

test('saved text names no account, key, person or address', () => {
  const accountId = fc.stringMatching(/^[5-9]\d{11}$/);
  fc.assert(
    fc.property(accountId, accountId, (own, other) => {
      const userIdentity = {
        arn: `arn:aws:sts::${own}:assumed-role/admin/jo@example.com`,
        principalId: 'AROA234567ABCDEFGHIJK:jo@example.com',
        accessKeyId: 'ASIA234567ABCDEFGHIJ',
      };
      const event = { userIdentity, sourceIPAddress: '198.51.100.7', owner: other, bucket: `logs-${other}` };
      const saved = redactor(own)(
        JSON.stringify({ Username: 'jo@example.com', Event: JSON.stringify(event) }, null, 2),
      );
      for (const secret of [own, other, 'jo@', '234567ABC', '198.51']) expect(saved).not.toContain(secret);
      expect(JSON.parse(JSON.parse(saved).Event).userIdentity.arn).toContain(`${ACCOUNT}:assumed-role/admin/`);
    }),
  );
});

test('the manual lists every assumption', () => {
  const page = readFileSync(join(ROOT, 'docs/live-test.md'), 'utf8');
  const listed = [...page.matchAll(/^\| `([a-z][\w-]*)` \|/gm)].map(([, id]) => id);
  expect(listed).toEqual([...idsOf(...Object.keys(ASSUMPTIONS)), ...Object.keys(OUT_OF_REACH)]);
});
