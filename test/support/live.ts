/** Audits and scheduled runs in this process, through real SDK clients, at a time that the test chooses. */
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { SNSClient } from '@aws-sdk/client-sns';
import { connectEventBus } from '../../adapters/alerts/event-bus';
import { connect } from '../../adapters/aws/client';
import { Memory } from '../../adapters/aws/memory/memory';
import { Scan } from '../../adapters/aws/scan';
import { parseSettings } from '../../adapters/config/file';
import { audit } from '../../adapters/sources/audit';
import { Table } from '../../adapters/store/table';
import { DAY, MINUTE } from '../../core/util/time';
import { runOnce } from '../../lambda/run';
import { startAws } from './aws';
import { TABLE, TOPIC } from './deployment';
import { ACCOUNT, launchData, NOW, REGION, template } from './records';

export const TARGET = { account: ACCOUNT, region: REGION };

const running = [];
afterEach(() => Promise.all(running.splice(0).map((aws) => aws.close())));

/** A loopback AWS that is closed when the test ends. */
export async function serve(account, options = {}) {
  const aws = await startAws(account, options);
  running.push(aws);
  return aws;
}

export const serveWithTable = (account, options = {}) => serve(account, { table: TABLE, ...options });

/** The table of `serveWithTable`, for a test to write to. */
export const tableIn = (aws, name = TABLE) =>
  new Table(connect(DynamoDBClient, { endpoint: aws.endpoint, region: REGION }), name);

/** Scans once for each account, a period apart, and gives what each scan sent. */
export async function play(aws, accounts, { start = NOW, period = 15 * MINUTE, config } = {}) {
  const sent = [];
  for (const [index, next] of accounts.entries()) {
    aws.account = next;
    aws.published.length = 0;
    await runAt(aws, start + index * period, { config });
    sent.push(digests(aws).flat().join(', '));
  }
  return sent;
}

/** A template whose one finding is a medium `imdsv1-allowed`. */
export const risky = (name: string, options = {}) =>
  template(name, [{ at: NOW - DAY, data: launchData({ MetadataOptions: { HttpTokens: 'optional' } }) }], options);

/** A memory store that is only a map. */
export function mapStore(entries = new Map()) {
  const save = async (written, deleted) => {
    for (const [slot, bytes] of written) entries.set(slot, bytes);
    for (const slot of deleted) entries.delete(slot);
  };
  return { entries, load: async () => new Map(entries), save };
}

const unpaced = (config) => parseSettings({ maxRate: 1e6, ...config });

export async function auditOf(aws, { now = NOW, store, config, signal, timeout } = {}) {
  const memory = await Memory.open(TARGET, store);
  const connection = { endpoint: aws.endpoint, timeout };
  const scan = new Scan({ target: TARGET, settings: unpaced(config), memory, clock: () => now, connection, signal });
  try {
    const { inventory, evaluation } = await audit(scan);
    await memory.save();
    return { ...evaluation, inventory, findings: evaluation.sightings.map(({ finding }) => finding) };
  } finally {
    scan.close();
  }
}

export async function runAt(aws, now: number, { config, time = 14 * MINUTE, region = REGION, timeout } = {}) {
  const connection = { endpoint: aws.endpoint, region: REGION, timeout };
  const settings = unpaced(config);
  const [dynamodb, sns] = [connect(DynamoDBClient, connection), connect(SNSClient, connection)];
  const securityHub = settings.securityHub ? connection : undefined;
  const eventBus = settings.eventBus && connectEventBus(settings.eventBus, connection);
  const deployed = {
    table: new Table(dynamodb, TABLE),
    topic: { sns, arn: TOPIC, stack: 'Ltaudit' },
    securityHub,
    eventBus,
  };
  try {
    return await runOnce({ target: { ...TARGET, region }, settings, ...deployed, connection, clock: () => now, time });
  } finally {
    for (const client of [dynamodb, sns, eventBus?.client]) client?.destroy();
  }
}

export const callsTo = (aws, name: string) =>
  aws.calls.filter(({ service, action }) => service === name || action === name);

/** "opened high version-loop workers", for each finding of each digest. */
export const digests = (aws) =>
  aws.published.map(({ messages }) => {
    const { news, gaps } = JSON.parse(messages.default);
    return [
      ...news.map(({ change, severity, rule, resource }) => `${change} ${severity} ${rule} ${resource.name}`),
      ...gaps.map(({ reason, action }) => `gap ${reason} ${action}`),
    ];
  });
