/** `npm run demo`: the real bundled functions against a made-up account on loopback. With `--keep`, that stays up. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { MINUTE } from '../../core/util/time';
import { wrapped } from '../../output/text';
import { startAws } from '../support/aws';
import { builtLtaudit } from '../support/cli';
import { demoAccount } from '../support/demo-account';
import { deploy, SLACK_SECRET, TABLE, TOPIC } from '../support/deployment';
import { offline } from '../support/offline';
import { NEEDLESS_PLAN, NEEDLESS_SOURCE } from '../support/plans';
import { REGION } from '../support/records';
import { startWebhook } from '../support/webhook';

const OUTPUT = resolve('demo-output');
/** Loopback has no rate limit to respect. */
const CONFIG = { maxRate: 1000 };

const heading = (text: string) => console.log(`\n${`== ${text} `.padEnd(80, '=')}\n`);
const print = (text: string) =>
  console.log(
    text
      .split('\n')
      .map((line) => (/^(https:|aws |ltaudit )/.test(line) ? line : wrapped(line)))
      .join('\n'),
  );

function succeeded(result) {
  if (result.code !== 0)
    throw new Error(`A step of the demo ended with ${result.code}:\n${result.stderr}${result.stdout}`);
  return result;
}

async function scan(deployment, aws) {
  const before = aws.published.length;
  const { logs } = succeeded(await deployment.scan());
  const { calls, open } = logs.find(({ message }) => message === 'Scan finished');
  console.log(
    `Calls to the audited services: ${calls}. Open findings: ${open}. Digests sent: ${aws.published.length - before}.`,
  );
}

async function show(deployment, aws, webhook) {
  const cli = async (...args: string[]) => succeeded(await builtLtaudit(args, { endpoint: aws.endpoint })).stdout;
  heading('First run of the function');
  await scan(deployment, aws);

  heading('The findings, read back from the table: ltaudit findings');
  console.log((await cli('findings')).trimEnd());

  heading('The mail, as SNS received it');
  const [{ subject, messages }] = aws.published;
  print(`Subject: ${subject}\n\n${messages.email}`);

  heading('The Slack message, as the webhook received it');
  succeeded(await deployment.forward(messages.default));
  const [post] = webhook.posts;
  for (const { type, text, elements } of post.blocks.slice(0, 5)) print(`[${type}] ${(text ?? elements[0]).text}`);
  writeFileSync(join(OUTPUT, 'slack.json'), JSON.stringify(post, undefined, 2));
  print(`... and ${post.blocks.length - 5} more blocks, all in ${join(OUTPUT, 'slack.json')}`);

  heading('Second run of the function');
  await scan(deployment, aws);
  if (aws.published.length !== 1) throw new Error('The second run was not silent.');
  console.log('Nothing is new, so it is silent.');

  heading('The HTML report');
  await cli('findings', '--format', 'html', '--output', join(OUTPUT, 'report.html'));
  console.log(join(OUTPUT, 'report.html'));
}

async function checkPlan() {
  heading('A Terraform plan, before it is applied: ltaudit check plan.json');
  writeFileSync(join(OUTPUT, 'plan.json'), JSON.stringify(NEEDLESS_PLAN, undefined, 2));
  writeFileSync(join(OUTPUT, 'main.tf'), NEEDLESS_SOURCE);
  const { code, stdout, stderr } = await builtLtaudit(['check', 'plan.json'], { cwd: OUTPUT });
  if (code !== 1) throw new Error(`The check ended with ${code}, not 1:\n${stderr}${stdout}`);
  console.log(stdout.trimEnd());
}

async function stayUp(aws) {
  const { AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_EC2_METADATA_DISABLED } = offline();
  const variables = {
    AWS_ENDPOINT_URL: aws.endpoint,
    AWS_REGION: REGION,
    AWS_ACCESS_KEY_ID,
    AWS_SECRET_ACCESS_KEY,
    AWS_EC2_METADATA_DISABLED,
  };
  const lines = ['unset AWS_PROFILE', ...Object.entries(variables).map(([name, value]) => `export ${name}=${value}`)];
  writeFileSync(join(OUTPUT, 'env.sh'), `${lines.join('\n')}\n`);
  heading('The made-up account stays up until Ctrl-C');
  console.log(`In another shell:\n\n  source ${join(OUTPUT, 'env.sh')}\n  npx ltaudit history metrics-workers`);
  await new Promise((stop) => process.once('SIGINT', stop).once('SIGTERM', stop));
}

async function main() {
  Object.assign(process.env, offline());
  mkdirSync(OUTPUT, { recursive: true });
  const aws = await startAws(demoAccount(Math.floor(Date.now() / MINUTE) * MINUTE), { table: TABLE });
  const webhook = await startWebhook();
  aws.secrets[SLACK_SECRET] = webhook.url;
  aws.subscriptions = [{ Protocol: 'email', Endpoint: 'you@example.com', SubscriptionArn: `${TOPIC}:1` }];
  const deployment = deploy(aws, CONFIG);
  try {
    print('A made-up AWS account is running on loopback. Nothing here reaches the network.');
    await show(deployment, aws, webhook);
    await checkPlan();
    if (process.argv.includes('--keep')) await stayUp(aws);
  } finally {
    deployment.remove();
    await Promise.all([aws.close(), webhook.close()]);
  }
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
