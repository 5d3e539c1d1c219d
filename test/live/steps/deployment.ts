/** ltaudit's own stack, deployed from what `ltaudit template` writes, and then used. */
import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { fromTemporaryCredentials } from '@aws-sdk/credential-providers';
import { gapReason, unlessGone } from '../../../adapters/aws/client';
import { DEPLOYMENT_PARAMETER, MUTE_PARTITION } from '../../../adapters/store/names';
import { EXIT } from '../../../cli/exit';
import type { Session } from '../session';
import { createStack, muterStack, StackFailure } from '../stacks';

const DENIED = /denied|not authorized/i;

/** Copies the function's code to the bucket, and gives the template. */
async function upload(session: Session, Bucket: string) {
  const folder = mkdtempSync(join(tmpdir(), 'ltaudit-live-'));
  try {
    const config = join(folder, 'config.json');
    writeFileSync(config, JSON.stringify({ keepTable: false }));
    const { code, stderr } = await session.ltaudit('template', '--output', folder, '--config', config);
    if (code !== EXIT.done) throw new Error(stderr);
    for (const Key of readdirSync(folder).filter((file) => /^audit-.*\.zip$/.test(file))) {
      const Body = readFileSync(join(folder, Key));
      await session.aws.s3.putObject({ Bucket, Key, Body, ExpectedBucketOwner: session.account });
    }
    return JSON.parse(readFileSync(join(folder, 'template.json'), 'utf8'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Throws if the person's own credentials may not assume the role, which is no fault of the role's policy. */
function assume(session: Session, RoleArn: string) {
  return fromTemporaryCredentials({ params: { RoleArn }, clientConfig: session.connection })();
}

/** Tries a write that the mute policy must refuse. */
async function isRefused(dynamodb: DynamoDB, TableName: string, attributes: Record<string, string>) {
  const Item = Object.fromEntries(Object.entries(attributes).map(([name, S]) => [name, { S }]));
  return dynamodb.putItem({ TableName, Item }).then(
    () => false,
    (error) => gapReason(error) === 'denied' || Promise.reject(error),
  );
}

export async function deployment(session: Session, { check, base }) {
  const { name, account, aws, ltaudit } = session;
  if (await aws.ssm.getParameter({ Name: DEPLOYMENT_PARAMETER }).catch(unlessGone))
    throw new Error('ltaudit is already deployed in this region, and a region can hold only one such stack.');
  const template = await upload(session, base.Bucket);
  const inStack = ['--stack', `${name}-audit`];
  let outputs: Record<string, string> = {};

  const isDeployed = await check('stack', async () => {
    const parameters = { CodeBucketPrefix: name, ReaderAccount: account, ReaderRoleName: `${name}-reader` };
    outputs = await createStack(session, 'audit', template, parameters).catch((error) => {
      assert(!(error instanceof StackFailure) || DENIED.test(error.message), error.message);
      throw error;
    });
    return 'CloudFormation created it.';
  });
  if (!isDeployed) throw new Error('The stack was not deployed.');

  await check('test-alert', async () => {
    // The topic has no subscriber, so the command warns and exits with 3 even when SNS takes the alert.
    const { stdout, stderr } = await ltaudit('test-alert', ...inStack);
    if (stdout.includes(outputs.LtauditTopicArn)) return stdout;
    assert(!/Invalid ?parameter|no deployment|was edited/i.test(stderr), stderr);
    throw new Error(stderr);
  });

  await check('alarm', async () => {
    const { MetricAlarms } = await aws.cloudwatch.describeAlarms({ AlarmNamePrefix: `${name}-audit-LtauditScanErr` });
    const AlarmName = MetricAlarms?.[0]?.AlarmName;
    if (!AlarmName) throw new Error("The stack's alarm for scan errors was not found.");
    await aws.cloudwatch.setAlarmState({ AlarmName, StateValue: 'ALARM', StateReason: "ltaudit's live test" });
    const summary = await session.waitFor("the alarm's action", 5, async () => {
      const history = await aws.cloudwatch.describeAlarmHistory({ AlarmName, HistoryItemType: 'Action' });
      return history.AlarmHistoryItems?.[0]?.HistorySummary;
    });
    assert(summary.startsWith('Successfully'), summary);
    return summary;
  });

  await check('mute-policy', async () => {
    const { RoleArn } = await createStack(session, 'muter', muterStack(session, outputs.LtauditMutePolicyArn));
    const dynamodb = new DynamoDB({ ...session.connection, credentials: await assume(session, RoleArn) });
    const mute = ['mute', '--resource', name, '--reason', 'The live test'];
    const { code, stderr } = await ltaudit(...mute, ...inStack, '--role-arn', RoleArn);
    assert(!DENIED.test(stderr), stderr);
    if (code !== EXIT.done) throw new Error(stderr);
    const table = outputs.LtauditTableName;
    assert(await isRefused(dynamodb, table, { pk: name, sk: name }), 'The role wrote an item that is not a mute.');
    const withStatus = { pk: MUTE_PARTITION, sk: name, status: name };
    assert(await isRefused(dynamodb, table, withStatus), "The role wrote a mute that has a finding's attribute.");
    return 'A mute was stored, and two other writes were refused.';
  });

  const findings = (...args: string[]) => ltaudit('findings', '--format', 'json', ...inStack, ...args);

  await check('scheduled-scan', async () => {
    const { gaps } = await session.waitFor('the first scheduled scan', 20, async () => {
      const { stdout, stderr } = await findings();
      if (!stdout) throw new Error(stderr);
      const report = JSON.parse(stdout);
      return report.coverage?.[0]?.scannedAt && report;
    });
    const messages = gaps.map(({ message }) => message).join('\n');
    assert(!gaps.some(({ reason }) => reason === 'denied'), messages);
    if (messages) throw new Error(messages);
    return 'The function stored a scan without gaps.';
  });

  await check('reader-role', async () => {
    await assume(session, outputs.LtauditReaderRoleArn);
    const { stdout, stderr } = await findings('--role-arn', outputs.LtauditReaderRoleArn);
    const state = stdout && JSON.parse(stdout).coverage?.[0]?.state;
    assert(state !== 'denied' && !DENIED.test(stderr), stderr || stdout);
    if (!/^(scanned|partial|stale)$/.test(state)) throw new Error(stderr || stdout);
    return `\`ltaudit findings\` read ${outputs.LtauditTableName} as that role.`;
  });
}
