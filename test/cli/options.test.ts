import { instantOrAge, regionCode, several } from '../../cli/values';
import { DAY, HOUR, MINUTE } from '../../core/util/time';
import { ltaudit } from '../support/cli';
import { refused } from './run';

const role = (account: string) => `arn:aws:iam::${account}:role/a`;

test.each([
  ['prune web', '--keep-last', '25', '1'],
  ['prune web', '--older-than', '90d', '1d'],
  ['prune web', '--profile', 'staging', 'production'],
  ['scan', '--fail-on', 'low', 'critical'],
  ['scan', '--format', 'json', 'csv'],
  ['scan', '--config', 'a.json', 'b.json'],
  ['check plan.json', '--fail-on', 'low', 'critical'],
  ['findings', '--severity', 'low', 'high'],
  ['findings', '--resource', 'web', 'api'],
  ['history web', '--region', 'us-east-1', 'eu-west-1'],
  ['verify web', '--role-arn', role('111122223333'), role('444455556666')],
  ['snapshot', '--output', 'a.json', 'b.json'],
  ['mute', '--until', '1d', '30d'],
  ['unmute', '--table', 'a', 'b'],
  ['test-alert', '--stack', 'A', 'B'],
])('%s refuses two values for %s', async (command, flag, first, second) => {
  expect(await ltaudit([...command.split(' '), flag, first, flag, second])).toEqual(
    refused(`${flag} was given twice, as "${first}" and "${second}"`),
  );
});

test('the same value twice is accepted', async () => {
  expect((await ltaudit(['rules', '--format', 'json', '--format=json'])).code).toBe(0);
});

test.each([
  ['--profile was given an empty value', ['prune', 'web', '--profile', '']],
  ['--output was given an empty value', ['scan', '--output', '']],
  ['--resource was given an empty value', ['findings', '--resource=']],
  ['--reason needs a value, but is followed by --until', ['mute', '--reason', '--until', '7d']],
  ['--table .* cannot be used with .*--stack', ['findings', '--stack', 'A', '--table', 'b']],
  [
    'The topic is in eu-west-1, but --region is us-east-1',
    ['test-alert', '--topic', 'arn:aws:sns:eu-west-1:111122223333:alerts', '--region', 'us-east-1'],
  ],
])('says "%s"', async (message, args) => {
  expect(await ltaudit(args)).toEqual(refused(message));
});

test.each([
  'prune web --older-than 6m',
  'prune web --older-than 6M',
  'history web --since 6m',
  'findings --since 6m',
  'mute --until 6m',
])('%s is refused, since it could be minutes or months', async (line) => {
  expect(await ltaudit(line.split(' '))).toEqual(refused('minutes or months. Write 6min for minutes, or 180d'));
});

test('an age takes any unit that has one meaning, and a time needs its zone', () => {
  const clock = jest.spyOn(Date, 'now').mockReturnValue(100 * DAY);
  const ages = ['90min', '90 minutes', '1.5h', '7D', '2 weeks'].map((age) => 100 * DAY - instantOrAge(age));
  clock.mockRestore();
  expect(ages).toEqual([90 * MINUTE, 90 * MINUTE, 1.5 * HOUR, 7 * DAY, 14 * DAY]);
  expect(instantOrAge('2026-12-01')).toBe(Date.UTC(2026, 11, 1));
  for (const unclear of ['2026-12-01 12:00', '30', '6ms', '6mo', '01/02/2026', '2 constructor'])
    expect(() => instantOrAge(unclear)).toThrow('Give a duration');
});

test('a list takes commas and repeats, but is never empty', () => {
  expect(several(regionCode)('eu-west-1, us-east-1', ['us-east-1'])).toEqual(['us-east-1', 'eu-west-1']);
  expect(() => several(regionCode)('Ohio')).toThrow('region code');
  expect(() => several(String)(',')).toThrow('empty');
});
