import { startAws } from '../support/aws';
import { ltaudit } from '../support/cli';

export const FAST = ['--max-rate', '1000'];

const running = [];
afterAll(() => Promise.all(running.map((aws) => aws.close())));

/** A loopback AWS that lasts for the test file, with `run` to start the CLI against it. */
export async function serving(account, options = {}) {
  const aws = await startAws(account, options);
  running.push(aws);
  return Object.assign(aws, { run: (args: string[], env = {}) => ltaudit(args, { endpoint: aws.endpoint, env }) });
}

/** The exit code, and the document that `--format json` printed. */
export const parsed = ({ code, stdout }) => ({ code, ...JSON.parse(stdout) });

/** What a command that could not run leaves: no result, and one message. */
export const refused = (message: string) => ({
  code: 2,
  stdout: '',
  stderr: expect.stringMatching(new RegExp(`^(Reading .*\\n)?(ltaudit|error): .*${message}.*\\n$`)),
});

/** An AWS config file with a profile for each of these accounts. */
export const profiles = (accounts) =>
  Object.entries(accounts)
    .map(([name, id]) => `[profile ${name}]\naws_access_key_id = ASIA${id}LOOP\naws_secret_access_key = test\n`)
    .join('');
