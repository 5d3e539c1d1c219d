import { DAY, iso } from '../../core/util/time';
import { finding, report } from '../support/findings';
import { useReader } from './harness';
import { launching, NOW, STEPS, troubled } from './samples';

const reader = useReader();

test('a fleet and a compute environment are named as such, with a link', async () => {
  const { page } = await reader.open(launching());
  expect(await page.locator('.place > :first-child').allTextContents()).toEqual(['Fleet', 'Batch compute environment']);
  expect(await page.getByRole('link', { name: 'AWS console' }).count()).toBe(2);
});

test("any rule's evidence reads as words, and a user's keys stay as they are", async () => {
  const { page } = await reader.open(launching());
  await page.getByText('Evidence').first().click();
  expect((await page.locator('.evidence > dl').first().innerText()).split('\n').join('|')).toBe(
    'Error message|The key pair does not exist|Last failed at|2026-12-01 11:00 UTC|Stale instances|4|Foreseen|no|' +
      'Missing|Kind|key pair|Tags|aws:cloudformation:stack-name|web|Writers|Tool|Image Builder',
  );
});

test('a finding that was closed without being checked does not read as repaired', async () => {
  const closed = finding({ status: 'resolved', resolvedAt: report().asOf, resolution: 'it is no longer audited' });
  const { page } = await reader.open(report([closed]));
  expect(await page.locator('.facts').first().innerText()).toMatch(/Closed\s.*because it is no longer audited/);
});

test('a tool has one spelling', async () => {
  const { page } = await reader.open(troubled());
  const text = (await page.locator('main').textContent())?.replaceAll('role/crossplane', '');
  expect(new Set(text?.match(/crossplane/gi))).toEqual(new Set(['Crossplane']));
});

test('no backtick shows, also where a text was cut short', async () => {
  const text = 'Set `HttpTokens` now.';
  const marked = finding({
    title: `${'Long. '.repeat(48)}\`spec.forProvider.defaultVersion\` is unset.`,
    outlook: text,
    evidence: { hint: text },
    steps: STEPS,
  });
  const { page } = await reader.open(
    report([marked, finding({ rule: 'public-ip', muted: true, muteReason: text, fix: 'Set `HttpTo…' })], {
      gaps: [{ source: 'events', reason: 'denied', message: text }],
      skipped: [{ rule: 'public-ip', reason: text }],
      unread: [text],
      notes: [text],
    }),
  );
  expect(await page.locator('main').textContent()).not.toContain('`');
});

test.each([
  [{ firstSeen: iso(NOW - 3 * DAY) }, ['3 days old']],
  [{ firstSeen: iso(NOW) }, ['new']],
  [{ firstSeen: iso(NOW - 9 * DAY), resolvedAt: iso(NOW - DAY), status: 'resolved' as const }, ['lasted 8 days']],
  [{}, []],
])('the age of a finding with %j is %j', async (dates, age) => {
  const { page } = await reader.open(report([finding(dates)]));
  expect(await page.locator('.age').allTextContents()).toEqual(age);
});

describe('a fix', () => {
  test('has its steps in order, and does not spell out one that stands above', async () => {
    const quota = finding({ rule: 'version-quota', steps: [STEPS[0], { step: 'clean-up', text: 'Make room.' }] });
    const { page } = await reader.open(
      report([finding({ steps: STEPS }), quota, finding({ rule: 'noop-versions', severity: 'low', steps: STEPS })]),
    );
    const [first, second, third] = await page.locator('.fix').all();
    expect(await first.locator('dt').allTextContents()).toEqual(['Stop it', 'Repair', 'Clean up', 'Verify']);
    expect(await second.locator('dd').allTextContents()).toEqual(['The same as for version-loop above.', 'Make room.']);
    expect(await third.textContent()).toBe('FixThe same as for version-loop above.');
    await page.getByLabel('Rule').selectOption('version-quota');
    expect(await page.locator('.command code').allTextContents()).toEqual(STEPS[0].commands);
  });

  test('copies a command exactly', async () => {
    const { page, problems } = await reader.open(launching());
    await page.getByRole('button', { name: 'Copy' }).last().click();
    await page.getByRole('button', { name: 'Copied' }).waitFor();
    await page.getByLabel('Search').press('ControlOrMeta+v');
    expect(await page.getByLabel('Search').inputValue()).toBe("ltaudit verify 'workers (old)' --region us-east-2");
    expect(problems).toEqual([]);
  });

  test('selects the command where there is no clipboard', async () => {
    const { page } = await reader.open(launching());
    await page.evaluate(() => Object.defineProperty(navigator, 'clipboard', { value: undefined }) && true);
    await page.getByRole('button', { name: 'Copy' }).first().click();
    await page.getByRole('button', { name: 'Selected' }).waitFor();
    expect([await page.evaluate(() => String(getSelection()))]).toEqual(STEPS[0].commands);
  });
});
