/** The bundled functions as the stack deploys them, each invocation a process of its own, against a loopback AWS. */
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MINUTE } from '../../core/util/time';
import { DIST, startNode } from './cli';
import { ACCOUNT, REGION } from './records';

export const TABLE = 'ltaudit-findings';
export const TOPIC = `arn:aws:sns:${REGION}:${ACCOUNT}:ltaudit-alerts`;
export const SLACK_SECRET = 'ltaudit/slack';

/** The value of a deployment's SSM parameter. */
export const described = (fields = {}) =>
  JSON.stringify({ format: 1, table: TABLE, topic: TOPIC, stack: 'StackSet-1', regions: [REGION], ...fields });

/** Lambda sizes V8's heap to the function's 512 MB. */
const HEAP_OF_THE_FUNCTION = ['--max-old-space-size=460', '--max-semi-space-size=25'];

/** Starts a bundle's handler. `done` also gives the JSON lines that it logged, and the CPU and memory that it used. */
export function invoke(bundle: string, endpoint: string, { event = {}, time = 14 * MINUTE, now, env } = {}) {
  const functionArn = `arn:aws:lambda:${REGION}:${ACCOUNT}:function:ltaudit`;
  const invocation = JSON.stringify({ event, functionArn, time, now });
  const { child, done } = startNode([...HEAP_OF_THE_FUNCTION, join(__dirname, 'runtime.js'), bundle, invocation], {
    endpoint,
    env: {
      LTAUDIT_TABLE: TABLE,
      LTAUDIT_TOPIC_ARN: TOPIC,
      LTAUDIT_SLACK_SECRET: SLACK_SECRET,
      POWERTOOLS_SERVICE_NAME: 'Ltaudit',
      ...env,
    },
  });
  const parsed = done.then((result) => {
    const lines = `${result.stderr}${result.stdout}`.split('\n').filter((line) => line.startsWith('{'));
    const logs = lines.map((line) => JSON.parse(line));
    return { ...result, logs, error: logs.find(({ invocation }) => invocation)?.error };
  });
  return { child, done: parsed };
}

export function deploy(aws, config = {}) {
  const asset = mkdtempSync(join(tmpdir(), 'ltaudit-asset-'));
  copyFileSync(join(DIST, 'audit/index.js'), join(asset, 'index.js'));
  writeFileSync(join(asset, 'ltaudit.config.json'), JSON.stringify(config));
  aws.parameters = () => ({ '/ltaudit/deployment': described({ stack: 'Ltaudit' }) });
  const start = (options = {}) => invoke(join(asset, 'index.js'), aws.endpoint, options);
  return {
    start,
    scan: (options = {}) => start(options).done,
    /** Hands a message of the topic to the Slack function, as SNS would. */
    forward(message: string, options = {}) {
      const event = { Records: [{ Sns: { MessageId: 'message-1', Message: message } }] };
      return invoke(join(DIST, 'slack/index.js'), aws.endpoint, { event, time: 2 * MINUTE, ...options }).done;
    },
    remove: () => rmSync(asset, { recursive: true }),
  };
}
