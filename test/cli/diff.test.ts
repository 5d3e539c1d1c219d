import { DAY } from '../../core/util/time';
import { fileWith } from '../adapters/saved/folder';
import { ltaudit } from '../support/cli';
import { account, base64, launchData, NOW, template } from '../support/records';
import { FAST, parsed, refused, serving } from './run';

const script = (password: string, last: string) => base64(`#!/bin/sh\nexport DB_PASSWORD=${password}\n${last}\n`);
const first = launchData({ UserData: script('Xk29fLq07zPwe', 'start-old') });
const writes = [
  first,
  { ...first, SecurityGroupIds: ['sg-02', 'sg-01'] },
  { ...first, InstanceType: 'm7i.xlarge', UserData: script('Tb81mRv53hYcu', 'start-new\x1b[2J\r') },
].map((data, index) => ({ at: NOW - (3 - index) * DAY, data }));
const document = account(template('workers', writes));
const file = fileWith(document);
const diff = (...args) => ltaudit(['diff', 'workers', ...args, '--from', file]);

test('takes aliases, and shows no user data unless asked', async () => {
  const aws = await serving(document);
  const { code, stdout } = await aws.run(['diff', 'workers', 'default', '$Latest', ...FAST]);
  expect(code).toBe(0);
  expect(stdout).toBe(`workers, version 1 to 3: changed
They differ in 2 fields that can change the machine or its tags.
    InstanceType: m7i.large -> m7i.xlarge
    UserData differs
Pass --show-user-data to see how, with credentials masked.
`);
});

test('shows user data with credentials masked, and line endings visible', async () => {
  const { stdout } = await diff('1', '3', '--show-user-data');
  expect(stdout).toMatch(/DB_PASSWORD=.*^-start-old$.*^\+start-new\\x1b\[2J\^M$/ms);
  expect(stdout).not.toMatch(/Xk29|Tb81/);
});

test('names the field that makes an equivalent version look different', async () => {
  const result = parsed(await diff('1', '2', '--format', 'json'));
  expect(result).toMatchObject({ from: 1, to: 2, verdict: 'equivalent', differences: [{ field: 'SecurityGroupIds' }] });
  expect(result).not.toHaveProperty('userDataDiff');
});

test('lists the versions when one does not exist', async () => {
  expect(await diff('1', '7')).toEqual(refused('workers has no version 7; it has 1-3'));
});
