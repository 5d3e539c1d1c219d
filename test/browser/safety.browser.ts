import { finding, report } from '../support/findings';
import { useReader } from './harness';
import { launching, looping, NOW, organization, troubled } from './samples';

const reader = useReader();

/** A report with this text wherever a user's words can end up. */
const saying = (text: string) =>
  report(
    [
      finding({
        account: text,
        resource: { type: 'auto-scaling-group', id: text, name: text, arn: text },
        title: text,
        outlook: text,
        owner: text,
        location: { file: text },
        steps: [{ step: 'stop', text, commands: [text] }],
        fix: `Set \`${text}\`.`,
        cause: { tool: 'unknown', principal: text },
        evidence: { [text]: [text, { text }] },
        timeline: { ...looping, changes: [{ at: NOW, stored: 842, version: 842, fields: [text] }] },
      }),
      finding({
        muted: true,
        muteReason: text,
        timeline: { kind: 'updates', updates: [{ at: NOW, type: text, status: text, repeat: false }], total: 1 },
      }),
    ],
    {
      targets: [{ account: text, region: text }],
      gaps: [{ source: 'events', reason: 'failed', message: text, resources: [text] }],
      skipped: [{ rule: 'public-ip', reason: text }],
      notes: [text],
      unread: [text],
      filters: [text],
      coverage: [{ account: text, accountName: text, region: text, state: 'stale', scannedAt: text }],
    },
  );

test('makes no request, on screen or in print', async () => {
  const { page, problems } = await reader.open(troubled());
  await page.pdf();
  expect(problems).toEqual([]);
});

test('has a policy that refuses other scripts and any connection', async () => {
  const { page } = await reader.open(troubled());
  const outcome = await page.evaluate(async () => {
    document.body.append(Object.assign(document.createElement('script'), { text: 'document.title = "ran"' }));
    // A data address needs no network, so only the policy can make this fail.
    const fetched = await fetch('data:,').then(Boolean, () => false);
    return { ran: document.title === 'ran', fetched };
  });
  expect(outcome).toEqual({ ran: false, fetched: false });
});

test.each(['</script><script>alert(1)</script>', '<img src=x onerror=alert(1)>', '<!--<script>', `"'&amp;$&`])(
  'shows %s as text',
  async (text) => {
    const { page, problems } = await reader.open(saying(text));
    expect(await page.locator('h3').first().textContent()).toBe(text);
    expect(await page.locator('h4').first().textContent()).toBe(text);
    expect(await page.locator('main :is(img, script)').count()).toBe(0);
    expect(problems).toEqual([]);
  },
);

test.each([
  ['ordinary findings', troubled()],
  ['steps and nested evidence', launching()],
  ['200 accounts', organization()],
  ['very long names', saying('W'.repeat(2000))],
])('fits %s on a 320 px phone', async (_, shown) => {
  const { page } = await reader.open(shown, { viewport: { width: 320, height: 740 } });
  await page.locator('details').evaluateAll((all) => {
    for (const details of all) details.setAttribute('open', '');
  });
  await page.evaluate(() => new Promise((drawn) => setTimeout(() => requestAnimationFrame(drawn))));
  const overflowing = await page
    .locator('main *:not(input, select, svg, svg *)')
    .evaluateAll((all) =>
      all
        .filter((box) => box.clientWidth > 0 && box.scrollWidth > box.clientWidth + 1)
        .map((box) => box.outerHTML.slice(0, 80)),
    );
  expect(overflowing).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
});
