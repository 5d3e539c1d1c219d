import { explain } from '../../adapters/aws/explain';
import { checkWritable } from '../../cli/terminal';
import { fileWith, folderWith } from '../adapters/saved/folder';
import { ltaudit } from '../support/cli';
import { account } from '../support/records';
import { FAST, parsed, profiles, refused, serving } from './run';

const started = serving(account()).then((aws) => {
  aws.intercept = ({ accessKey }) => (accessKey === 'expired' ? accessKey : undefined);
  return aws;
});
const AWS_CONFIG_FILE = fileWith(profiles({ audit: '444455556666' }), 'config');
const run = async (args, env = {}) => (await started).run(args, { AWS_CONFIG_FILE, ...env });

test.concurrent.each([
  ['No AWS credentials were found', ['scan'], { AWS_ACCESS_KEY_ID: undefined, AWS_SECRET_ACCESS_KEY: undefined }],
  ['credentials have expired', ['scan'], { AWS_ACCESS_KEY_ID: 'expired' }],
  ['No AWS region is set', ['scan'], { AWS_REGION: undefined }],
  ['The profile adit does not exist', ['scan', '--profile', 'adit'], {}],
  ['pass --from saved.json', ['scan', 'saved.json'], {}],
  ['Allowed choices are info, low', ['scan', '--fail-on', 'severe'], {}],
  ['Did you mean "version-loop"', ['rules', 'version-lop'], {}],
])('says "%s" and exits with 2', async (message, args, env) => {
  expect(await run(args, env)).toEqual(refused(message));
});

test.concurrent.each([
  ['--profile', ['--profile', 'audit'], {}],
  ['AWS_PROFILE', [], { AWS_PROFILE: 'audit' }],
])('%s wins over keys in the environment, and AWS_DEFAULT_REGION counts', async (_, args, env) => {
  const region = { AWS_REGION: undefined, AWS_DEFAULT_REGION: 'eu-west-1' };
  const result = await run(['scan', ...args, ...FAST, '--format', 'json'], { ...region, ...env });
  expect(parsed(result).targets).toEqual([{ account: '444455556666', region: 'eu-west-1' }]);
  expect(result.stderr).toBe('Reading 444455556666 eu-west-1\n');
});

test.concurrent('a name that --from has swallowed is explained', async () => {
  const stderr = expect.stringContaining('Give it before --from');
  expect(await ltaudit(['prune', '--from', 'saved.json', 'web'])).toEqual({ code: 2, stdout: '', stderr });
});

test.concurrent('a broken file gets its cause and a command, and no stack trace', async () => {
  expect(await ltaudit(['scan', '--from', '-'], { input: '{"AutoScalingGroups": [' })).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/^ltaudit: standard input is cut off.*\n.*\n {2}aws autoscaling describe-auto.*\n$/),
  });
});

test.each([
  ['sts:AssumeRole was denied', { name: 'AccessDenied', $fault: 'client' }],
  ['sts:AssumeRole failed: Oops', { name: 'InternalFailure', message: 'Oops', $fault: 'server' }],
  ['could not be reached for sts:AssumeRole (ECONNREFUSED)', { name: 'AggregateError', code: 'ECONNREFUSED' }],
  ['aws sso login --profile audit', { name: 'CredentialsProviderError', message: 'Token is expired.' }],
])('a failed call says "%s"', (message, error) => {
  expect(explain('sts:AssumeRole', error, { profile: 'audit' }).message).toContain(message);
});

test('an output that cannot be written is refused before the scan', () => {
  expect(() => checkWritable(folderWith())).toThrow('it is a folder');
  expect(() => checkWritable(`${folderWith()}/absent/report`)).toThrow('its folder does not exist');
});
