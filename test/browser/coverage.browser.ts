import type { Report } from '../../core/model/report';
import { finding, report } from '../support/findings';
import { names, useReader } from './harness';
import { accountId, organization } from './samples';

const reader = useReader();

const here = { account: '111122223333', region: 'us-east-2', scannedAt: '2026-11-30T08:00:00Z' };

describe('the verdict', () => {
  test('is green when everything was read and judged, and says what that was', async () => {
    const { page } = await reader.open(
      report([], { coverage: [{ ...here, state: 'scanned' }], filters: [], unread: [] }),
    );
    expect(await page.locator('h1.clear').textContent()).toBe('No open findings');
    expect(await page.locator('.scope').textContent()).toMatch(
      /111122223333.*us-east-2.*last scanned 2026-11-30 08:00/,
    );
    expect(await page.locator('.whole').textContent()).toMatch(/Every rule ran.*template versions.*CloudTrail events/);
    // Only `prune` reads those.
    expect(await page.locator('.whole').textContent()).not.toContain('EC2 instances');
  });

  test.each<[Partial<Report>, RegExp]>([
    [{ gaps: [{ source: 'versions', reason: 'denied', message: 'Versions were denied.' }] }, /Versions were denied/],
    [{ complete: false }, /This report is incomplete/],
    [{ skipped: [{ rule: 'public-ip', reason: 'turned off' }] }, /public-ip: turned off/],
    [{ filters: ['--severity high', '--owner web'] }, /filtered.*--severity high --owner web/s],
    [{ unread: ['images', 'versions of web'] }, /Not read.*Images; versions of web\./s],
    [{ coverage: [{ ...here, state: 'stale' }] }, /stale us-east-2 last scanned 2026-11-30 08:00/],
    [{ targets: [] }, /No account was read/],
  ])('is not green with %j, and says why', async (overrides, why) => {
    const { page } = await reader.open(report([], { ...overrides, notes: ['A history was sampled.'] }));
    expect(await page.locator('h1').getAttribute('class')).toBe('partial');
    expect(await page.title()).not.toContain('No open findings,');
    expect(await page.locator('.summary').innerText()).toMatch(why);
    expect(await page.locator('.whole').count()).toBe(0);
    expect(await page.getByText('A history was sampled.').isVisible()).toBe(true);
  });

  test('does not pass a filtered count for the whole', async () => {
    const { page } = await reader.open(report([finding()], { filters: ['--severity high'] }));
    expect(await page.locator('h1').textContent()).toBe('1 open finding in a filtered report');
  });
});

describe('with 200 accounts in three regions', () => {
  test('the gaps come first, each kind once, and the findings stay within two screens', async () => {
    const { page } = await reader.open(organization());
    expect(await page.locator('.coverage > p').textContent()).toMatch(
      /^166 of 200 accounts fully scanned.*30 denied, 2 not deployed, 1 stale and 1 partly scanned/,
    );
    expect(await page.locator('.limits li').count()).toBe(4);
    expect(await page.locator('.limits').innerText()).toMatch(/89 more like this.*CloudTrail could not be read/s);
    expect(await page.locator('.coverage li').first().innerText()).toMatch(/team-150.*denied eu-west-1, us-east-1/s);
    expect(await page.locator('.coverage').innerText()).toMatch(/denied.*not deployed.*team-195.*team-199.*166 fully/s);
    expect((await page.locator('#findings').boundingBox())?.y).toBeLessThan(1400);
  });

  test('every account can be unfolded, and leads to its findings', async () => {
    const { page } = await reader.open(organization());
    await page.getByText('28 more denied').click();
    await page.getByText('166 fully scanned accounts').click();
    const row = (index: number) => page.locator('.coverage li', { hasText: accountId(index) });
    expect(await row(195).innerText()).toMatch(
      /stale eu-west-1 last scanned 2026-11-29.*scanned us-east-1, us-east-2/s,
    );
    await row(3).getByRole('link', { name: '3 open findings' }).click();
    expect(await page.locator('.coverage li').count()).toBe(200);
    expect((await names(page)).sort()).toEqual(['pool-3', 'pool-43', 'pool-83']);
  });

  test('a printout has every account', async () => {
    const { page } = await reader.open(organization());
    await page.evaluate(() => dispatchEvent(new Event('beforeprint')));
    expect(await page.locator('.coverage li').count()).toBe(200);
  });
});
