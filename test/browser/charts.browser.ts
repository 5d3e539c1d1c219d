import type { Page } from 'playwright-core';
import type { Timeline } from '../../core/model/timeline';
import { DAY } from '../../core/util/time';
import { finding, report } from '../support/findings';
import { useReader } from './harness';
import { looping, many, NOW, troubled, updating } from './samples';

const reader = useReader();

const LINE = { light: 'rgb(39, 96, 196)', dark: 'rgb(127, 173, 248)' };

const lineColour = (page: Page) =>
  page
    .locator('polyline.stored')
    .first()
    .evaluate((line) => getComputedStyle(line).stroke);

const steady = Array.from({ length: 50 }, (_, index) => ({ at: NOW - (50 - index) * DAY, stored: index + 1 }));
const early = { at: NOW - 90 * DAY, type: 'ConfigUpdate', status: 'Successful', repeat: false };

test.each<[string, Timeline, string[]]>([
  [
    'a loop after quiet months',
    looping,
    ['Whole history, 210 days', 'The burst, 14 hours', 'Forecast, full in 6.4 days'],
  ],
  ['steady growth', { kind: 'versions', points: steady, changes: [], quota: 10_000 }, ['Whole history, 50 days']],
  ['one version', { ...looping, points: [{ at: NOW, stored: 1 }], changes: [], fullAt: NOW }, ['Whole history']],
  ['no versions', { ...looping, points: [] }, []],
  ['steady updates', updating, ['Updates, 33 hours']],
  ['a late loop', { ...updating, updates: [early, ...updating.updates] }, ['Updates, 90 days', 'The burst, 33 hours']],
  ['no updates', { ...updating, updates: [] }, []],
])('gives each scale of %s a chart with a text alternative', async (_, timeline, titles) => {
  const { page, problems } = await reader.open(report([finding({ timeline })]), {
    viewport: { width: 1280, height: 2000 },
  });
  expect(await page.locator('.panel-title').allTextContents()).toEqual(titles);
  expect(await page.getByRole('img', { name: /from .* UTC to .* UTC/ }).count()).toBe(titles.length);
  expect(problems).toEqual([]);
});

test('draws each count and change at its time and height', async () => {
  const { page } = await reader.open(report([finding({ timeline: looping })]));
  const burst = page.locator('.panel').nth(1);
  const centre = async (locator) => {
    const { x, y, width, height } = await locator.boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
  };
  const gridLine = (axis: string, hasText: RegExp) => centre(burst.locator(axis, { hasText }).locator('line'));
  const [change, midnight, six, zero, top] = await Promise.all([
    centre(burst.locator('.mark.change path').last()),
    gridLine('.time', /^Dec 1$/),
    gridLine('.time', /^06:00$/),
    gridLine('.value', /^0$/),
    gridLine('.value', /^800$/),
  ]);
  expect((6 * (change.x - midnight.x)) / (six.x - midnight.x)).toBeCloseTo(6.25, 1);
  expect((800 * (change.y - zero.y)) / (top.y - zero.y)).toBeCloseTo(500, -1);
  expect(await burst.locator('.mark.change title').last().textContent()).toMatch(/06:15 UTC\nVersion 500: Metadata/);
});

test('follows the colour scheme while the page is open', async () => {
  const { page } = await reader.open(troubled());
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await lineColour(page)).toBe(LINE.light);
  const light = await background();
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await lineColour(page)).toBe(LINE.dark);
  expect(await background()).not.toBe(light);
});

test('prints every filtered finding with its evidence and light charts, then goes back to pages', async () => {
  const { page, problems } = await reader.open(report(many(150)), { colorScheme: 'dark' });
  async function dispatch(event: string) {
    await page.emulateMedia({ media: event === 'beforeprint' ? 'print' : 'screen' });
    await page.evaluate((name) => dispatchEvent(new Event(name)), event);
  }
  await page.getByLabel('Severity').selectOption('high');

  await dispatch('beforeprint');
  expect(await page.locator('.finding').count()).toBe(30);
  expect(await page.locator('.evidence[open]').count()).toBe(30);
  expect(await lineColour(page)).toBe(LINE.light);

  await dispatch('afterprint');
  expect(await page.locator('.finding').count()).toBe(25);
  expect(await lineColour(page)).toBe(LINE.dark);
  expect(problems).toEqual([]);
});

test('prints a bounded part of thousands of findings, and says what it leaves out', async () => {
  const { page } = await reader.open(report(many(5000)));
  await page.evaluate(() => dispatchEvent(new Event('beforeprint')));
  expect([await page.locator('.finding').count(), await page.locator('.brief b').count()]).toEqual([80, 500]);
  expect(await page.locator('.brief b').last().textContent()).toMatch(/^critical/);
  expect(await page.locator('.notice').first().textContent()).toContain('leaves out the other 4,420');
});
