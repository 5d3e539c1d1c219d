import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { DAY, MINUTE } from '../../core/util/time';
import { DIST } from '../support/cli';
import { demoAccount } from '../support/demo-account';
import { deploy } from '../support/deployment';
import { digests, serveWithTable } from '../support/live';
import { account, base64, event, every, launchData, NOW, template } from '../support/records';

const PERIOD = 15 * MINUTE;
const cleanUps = [];
afterEach(() => {
  for (const cleanUp of cleanUps.splice(0)) cleanUp();
});

function deployed(aws, config = {}) {
  const deployment = deploy(aws, { maxRate: 1e6, ...config });
  cleanUps.push(deployment.remove);
  return deployment;
}

test('the bundled handler finds the incidents, tells them once, and logs a finished scan', async () => {
  const aws = await serveWithTable(demoAccount(NOW));
  const sandboxes = Array.from({ length: 499 }, (_, index) => ({
    resource: `sandbox-${index}-*`,
    reason: `ticket ${index}`,
  }));
  const deployment = deployed(aws, { mute: [...sandboxes, { rule: 'imdsv1-allowed', reason: 'accepted' }] });
  const { logs } = await deployment.scan({ now: NOW });
  await deployment.scan({ now: NOW + PERIOD });
  expect(digests(aws)).toEqual([
    [
      'opened critical cannot-launch checkout',
      'opened critical cannot-launch search',
      'opened high needless-roll prod/apps',
      'opened high failing-loop vault',
      'opened high version-quota metrics-workers',
      'opened high version-loop metrics-workers',
      'opened high nodegroup-update-loop staging/general',
      'opened medium throttle-risk staging/general',
      'opened medium nodegroup-update-loop staging/batch',
    ],
  ]);
  expect(logs).toContainEqual(
    expect.objectContaining({ message: 'Scan finished', region: 'us-east-2', open: 12, complete: true }),
  );
  const metrics = logs.flatMap((line) => line._aws?.CloudWatchMetrics ?? []);
  expect(metrics).toEqual([
    { Namespace: 'ltaudit', Dimensions: [['service']], Metrics: [{ Name: 'ScansFinished', Unit: 'Count' }] },
  ]);
});

test('user data and its secrets reach no table, alert, log or Security Hub', async () => {
  const password = ['Hj4', 'pW9s', 'Lq2d'].join('');
  const UserData = base64(`#!/bin/sh\nexport DB_PASSWORD=${password}\n/opt/private-step\n`);
  const request = {
    CreateLaunchTemplateVersionRequest: { LaunchTemplateName: 'orders', LaunchTemplateData: { UserData } },
  };
  const error = ['Client.InvalidUserData.Malformed', `Value '${UserData}' at 'userData' is not valid`];
  const aws = await serveWithTable(
    account(
      template('orders', [{ at: NOW - DAY, data: launchData({ UserData }) }]),
      every(10 * MINUTE, 5).map((at) => event('CreateLaunchTemplateVersion', at, { request, error })),
    ),
  );
  const { stdout, stderr } = await deployed(aws, { securityHub: true }).scan({ now: NOW });
  expect(digests(aws)).toEqual([['opened high failing-loop orders', 'opened high user-data-secret orders']]);
  const items = (await aws.items()).map((item) => ({
    ...item,
    bytes: item.bytes && gunzipSync(item.bytes).toString(),
  }));
  const everything = JSON.stringify([items, aws.published, aws.securityHub, stdout, stderr]);
  for (const text of [password, UserData.slice(0, 24), 'private-step']) expect(everything).not.toContain(text);
});

test('a run that fails is logged with its region, and counts as no finished scan', async () => {
  const aws = await serveWithTable(account());
  aws.intercept = ({ service }) => (service === 'dynamodb' ? 'denied' : undefined);
  const { code, logs } = await deployed(aws).scan({ event: { region: 'eu-west-1' } });
  expect(code).toBe(1);
  expect(logs.filter((line) => line.level || line._aws)).toMatchObject([
    { level: 'ERROR', message: 'Scan failed', region: 'eu-west-1' },
  ]);
});

test('the loopback AWS is in no bundle', () => {
  for (const bundle of ['audit/index.js', 'slack/index.js', 'cli.js', 'check.js']) {
    expect(readFileSync(join(DIST, bundle), 'utf8')).not.toMatch(/dynalite|startAws/);
  }
});
