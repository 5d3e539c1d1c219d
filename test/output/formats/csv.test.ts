import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import type { ListedFinding } from '../../../core/model/report';
import { toCsv, toScreenCsv } from '../../../output/formats/csv';
import { finding, view } from '../../support/findings';
import { hostileFinding } from './hostile';

const rowsOf = (...findings: ListedFinding[]) =>
  parse<Record<string, string>>(toCsv(view(findings)), {
    bom: true,
    columns: true,
    record_delimiter: ['\r\n', '\n', '\r'],
  });

const named = (name: string) => finding({ resource: { type: 'auto-scaling-group', id: name, name } });

test('prints the header even without findings', () => {
  expect(toCsv(view())).toBe(
    '\ufeffseverity,status,rule,account,region,resourceType,resourceName,resourceId,resourceArn,title,since,tool,' +
      'principal,causeInferred,outlook,fix,muted,muteReason,firstSeen,lastSeen,resolvedAt,link,evidence,id,' +
      'owner,accountName,ageDays,steps,resolution\r\n',
  );
});

test('gives a row for each finding, with its evidence as JSON', () => {
  const resolved = finding({ status: 'resolved', resolvedAt: '2026-11-30T00:00:00Z', resolution: 'it is off' });
  expect(rowsOf(finding({ muted: true, muteReason: 'known' }), resolved)).toMatchObject([
    {
      severity: 'high',
      status: 'open',
      resourceName: 'workers',
      tool: 'crossplane',
      muted: 'true',
      muteReason: 'known',
      resolvedAt: '',
      link: expect.stringContaining('lt-0c6b0d243a829bd82'),
      evidence: '{"noopCount":840}',
    },
    { status: 'resolved', muted: 'false', resolvedAt: '2026-11-30T00:00:00Z', resolution: 'it is off' },
  ]);
});

test.each(['=1+1', '+1', '-1', '@SUM(A1)', '\t=1', '\r=1'])('keeps the name %j as text in a spreadsheet', (name) => {
  expect(rowsOf(named(name))[0]?.resourceName).toBe(`'${name}`);
});

test('quotes a semicolon, at which some spreadsheets start a new cell', () => {
  expect(toCsv(view([named('a;=1')]))).toContain(',"a;=1",');
});

test('marks the file as UTF-8 for Excel', () => {
  const bytes = Buffer.from(toCsv(view([named('größe-節点')])));
  expect([...bytes.subarray(0, 3)]).toEqual([0xef, 0xbb, 0xbf]);
  expect(bytes.toString()).toContain('größe-節点');
});

test('any text reads back in its own cell, and starts no formula', () => {
  fc.assert(
    fc.property(hostileFinding, (hostile) => {
      const [row = {}, ...more] = rowsOf(hostile);
      expect(more).toEqual([]);
      const name = Buffer.from(hostile.resource.name).toString();
      expect(row.resourceName?.replace(/^'/, '')).toBe(
        name.replaceAll('\0', '\\u0000').replaceAll('\u202e', '\\u202e'),
      );
      for (const cell of Object.values(row)) expect(cell).not.toMatch(/^[=+\-@\t\r]/);
    }),
    { numRuns: 50 },
  );
});

test("gives the owner, the account's name, the age and the steps", () => {
  const steps = [
    { step: 'stop', text: 'Pause it.' },
    { step: 'verify', text: 'Look:', commands: ['ltaudit verify workers'] },
  ];
  const stored = finding({ owner: 'payments', firstSeen: '2026-11-29T00:00:00Z', steps });
  const coverage = [{ account: stored.account, region: stored.region, state: 'scanned', accountName: 'prod' }];
  expect(parse(toCsv(view([stored], { coverage })), { bom: true, columns: true })).toMatchObject([
    {
      owner: 'payments',
      accountName: 'prod',
      ageDays: '2.5',
      steps: 'Stop it: Pause it.\nVerify: Look:\nltaudit verify workers',
    },
  ]);
});

describe('a name that would steer a terminal', () => {
  const steering = named('a\x1b[2J\x9b31m\u202e\r\nhigh,open,forged\r');
  const hostile = view([{ ...steering, evidence: { name: steering.resource.name } }]);

  test('is spelled out in a file, where the evidence still reads back exactly', () => {
    expect(toCsv(hostile).replace(/[\r\n]/g, '')).toMatch(/^\ufeff[ -~]+$/);
    const [row] = rowsOf(...hostile.findings);
    expect(row.resourceName).toContain('a\\u001b[2J\\u009b31m\\u202e');
    expect(JSON.parse(row.evidence).name).toBe(steering.resource.name);
  });

  test('stays within its row on a terminal', () => {
    expect(toScreenCsv(hostile)).toMatch(/^severity,[ -~]+\nhigh,[ -~]+\n$/);
  });
});
