import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { connect } from '../../../adapters/aws/client';
import { Memory } from '../../../adapters/aws/memory/memory';
import { Scan } from '../../../adapters/aws/scan';
import { parseSettings } from '../../../adapters/config/file';
import { audit } from '../../../adapters/sources/audit';
import { tableStore } from '../../../adapters/store/memory';
import { Table } from '../../../adapters/store/table';
import { DAY, MINUTE } from '../../../core/util/time';
import { gzip } from '../../core/launch/user-data/samples';
import { TABLE } from '../../support/deployment';
import { auditOf, callsTo, mapStore, serve, serveWithTable, TARGET } from '../../support/live';
import { account, base64, every, launchData, NOW, REGION, template } from '../../support/records';

const VERSIONS = 'DescribeLaunchTemplateVersions';
const writes = (count: number, end = NOW - 30 * DAY) => every(MINUTE, count, end).map((at) => ({ at }));
const numbers = ({ inventory }) => inventory.templates[0].versions.map(({ number }) => number);

async function startScan(aws, store, { signal, saveEvery } = {}) {
  const memory = await Memory.open(TARGET, store, saveEvery);
  const settings = parseSettings({ maxRate: 1e6 });
  return new Scan({
    target: TARGET,
    settings,
    memory,
    clock: () => NOW,
    connection: { endpoint: aws.endpoint },
    signal,
  });
}

test('a scan that is killed in the middle of a template has saved the pages before', async () => {
  const aws = await serve(account(template('web', writes(50))), { pageSize: 10 });
  const store = mapStore();
  let atDeath;
  aws.intercept = () => {
    if (callsTo(aws, VERSIONS).length === 4) atDeath ??= new Map(store.entries);
  };
  const scan = await startScan(aws, store, { saveEvery: 0 });
  await audit(scan).finally(() => scan.close());

  aws.calls.length = 0;
  expect(numbers(await auditOf(aws, { store: mapStore(atDeath), now: NOW + MINUTE }))).toHaveLength(50);
  expect(callsTo(aws, VERSIONS).length).toBeLessThanOrEqual(3);
});

test('the deadline is minded inside a page of heavy user data, and the next scan goes on from there', async () => {
  const heavy = (index) => base64(gzip(`#!/bin/sh\n# ${index}\n${'export TOKEN=$(cat /run/token)\n'.repeat(8000)}`));
  const history = writes(40).map((write, index) => ({ ...write, data: launchData({ UserData: heavy(index) }) }));
  const aws = await serve(account(template('web', history)));
  const [store, deadline] = [mapStore(), new AbortController()];
  const scan = await startScan(aws, store, { signal: deadline.signal });
  const digest = scan.digester.digest.bind(scan.digester);
  jest.spyOn(scan.digester, 'digest').mockImplementationOnce((record) => {
    setTimeout(() => deadline.abort(), 0);
    return digest(record);
  });
  const stopped = await audit(scan).finally(() => scan.close());
  await scan.memory.save();
  expect(stopped.evaluation.gaps).toContainEqual(
    expect.objectContaining({ source: 'versions', reason: 'out-of-time' }),
  );
  const done = numbers(stopped).length;
  expect(done).toBeGreaterThan(0);
  expect(done).toBeLessThan(40);

  const next = await startScan(aws, store);
  const digested = jest.spyOn(next.digester, 'digest');
  expect(numbers(await audit(next).finally(() => next.close()))).toHaveLength(40);
  expect(digested).toHaveBeenCalledTimes(40 - done);
});

describe('an answer with no versions at all', () => {
  const emptied = (whole) => ({ ...whole, LaunchTemplateVersions: [] });
  const FAILED = [expect.objectContaining({ source: 'versions', reason: 'failed' })];

  test.each([
    ['on a first scan', 0, 5, MINUTE],
    ['when there are new versions', 3, 5, MINUTE],
    ['when looking for deletions', 5, 5, 2 * DAY],
  ])('is a failed read %s, and is not remembered', async (_, before, after, later) => {
    const world = (count) => account(template('web', writes(5, NOW - DAY).slice(0, count)));
    const aws = await serve(world(before || 1));
    const store = mapStore();
    if (before) await auditOf(aws, { store });

    aws.account = emptied(world(after));
    const failed = await auditOf(aws, { store, now: NOW + later });
    expect(failed.gaps).toEqual(FAILED);
    expect(numbers(failed)).toHaveLength(before);

    aws.account = world(after);
    const mended = await auditOf(aws, { store, now: NOW + later + MINUTE });
    expect([numbers(mended), mended.gaps]).toEqual([[1, 2, 3, 4, 5], []]);
  });
});

describe.each(['no-body', 'no-result', 'proxy-page', 'circling'])('a page of versions with the fault %s', (fault) => {
  test.each([0, 4])('is a gap, and the next scan reads all, with %i versions known before', async (before) => {
    const world = (count) => account(template('web', writes(12, NOW - DAY).slice(0, count)));
    const aws = await serve(world(before || 1), { pageSize: 3 });
    const store = mapStore();
    if (before) await auditOf(aws, { store });

    aws.account = world(12);
    aws.intercept = ({ action, params }) => (action === VERSIONS && params.NextToken ? fault : undefined);
    const failed = await auditOf(aws, { store, now: NOW + MINUTE });
    expect(failed.gaps).toMatchObject([{ source: 'versions', reason: 'failed' }]);
    expect(failed.inventory.templates[0].read.extent).toBe('part');

    aws.intercept = undefined;
    const mended = await auditOf(aws, { store, now: NOW + 2 * MINUTE });
    expect([numbers(mended).length, mended.gaps]).toEqual([12, []]);
  });
});

describe('memory', () => {
  const KIND = { name: 'things', scheme: '1' };
  const reopened = async (store, key) => (await Memory.open(TARGET, store)).get(KIND, key);

  test('saves again what a background save failed to', async () => {
    const store = mapStore();
    const save = jest.fn(store.save).mockRejectedValueOnce(new Error('Throttled'));
    const memory = await Memory.open(TARGET, { ...store, save }, 0);
    memory.set(KIND, 'a', 1);
    await memory.save();
    expect([save.mock.calls.length, await reopened(store, 'a')]).toEqual([2, 1]);
  });

  test('writes an entry once, and again when it changes, even back to what was stored', async () => {
    const store = mapStore();
    const save = jest.fn(store.save);
    const memory = await Memory.open(TARGET, { ...store, save });
    for (const value of [1, 1, 2, 1]) {
      memory.set(KIND, 'a', value);
      await memory.save();
    }
    expect(save.mock.calls.map(([written]) => written.size)).toEqual([1, 0, 1, 1]);
    expect(await reopened(store, 'a')).toBe(1);
  });

  test('leaves no part in the table of an entry that shrinks between two saves of one run', async () => {
    const aws = await serveWithTable(account());
    const table = new Table(connect(DynamoDBClient, { endpoint: aws.endpoint, region: REGION }), TABLE);
    const store = tableStore(table, TARGET);
    await store.load();
    await store.save(new Map([['things.a', Buffer.alloc(300_000)]]), []);
    await store.save(new Map([['things.a', Buffer.from('small')]]), []);
    expect(String((await store.load()).get('things.a'))).toBe('small');
  });
});
