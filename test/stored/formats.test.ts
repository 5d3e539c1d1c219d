import { readdirSync } from 'node:fs';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { connect } from '../../adapters/aws/client';
import { findingsWith, lastScans } from '../../adapters/store/findings';
import { Table } from '../../adapters/store/table';
import { MINUTE } from '../../core/util/time';
import { TABLE } from '../support/deployment';
import { brief, findingsOf } from '../support/judge';
import { callsTo, runAt, serveWithTable, tableIn } from '../support/live';
import { NOW, REGION } from '../support/records';
import { WORLD } from './world';

const EXPECTED = [
  'high needless-roll web',
  'high nodegroup-update-loop prod/web',
  'low noop-versions web',
  'medium imdsv1-allowed web',
];

describe.each(readdirSync(__dirname).filter((name) => name.endsWith('.json')))('what was stored as %s', (file) => {
  const { config, items, snapshot } = require(`./${file}`);

  test('opens as a table: the findings keep their dates, nothing is told again, and updates are not read again', async () => {
    const aws = await serveWithTable(WORLD);
    const table = new Table(connect(DynamoDBClient, { endpoint: aws.endpoint, region: REGION }), TABLE);
    await table.write(items.map((item) => ({ ...item, bytes: item.bytes && Buffer.from(item.bytes, 'base64') })));
    const listed = async () => {
      const { records: stored } = await findingsWith(table, 'open', 'info', NOW);
      return [
        brief(stored.map(({ finding }) => finding)).sort(),
        [...new Set(stored.map(({ firstSeen }) => firstSeen))],
      ];
    };
    expect(await listed()).toEqual([EXPECTED, ['2026-12-01T12:00:00Z']]);
    await runAt(aws, NOW + 15 * MINUTE, { config });
    expect(await listed()).toEqual([EXPECTED, ['2026-12-01T12:00:00Z']]);
    expect([aws.published, callsTo(aws, 'DescribeUpdate'), callsTo(aws, 'DescribeInstanceRefreshes')]).toEqual([
      [],
      [],
      [],
    ]);
  });

  test('opens as a last scan, with the slowest schedule and a remark on what it did not read', async () => {
    const aws = await serveWithTable(WORLD);
    await tableIn(aws).write(items.filter(({ sk }) => sk === 'scan'));
    expect(await lastScans(tableIn(aws), NOW)).toMatchObject([
      { periodMinutes: 1440, tookSeconds: 0, unread: [expect.stringContaining('does not read')] },
    ]);
  });

  test('opens as a snapshot, with its config', async () => {
    const findings = await findingsOf(snapshot, config);
    // Two groups use the equal versions side by side, so today's rules see no no-op.
    expect(brief(findings).sort()).toEqual(EXPECTED.filter((line) => !line.includes('noop-versions')));
    expect(findings.filter(({ muted }) => muted).map(({ rule }) => rule)).toEqual(['imdsv1-allowed']);
  });
});
