import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Memory } from '../../adapters/aws/memory/memory';
import { Scan } from '../../adapters/aws/scan';
import { parseSettings } from '../../adapters/config/file';
import { toSnapshot } from '../../adapters/saved/snapshot';
import { audit } from '../../adapters/sources/audit';
import { evaluate } from '../../core/evaluate';
import { DAY } from '../../core/util/time';
import { folderWith, read } from '../adapters/saved/folder';
import { demoAccount } from '../support/demo-account';
import { inventoryOf } from '../support/judge';
import { ACCOUNT, account, base64, launchData, NOW, REGION, template } from '../support/records';
import { FAST, serving } from './run';

const settings = parseSettings({ maxRate: 1000 });
const UserData = base64('#!/bin/sh\nexport DB_PASSWORD=Xk29fLq07zPwe\n');
const leaky = template('leaky', [{ at: NOW - DAY, data: launchData({ UserData }) }]);

test('a snapshot is judged as the live read was, with its sampled history and its gaps', async () => {
  const aws = await serving(account(demoAccount(), leaky));
  aws.intercept = ({ action, params }) =>
    action === 'ListUpdates' && params.nodegroupName === 'ingress' ? 'denied' : undefined;
  const target = { account: ACCOUNT, region: REGION };
  process.env.AWS_ENDPOINT_URL = aws.endpoint;
  const scan = new Scan({ target, settings, memory: await Memory.open(target), clock: () => NOW });
  const { inventory, evaluation } = await audit(scan).finally(() => scan.close());

  expect(inventory.nodegroups.some(({ read }) => read.why === 'sampled')).toBe(true);
  expect(evaluation.gaps).toMatchObject([{ source: 'updates', reason: 'denied' }]);
  // What only decides on alerts is not in a snapshot.
  const reported = ({ mayBeHiddenByDelay, sightings, ...rest }) => [rest, sightings.map(({ parts, ...seen }) => seen)];
  expect(reported(evaluate(await inventoryOf(toSnapshot(inventory)), settings))).toEqual(reported(evaluation));
});

test('ltaudit snapshot keeps the finding about a secret but no user data, and exits with 3 for a gap', async () => {
  const aws = await serving(account(leaky));
  aws.intercept = ({ service }) => (service === 'cloudtrail' ? 'denied' : undefined);
  const file = join(folderWith(), 'snapshot.json');
  const result = await aws.run(['snapshot', '--output', file, ...FAST]);
  expect(result).toEqual({ code: 3, stdout: '', stderr: expect.stringMatching(/^Gap: .*LookupEvents was denied/m) });

  const text = readFileSync(file, 'utf8');
  for (const part of ['"UserData"', UserData.slice(0, 12), 'Xk29']) expect(text).not.toContain(part);
  expect(evaluate(await read([file]), settings)).toMatchObject({
    sightings: [{ finding: { rule: 'user-data-secret' } }],
    gaps: [{ source: 'events' }],
  });
});
