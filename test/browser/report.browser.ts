import type { Page } from 'playwright-core';
import type { Gap } from '../../core/model/report';
import { DAY, iso } from '../../core/util/time';
import { finding, report } from '../support/findings';
import { names, useReader } from './harness';
import { looping, many, NOW, troubled } from './samples';

const reader = useReader();

const headline = (page: Page) => page.locator('h1').textContent();
const focused = (page: Page) => page.locator(':focus').textContent();

describe('the summary', () => {
  const gap: Gap = { source: 'versions', reason: 'denied', message: 'Versions could not be read.' };

  test('counts what is open, and names the worst of it', async () => {
    const { page } = await reader.open(troubled());
    expect(await headline(page)).toBe('4 open findings');
    expect(await page.locator('.scope').textContent()).toMatch(/2026-12-01 12:00 UTC.*111122223333.*1 muted and 1 res/);
    expect((await page.locator('.counts button').allTextContents()).join()).toBe(
      '1 critical,2 high,1 medium,0 low,0 info',
    );
    expect(await page.locator('.worst a').allTextContents()).toEqual(['batch', 'workers', 'prod/general']);
  });

  test('gives its verdict without JavaScript', async () => {
    const { page } = await reader.open(troubled({ gaps: [gap] }), { javaScriptEnabled: false });
    expect(await headline(page)).toBe('4 open findings in an incomplete report');
  });
});

describe('the findings', () => {
  test('are grouped by resource, the worst open one first', async () => {
    const { page } = await reader.open(troubled());
    expect(await names(page)).toEqual(['batch', 'workers', 'prod/general', 'archive', 'bastion']);
    const workers = page.locator('article').nth(1);
    expect(await workers.locator('.rule').allTextContents()).toEqual(['version-loop', 'imdsv1-allowed']);
    expect(await workers.locator('.facts').first().innerText()).toMatch(
      /Since.*22:00 UTC, 14 hours.*Crossplane.*Outlook/s,
    );
    expect(await workers.locator('code').first().textContent()).toBe('defaultVersion');
    expect(await workers.getByRole('link', { name: 'AWS console' }).getAttribute('href')).toContain(
      'launchTemplateId=lt-0c6b0d243a829bd82',
    );
    expect(await page.locator('.badge.state').allTextContents()).toEqual(['resolved', 'muted']);
  });

  test('can be filtered', async () => {
    const { page } = await reader.open(troubled());
    for (const [label, value, expected] of [
      ['Severity', 'critical', ['batch', 'archive']],
      ['Rule', 'imdsv1-allowed', ['workers']],
      ['Region', 'eu-west-1', ['batch']],
      ['Status', 'muted', ['bastion']],
    ] as const) {
      await page.getByLabel(label).selectOption(value);
      expect(await names(page)).toEqual(expected);
      await page.getByRole('button', { name: 'Clear filters' }).click();
    }
    expect(await page.getByLabel('Account').count()).toBe(0);
    await page.getByLabel('Search').fill('DANA workers');
    expect(await page.getByRole('status').textContent()).toContain('1 of 6 findings on 1 resource');
    await page.getByLabel('Severity').selectOption('high');
    expect(await page.getByText('No finding matches').isVisible()).toBe(true);
  });

  test('come in pages, and a filter goes back to the first', async () => {
    const { page } = await reader.open(report(many(60)));
    const first = await names(page);
    await page.getByRole('button', { name: 'Next' }).click();
    expect(await focused(page)).toBe('Findings');
    expect(new Set([...first, ...(await names(page))]).size).toBe(30);
    await page.getByLabel('Search').fill('pool-29');
    expect(await names(page)).toEqual(['pool-29']);
  });

  test('can be reached by keyboard', async () => {
    const { page } = await reader.open(troubled());
    const press = async (...keys: string[]) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await press('Tab', 'Tab', 'Enter');
    expect(await names(page)).toEqual(['workers', 'prod/general']);
    await press('Shift+Tab', 'Enter');
    expect(await focused(page)).toBe('prod/general');
    expect(await page.locator('.evidence[open]').innerText()).toContain('No-op count');
    await press('Tab', 'Tab', 'Tab', 'Enter');
    expect(await page.locator('.current .evidence[open]').count()).toBe(0);
  });
});

describe('a timeline', () => {
  test('is embedded once for its resource', () => {
    expect(reader.toHtml(troubled()).match(/"kind":"versions"/g)).toHaveLength(1);
  });

  test('is the newest that the findings carry', async () => {
    const older = { ...looping, points: looping.points.slice(0, 3), changes: [] };
    const { page } = await reader.open(
      report([
        finding({ severity: 'critical', rule: 'version-quota', timeline: older, lastSeen: iso(NOW - 30 * DAY) }),
        finding({ timeline: looping }),
      ]),
    );
    expect(await page.locator('figcaption').textContent()).toMatch(/^842 of 10,000 .*version 500.*2026-12-07/);
  });

  test('has no forecast once its finding is resolved', async () => {
    const { page } = await reader.open(report([finding({ status: 'resolved', timeline: looping })]));
    expect(await page.locator('figure').innerText()).not.toMatch(/forecast|full/i);
    expect(await page.locator('figcaption').textContent()).toContain('stored at 2026-12-01 12:00 UTC');
  });
});
