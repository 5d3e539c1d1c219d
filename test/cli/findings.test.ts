import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { FindingStore } from '../../adapters/store/findings';
import { Table } from '../../adapters/store/table';
import { storedReport } from '../../core/queries/stored-report';
import { DAY, MINUTE } from '../../core/util/time';
import { toDocument } from '../../output/formats/json';
import { viewOf } from '../../output/view';
import { fileWith, folderWith } from '../adapters/saved/folder';
import { ltaudit } from '../support/cli';
import { described } from '../support/deployment';
import { startHollowProxy } from '../support/hollow';
import { ACCOUNT, account, REGION } from '../support/records';
import { parsed, profiles, refused, serving } from './run';
import { ago, now, scanOf, tracked } from './stored';

const names = ({ findings }) => findings.map(({ resource }) => resource.name);

const FINDINGS = [
  tracked('web', { severity: 'critical', rule: 'version-quota', owner: 'Payments' }),
  tracked('old', { opened: 30 }),
  tracked('fixed', { opened: 30, resolved: 2 }),
  tracked('eu/api', { severity: 'medium', rule: 'public-ip', region: 'eu-west-1' }),
];

describe('a report of stored findings', () => {
  const table = { account: ACCOUNT, region: REGION, findings: FINDINGS, scans: [scanOf(REGION), scanOf('eu-west-1')] };

  test.each([
    [{}, ['web', 'fixed', 'old', 'eu/api']],
    [{ rule: ['*-quota', 'public-ip'] }, ['web', 'eu/api']],
    [{ inRegion: ['eu-west-1'], account: [ACCOUNT] }, ['eu/api']],
    [{ resource: 'e*i' }, ['eu/api']],
    [{ resource: 'lt-old' }, ['old']],
    [{ owner: ['PAY*', 'search'] }, ['web']],
    [{ owner: ['*'] }, ['web']],
    [{ since: now - 7 * DAY }, ['web', 'fixed', 'eu/api']],
  ])('filtered by %j lists each once, though read twice', (filters, expected) => {
    const report = storedReport([table, table], [], filters, now);
    expect(names(report)).toEqual(expected);
    expect(report.complete).toBe(true);
  });

  test.each([
    ['444455556666 .* pass --org', [table], { account: ['444455556666'] }],
    ['pass --region ap-south-1', [table], { inRegion: ['ap-south-1'] }],
    [ACCOUNT, [{ account: ACCOUNT, region: REGION, findings: [], scans: [] }], {}],
  ])('a place that was never scanned is a gap that says "%s"', (words, tables, filters) => {
    const gaps = [{ message: expect.stringMatching(words) }];
    expect(storedReport(tables, [], filters, now)).toMatchObject({ complete: false, gaps, findings: [] });
  });

  const reportOn = (...scans) => storedReport([{ ...table, findings: [], scans }], [], {}, now);
  const minutesAgo = (minutes: number) => ago((minutes * MINUTE) / DAY);

  test("passes on the last scan's gaps", () => {
    const gaps = [{ source: 'events', reason: 'denied', message: 'No trail.' }];
    expect(reportOn(scanOf(REGION, { gaps }))).toMatchObject({ complete: false, gaps });
  });

  test.each([
    ['scanned', 44, { periodMinutes: 15 }],
    ['stale', 46, { periodMinutes: 15 }],
    ['scanned', 28, { periodMinutes: 5, tookSeconds: 840 }],
  ])('calls a region %s %d minutes after a scan with %j', (state, minutes, fields) => {
    const scannedAt = minutesAgo(minutes);
    expect(reportOn(scanOf(REGION, { scannedAt, ...fields }))).toMatchObject({
      coverage: [{ account: ACCOUNT, region: REGION, state, scannedAt }],
      complete: state === 'scanned',
      gaps: state === 'stale' ? [{ reason: 'stale', region: REGION }] : [],
    });
  });

  test.each([
    ['the deployment audits', { findings: [], regions: [REGION, 'eu-west-1'] }],
    ['still has open findings', {}],
  ])('has a gap for a region with no stored scan that %s', (_, fields) => {
    const { gaps } = storedReport([{ ...table, scans: [scanOf(REGION)], ...fields }], [], {}, now);
    expect(gaps).toMatchObject([{ reason: 'stale', region: 'eu-west-1' }]);
  });

  test('names the rules that the scans had off, and where unless it is everywhere', () => {
    const off = (...rules) => ({ skipped: rules.map((rule) => ({ rule, reason: 'turned off' })) });
    const report = reportOn(scanOf(REGION, off('public-ip')), scanOf('eu-west-1', off('public-ip', 'version-loop')));
    expect(toDocument(viewOf(report)).skipped).toEqual([
      { rule: 'public-ip', reason: 'turned off' },
      { rule: 'version-loop', reason: 'turned off, in eu-west-1' },
    ]);
  });

  const gapIn = (source: string, fields = {}) => ({ gaps: [{ source, reason: 'denied', message: 'No.', ...fields }] });

  test.each([
    [gapIn('templates'), { state: 'denied' }],
    [gapIn('templates', { reason: 'throttled' }), { state: 'failed' }],
    [gapIn('events'), { state: 'partial', missing: ['CloudTrail events'] }],
    [gapIn('versions', { resources: ['lt-web'] }), { state: 'partial', missing: ['some template versions'] }],
    [gapIn('rule', { rule: 'public-ip' }), { state: 'partial', missing: ['the rule public-ip'] }],
    [{ skipped: [{ rule: 'public-ip', reason: 'off' }] }, { state: 'partial', missing: ['the rule public-ip'] }],
    [{ unread: ['images'] }, { state: 'partial', missing: ['images'] }],
    [gapIn('security-hub'), { state: 'scanned' }],
  ])('a recent scan with %j has the coverage %j', (fields, coverage) => {
    expect(reportOn(scanOf(REGION, fields)).coverage).toMatchObject([coverage]);
  });

  test.each([
    [/not been scanned recently/, {}, [scanOf(REGION, { scannedAt: ago(0.4) })]],
    [/not been scanned recently/, {}, []],
    [/could not read everything/, {}, [scanOf(REGION, gapIn('versions'))]],
    [/did not find it/, { cleanScans: 1 }, [scanOf(REGION)]],
    [undefined, {}, [scanOf(REGION, gapIn('events'))]],
    [undefined, { lastSeen: ago(0) }, [scanOf(REGION, gapIn('versions'))]],
  ])('an open finding keeps its forecast unless it is unconfirmed: %s', (reason, fields, scans) => {
    const stored = { ...tracked('web', { outlook: 'Soon.' }), dependsOn: ['versions'], lastSeen: ago(0.5), ...fields };
    const [{ outlook, unconfirmed }] = storedReport([{ ...table, findings: [stored], scans }], [], {}, now).findings;
    expect([outlook, unconfirmed]).toEqual(reason ? [undefined, expect.stringMatching(reason)] : ['Soon.', undefined]);
  });

  test('names the owners that there are when the one asked for has nothing', () => {
    expect(storedReport([table], [], { owner: ['paymnts'] }, now).notes).toEqual([expect.stringContaining('Payments')]);
  });
});

