import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { BatchImportFindingsCommand, SecurityHubClient } from '@aws-sdk/client-securityhub';
import fc from 'fast-check';
import { type Resource, RULE_IDS } from '../../../core/model/finding';
import type { ListedFinding } from '../../../core/model/report';
import { UserError } from '../../../core/util/errors';
import { toAsff, toAsffFinding } from '../../../output/formats/asff';
import { finding, view } from '../../support/findings';
import { hostileFinding, hostileText } from './hostile';

const NOW = '2026-12-01T12:00:00Z';
const FIRST = '2026-11-20T00:00:00Z';

const asff = (overrides: Partial<ListedFinding> = {}) => toAsffFinding(finding(overrides), Date.parse(NOW));
const group = (name: string): Resource => ({ type: 'auto-scaling-group', id: name, name });

test('has the keys that Security Hub requires', () => {
  expect(asff({ firstSeen: FIRST })).toMatchObject({
    SchemaVersion: '2018-10-08',
    Id: finding().id,
    ProductArn: 'arn:aws:securityhub:us-east-2:111122223333:product/111122223333/default',
    GeneratorId: 'ltaudit/version-loop',
    AwsAccountId: '111122223333',
    CreatedAt: FIRST,
    UpdatedAt: NOW,
    Title: `workers: ${finding().title}`,
    Description: expect.stringContaining(finding().title),
    FindingProviderFields: { Severity: { Label: 'HIGH' }, Types: ['Effects/Resource Consumption'] },
    Resources: [
      { Type: 'AwsEc2LaunchTemplate', Id: 'arn:aws:ec2:us-east-2:111122223333:launch-template/lt-0c6b0d243a829bd82' },
    ],
  });
});

test('calls info INFORMATIONAL', () => {
  expect(asff({ severity: 'info' }).Severity).toEqual({ Label: 'INFORMATIONAL', Original: 'info' });
});

test("puts every rule in one of Security Hub's namespaces", () => {
  for (const rule of RULE_IDS) {
    expect(asff({ rule }).Types?.[0]).toMatch(
      /^(Software and Configuration Checks|Effects|Sensitive Data Identifications)(\/[^/]+)?$/,
    );
  }
});

test.each<[Partial<ListedFinding>, string]>([
  [{}, 'ACTIVE'],
  [{ status: 'resolved' }, 'ARCHIVED'],
  [{ muted: true }, 'ARCHIVED'],
])('records %j as %s', (overrides, state) => {
  expect(asff(overrides).RecordState).toBe(state);
});

test.each([
  ['cn-north-1', 'aws-cn'],
  ['us-gov-west-1', 'aws-us-gov'],
  ['us-isob-east-1', 'aws-iso-b'],
])('puts %s in %s', (region, partition) => {
  expect(asff({ region })).toMatchObject({
    ProductArn: `arn:${partition}:securityhub:${region}:111122223333:product/111122223333/default`,
    Resources: [{ Partition: partition.replace('aws-iso', 'aws-us-iso'), Region: region }],
  });
});

test("pins a region's finding on the account", () => {
  expect(asff({ resource: { type: 'region', id: 'us-east-2', name: 'us-east-2' } }).Resources).toMatchObject([
    { Type: 'AwsAccount', Id: 'AWS::::Account:111122223333' },
  ]);
});

test.each([{ account: 'unknown' }, { region: 'unknown' }])('says what to add to the input for %j', (overrides) => {
  const exporting = () => toAsff(view([finding(overrides)]));
  expect(exporting).toThrow(UserError);
  expect(exporting).toThrow('Add `Account` and `Region` keys to the input');
});

test('keeps any text within the limits, with no character cut in half', () => {
  const expectWithin = (most: number, ...texts: (string | undefined)[]) => {
    for (const text of texts) expect(text).toMatch(/^[^\p{Cc}\p{Surrogate}]+$/u);
    for (const text of texts) expect(text?.length).toBeLessThanOrEqual(most);
  };
  fc.assert(
    fc.property(hostileFinding, (hostile) => {
      const result = asff(hostile);
      const [resource] = result.Resources ?? [];
      expectWithin(256, result.Title);
      expectWithin(512, result.Id, result.GeneratorId, result.Remediation?.Recommendation?.Text, resource?.Id);
      expectWithin(1024, result.Description);
      expectWithin(1023, ...Object.values(resource?.Details?.Other ?? {}));
      expectWithin(2048, ...Object.values(result.ProductFields ?? {}));
      expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThan(240_000);
    }),
  );
});

test('keeps ids apart when names differ only in what has to be cut or replaced', () => {
  fc.assert(
    fc.property(hostileText, (stem) => {
      const ids = ['a', 'b', ' ', '\n', '\r', '\ud83d', '\ufffd'].map(
        (end) => asff({ resource: group(stem + end) }).Id,
      );
      expect(new Set(ids).size).toBe(ids.length);
    }),
  );
});

test('every key of the export survives the real Security Hub client', async () => {
  const stored = { since: FIRST, firstSeen: FIRST, lastSeen: NOW, outlook: 'Full in 6 days.', muteReason: 'known' };
  const findings = [finding({ ...stored, muted: true }), ...fc.sample(hostileFinding, 20)];
  const exported = JSON.parse(toAsff(view(findings)));
  let received: unknown;
  const server = createServer(async (request, response) => {
    received = await json(request);
    response.end('{"FailedCount":0,"SuccessCount":21}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const client = new SecurityHubClient({ region: 'us-east-2', endpoint });
  try {
    await client.send(new BatchImportFindingsCommand(exported));
  } finally {
    client.destroy();
    server.close();
  }
  expect(exported.Findings).toHaveLength(21);
  expect(received).toEqual(exported);
});
