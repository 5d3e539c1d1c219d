/** The page's colour for the reports that the commands really make of a healthy account. */
import { gzipSync } from 'node:zlib';
import { FindingStore } from '../../adapters/store/findings';
import { DAY } from '../../core/util/time';
import { fileWith } from '../adapters/saved/folder';
import { FAST } from '../cli/run';
import { ago, scanOf, tracked } from '../cli/stored';
import { ltaudit } from '../support/cli';
import { TABLE } from '../support/deployment';
import { runAt, serveWithTable, TARGET, tableIn } from '../support/live';
import { account, base64, launchData, NOW, REGION, template } from '../support/records';
import { useReader } from './harness';
import { looping } from './samples';

const reader = useReader();

const healthy = () => account(template('web'), template('api'));

/** The tone of the headline, then the summary's words. The page is drawn from the document that JSON prints. */
async function summary(aws, ...args: string[]) {
  const { stdout } = await ltaudit([...args, '--format', 'json'], { endpoint: aws.endpoint });
  const { page } = await reader.open(JSON.parse(stdout));
  return `${await page.locator('h1').getAttribute('class')}: ${await page.locator('.summary').innerText()}`;
}

const SHORTFALLS = [
  [{}, /^clear.*Every rule ran/s],
  [{ disabledRules: ['public-ip'] }, /^partial.*public-ip: turned off/s],
  [{ skipSources: ['events'] }, /^partial.*Not read.*CloudTrail events/s],
] as const;

test.each(SHORTFALLS)('scan with the config %j', async (config, words) => {
  const aws = await serveWithTable(healthy());
  expect(await summary(aws, 'scan', ...FAST, '--config', fileWith(config))).toMatch(words);
});

test.each(SHORTFALLS)('findings of a deployment with the config %j', async (config, words) => {
  const aws = await serveWithTable(healthy());
  await runAt(aws, Date.now(), { config });
  expect(await summary(aws, 'findings', '--table', TABLE)).toMatch(words);
});

test("scan of a file that lacks a template's versions", async () => {
  const saved = { ...healthy(), LaunchTemplateVersions: template('web').LaunchTemplateVersions };
  expect(await summary({}, 'scan', '--from', fileWith(saved))).toMatch(/^partial.*versions of api/s);
});

test('scan of user data that is too large to search', async () => {
  const data = launchData({ UserData: base64(gzipSync(Buffer.alloc(15_000_000))) });
  const saved = account(template('web', [{ at: NOW, data }]));
  expect(await summary({}, 'scan', '--from', fileWith(saved))).toMatch(/^partial.*packed user data of web/s);
});

test('findings of an account that is no longer scanned show no forecast', async () => {
  const aws = await serveWithTable(healthy());
  const stored = { ...tracked('web', { outlook: 'It is full in 6 days.' }), lastSeen: ago(2) };
  const timeline = { ...looping, fullAt: Date.now() + 4 * DAY };
  await new FindingStore(tableIn(aws), TARGET, 400).save(
    [{ ...stored, timeline }],
    scanOf(REGION, { scannedAt: ago(2) }),
  );
  const { stdout } = await ltaudit(['findings', '--table', TABLE, '--format', 'json'], { endpoint: aws.endpoint });
  const report = JSON.parse(stdout);
  // JSON has no timelines.
  const { page } = await reader.open({ ...report, findings: [{ ...report.findings[0], timeline }] });
  const card = await page.locator('article').innerText();
  expect(card).toMatch(/not been scanned recently/);
  expect(card).not.toMatch(/forecast|full/i);
});

test.each([
  ['with a filter', {}, ['--severity', 'high'], /^partial.*filtered.*--severity high/s],
  [
    'from a deployment of an earlier release',
    { unread: undefined },
    [],
    /^partial.*deployed version of ltaudit does not read/s,
  ],
  ['whose scanner has died', { scannedAt: ago(1) }, [], /^partial.*stale/s],
])('findings %s', async (_, scan, args, words) => {
  const aws = await serveWithTable(healthy());
  await new FindingStore(tableIn(aws), TARGET, 400).save([], scanOf(REGION, { skipped: [], unread: [], ...scan }));
  expect(await summary(aws, 'findings', '--table', TABLE, ...args)).toMatch(words);
});