describe('ltaudit findings', () => {
  let aws;
  // Together they fill more than one of DynamoDB's 1 MB pages.
  const bulky = Array.from({ length: 8 }, (_, index) =>
    tracked(`bulky-${index}`, { severity: 'low', evidence: { filler: 'x'.repeat(200_000) } }),
  );
  beforeAll(async () => {
    aws = await serving(account(), { table: 'findings' });
    aws.parameters = () => ({ '/ltaudit/deployment': described({ table: 'findings' }) });
    const client = new DynamoDBClient({ endpoint: aws.endpoint, region: REGION });
    const store = new FindingStore(new Table(client, 'findings'), { account: ACCOUNT, region: REGION }, 400);
    await store.save([...FINDINGS.slice(0, 3), ...bulky], scanOf(REGION));
    await new Table(client, 'findings').write([{ pk: 'by', sk: 'hand', status: 'open', rank: '4' }]);
    client.destroy();
    aws.calls.length = 0;
  });

  test("lists every page of open findings from the stack's table, by Query alone", async () => {
    const report = parsed(await aws.run(['findings', '--format', 'json']));
    expect(report).toMatchObject({ code: 0, filters: [], notes: [expect.stringContaining('by hand')] });
    expect(names(report)).toEqual(['web', 'old', ...bulky.map((item) => item.finding.resource.name)]);
    const calls = aws.calls.filter(({ service }) => service === 'dynamodb');
    expect(new Set(calls.map(({ action }) => action))).toEqual(new Set(['Query']));
    expect(calls.some(({ params }) => params.ExclusiveStartKey)).toBe(true);
  });

  test('gives resolved findings their dates, and does not fail on them', async () => {
    const filters = ['--status', 'all', '--severity', 'high', '--rule', '*-loop', '--since', '7d'];
    const report = parsed(await aws.run(['findings', ...filters, '--fail-on', 'low', '--format', 'json']));
    expect(report).toMatchObject({
      code: 0,
      filters: ['--severity high', '--rule *-loop', '--since 7d'],
      findings: [{ status: 'resolved', firstSeen: ago(30), resolvedAt: ago(2) }],
    });
  });

  test('names the one account of several that it could not read', async () => {
    const AWS_CONFIG_FILE = fileWith(profiles({ prod: ACCOUNT, locked: '444455556666' }), 'config');
    aws.intercept = ({ accessKey, service }) =>
      accessKey.includes('4444') && service === 'dynamodb' ? 'denied' : undefined;
    const args = ['findings', '--profile', 'prod', 'locked', '--severity', 'high', '--format', 'json'];
    const report = parsed(await aws.run(args, { AWS_CONFIG_FILE }));
    expect(report).toMatchObject({ code: 3, gaps: [{ message: expect.stringMatching(/profile locked: .*denied/) }] });
    expect(names(report)).toEqual(['web', 'old']);
  });

  test.each([
    [{ mute: [{ resource: 'web', reason: 'x' }] }, /^Warning: The mutes in the local .* not applied.* 1 finding/],
    [{ mute: [{ resource: 'elsewhere', reason: 'x' }] }, /^$/],
    [{ mute: 'broken' }, /^Warning: The local .* is not applied/],
  ])('says so when the local config %j would change the list', async (config, warning) => {
    const cwd = folderWith({ 'ltaudit.config.json': config });
    const { code, stderr } = await ltaudit(['findings', '--severity', 'high', '--format', 'csv'], {
      endpoint: aws.endpoint,
      cwd,
    });
    expect([code, stderr]).toEqual([0, expect.stringMatching(warning)]);
  });

  test("takes a scan's age by AWS's clock, however fast the local one is", async () => {
    // Unlike the loopback AWS, the proxy dates its answers.
    const proxy = await startHollowProxy(aws);
    const clock = jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 65 * MINUTE);
    const result = await ltaudit(['findings', '--severity', 'high', '--format', 'json'], { endpoint: proxy.endpoint });
    clock.mockRestore();
    await proxy.close();
    expect(parsed(result).coverage).toMatchObject([{ state: 'scanned' }]);
  });

  test('says what to pass when there is no such stack', async () => {
    expect(await aws.run(['findings', '--stack', 'Other'])).toEqual(
      refused('There is no deployment of ltaudit in stack Other .* --table'),
    );
  });
});
