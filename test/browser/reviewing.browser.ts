/** What a reviewer does with a report: narrow it, go back, read names in any script, and print. */
import type { Page } from 'playwright-core';
import { finding, report } from '../support/findings';
import { names, useReader } from './harness';
import { many, organization, template, troubled } from './samples';

const reader = useReader();

const fragment = (page: Page) => new URL(page.url()).hash;
const print = (page: Page) => page.evaluate(() => dispatchEvent(new Event('beforeprint')));

describe('the owner filter', () => {
  const owned = report(
    ['Payments', 'payments', 'Search'].map((owner) => finding({ owner, resource: template(owner) })),
  );

  test('treats two spellings of a team as one', async () => {
    const { page } = await reader.open(owned);
    const options = await page.getByLabel('Owner').locator('option').allTextContents();
    expect(options).toEqual(['All', 'Payments (2)', 'Search (1)']);
  });

  test('takes any letter case from the address', async () => {
    const { page } = await reader.open(owned, { fragment: '#owner=PAYMENTS&severity=High' });
    expect(await names(page)).toEqual(['Payments', 'payments']);
    expect(await page.locator('option:checked').allTextContents()).toContain('Payments (2)');
  });
});

describe('a list that filters have emptied', () => {
  test('names the filters that hide findings, and offers to remove each', async () => {
    const { page } = await reader.open(troubled(), { fragment: '#severity=high&region=eu-west-1&status=open' });
    expect(await page.locator('.empty li').allTextContents()).toEqual([
      'Remove the severity filter (high) to see 1 finding.',
      'Remove the region filter (eu-west-1) to see 2 findings.',
    ]);
    await page.getByRole('link', { name: 'Remove the severity filter' }).click();
    expect([await names(page), fragment(page)]).toEqual([['batch'], '#region=eu-west-1&status=open']);
  });

  test('says so when the account that it asks for was not read', async () => {
    const { page } = await reader.open(organization(), { fragment: '#account=100000000150' });
    expect(await page.locator('.empty').innerText()).toMatch(/not fully scanned.*team-150.*denied/s);
  });

  test('still says what the address asks for when the report has no findings', async () => {
    const { page } = await reader.open(report([]), { fragment: '#resource=gone' });
    expect(await page.locator('main').innerText()).toContain('asks for gone');
  });
});

describe('Back and Forward', () => {
  /** All that shows which filter is set. */
  const shown = async (page: Page) => ({
    address: fragment(page),
    severity: await page.getByLabel('Severity').inputValue(),
    search: await page.getByLabel('Search').inputValue(),
    tiles: await page.locator('.counts [aria-pressed=true]').allTextContents(),
    names: await names(page),
  });

  test('retrace every step', async () => {
    const { page } = await reader.open(troubled());
    const steps = [
      () => page.getByRole('button', { name: '2 high' }).click(),
      () => page.getByLabel('Search').pressSequentially('o'),
      () => page.locator('h3').getByText('workers').click(),
      () => page.getByLabel('Search').pressSequentially('rkers'),
      () => page.getByLabel('Severity').selectOption('medium'),
      () => page.getByLabel('Search').fill('dana'),
      () => page.getByRole('button', { name: '1 critical' }).click(),
    ];
    const visited = [await shown(page)];
    for (const step of steps) {
      await step();
      visited.push(await shown(page));
    }
    const settle = () => page.evaluate(() => new Promise((done) => setTimeout(done, 50)));
    for (const expected of visited.toReversed().slice(1)) {
      await page.goBack().then(settle);
      expect(await shown(page)).toEqual(expected);
    }
    for (const expected of visited.slice(1)) {
      await page.goForward().then(settle);
      expect(await shown(page)).toEqual(expected);
    }
  });

  test('a tile shows that it is the filter, and a second click removes it', async () => {
    const { page } = await reader.open(troubled(), { fragment: '#severity=high&status=open' });
    await page.getByRole('button', { name: '2 high', pressed: true }).click({ timeout: 2000 });
    expect(await shown(page)).toMatchObject({ address: '', severity: '', tiles: [] });
  });
});

test('findings of one severity are listed by how soon they hurt, also once filtered', async () => {
  const quota = (name: string, daysToQuota: number) =>
    finding({ rule: 'version-quota', resource: template(name), evidence: { daysToQuota } });
  const failing = finding({ rule: 'cannot-launch', resource: template('now') });
  const { page } = await reader.open(report([quota('a-month', 29), quota('b-week', 7), failing]));
  expect(await page.locator('.worst a').allTextContents()).toEqual(['now', 'b-week', 'a-month']);
  await page.getByLabel('Rule').selectOption('version-quota');
  expect(await names(page)).toEqual(['b-week', 'a-month']);
});

describe('printing', () => {
  test('gives the open resource in full, however far down the list it is', async () => {
    const resource = '111122223333/us-east-2/launch-template/lt-pool-95';
    const { page } = await reader.open(report(many(200)), { fragment: `#resource=${resource}` });
    await print(page);
    expect((await names(page))[0]).toBe('pool-95');
    expect(await page.locator('.brief').textContent()).not.toContain('pool-95');
  });
});

test('right-to-left names leave the text around them in order', async () => {
  const [first, second] = ['שלום', 'مرحبا'];
  const text = `${first} 12, ${second} (34)`;
  const { page } = await reader.open(
    report(
      [
        finding({
          resource: { type: 'auto-scaling-group', id: 'web', name: first },
          title: `12 versions: ${text}`,
          owner: text,
          cause: { tool: 'unknown', principal: text },
          evidence: { groups: [first, 12, second, 34] },
          steps: [{ step: 'stop', text, commands: [`aws ${text}`] }],
        }),
      ],
      { notes: [text], gaps: [{ source: 'events', reason: 'failed', message: text, resources: [first, '12'] }] },
    ),
    { viewport: { width: 1600, height: 900 } },
  );
  await page.getByText('Evidence').click();
  // Within one block, each word must be drawn to the right of the word before it, or on a later line.
  const misplaced = await page
    .locator('main :is(p, li, h4, dd, code):not(:has(p, li, dd, div))')
    .evaluateAll((blocks) =>
      blocks.flatMap((block) => {
        const boxes: DOMRect[] = [];
        const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
        while (walker.nextNode()) {
          for (const { index, 0: word } of (walker.currentNode.textContent ?? '').matchAll(/[\p{L}\d]+/gu)) {
            const range = new Range();
            range.setStart(walker.currentNode, index);
            range.setEnd(walker.currentNode, index + word.length);
            boxes.push(range.getBoundingClientRect());
          }
        }
        const isInOrder = boxes.slice(1).every((box, at) => box.left >= boxes[at].left || box.top > boxes[at].top + 8);
        return isInOrder ? [] : block.textContent;
      }),
    );
  expect(misplaced).toEqual([]);
  expect(await page.locator('.command code').textContent()).toBe(`aws ${text}`);
  expect(await page.getByLabel('Owner').locator('option').last().textContent()).toContain(`\u2068${second}\u2069 (34)`);
});
