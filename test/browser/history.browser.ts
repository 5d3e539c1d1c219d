/** From saved AWS records, through the rules, to what the page says of a resource's history. */
import { parseSettings } from '../../adapters/config/file';
import { evaluate } from '../../core/evaluate';
import { FAILED, sampled } from '../../core/model/read';
import { DAY, HOUR, MINUTE } from '../../core/util/time';
import { items } from '../stored/format-1.json';
import { finding, report } from '../support/findings';
import { inventoryOf } from '../support/judge';
import { account, every, launchData, NOW, nodegroup, template, versionUpdate } from '../support/records';
import { useReader } from './harness';
import { looping, updating } from './samples';

const reader = useReader();

async function figureFor(findings) {
  const { page, problems } = await reader.open(report(findings));
  const rows = await page.locator('figure tbody tr').evaluateAll((all) =>
    all.map((row) =>
      [...row.children]
        .map(({ textContent }) => textContent)
        .slice(1)
        .join(' | '),
    ),
  );
  expect(problems).toEqual([]);
  const titles = await page.locator('h4').allTextContents();
  return { caption: await page.locator('figcaption').first().textContent(), rows, titles };
}

/** `alter` changes the inventory as a live read might have left it. */
async function historyOf(parts, alter = (_inventory) => {}) {
  const inventory = await inventoryOf(account(parts));
  alter(inventory);
  const { sightings } = evaluate(inventory, parseSettings({}));
  return figureFor(sightings.map(({ finding, timeline }) => ({ ...finding, status: 'open', timeline })));
}

describe('a template', () => {
  // IMDSv1 gives each of these a finding, whatever its history.
  const data = (changes = {}) => launchData({ MetadataOptions: { HttpTokens: 'optional' }, ...changes });
  const write = (number: number, daysAgo: number, changes = {}) => ({
    number,
    at: NOW - daysAgo * DAY,
    data: data(changes),
  });
  const large = { InstanceType: 'm7i.4xlarge' };
  const old = [write(1, 90), write(2, 60, large)];
  const loop = (gap: number, length: number, first: number) =>
    every(gap, length).map((at, index) => ({ at, number: first + index, data: data(large) }));

  test.each([
    [
      'whole',
      [...old, write(3, 30, large)],
      /stored\. The last real change was version 2, .*InstanceType\. It is not growing steadily/,
    ],
    [
      'deleted before its last change',
      [write(7, 90), write(8, 60, large)],
      /6 deleted\. The last real change was version 8,/,
    ],
    [
      'changed in a deleted version',
      [...old, write(40, 9, { ...large, ImageId: 'ami-2' })],
      /not known: version 40 differs from version 2 in ImageId, and the versions between them were deleted/,
    ],
    [
      'alike on both sides of deleted versions',
      [...old, write(40, 9, large)],
      /not known, because 37 later versions were deleted\. Among the other versions, it was version 2,/,
    ],
    ['down to one version', [write(40, 9)], /39 deleted\. The last real change is not known/],
    [
      'pruned as it loops',
      [old[0], ...loop(MINUTE, 90, 200_000)],
      /change is not known.*When it will be full is not known, because versions are being deleted/,
    ],
    ['looping too slowly for a quota finding', [...old, ...loop(HOUR, 48, 3)], /was version 2.*full at 2028-01-20/],
  ])('that is %s says what is known of its last change and its quota', async (_, writes, words) => {
    expect((await historyOf(template('web', writes))).caption).toMatch(words);
  });

  test('gives a loop of bursts the pace that its finding states', async () => {
    const bursts = every(20 * MINUTE, 30).flatMap((end) => every(MINUTE, 5, end));
    const writes = bursts.map((at, index) => ({ at, number: 3 + index, data: data(large) }));
    const { caption, titles } = await historyOf(template('web', [...old, ...writes]));
    expect(titles).toContainEqual(expect.stringMatching(/change nothing were written .*one a minute/));
    expect(caption).toContain('being written, one a minute');
  });

  test('does not call versions deleted that it could not read', async () => {
    const { caption } = await historyOf(template('web', old), ({ templates }) => {
      Object.assign(templates[0], { read: FAILED, latestVersion: 9 });
    });
    expect(caption).toMatch(
      /^At least 2 of .*not known, because 7 later versions were deleted or not read.*full is not known/,
    );
  });

  test('says how many fields of a change it does not name', async () => {
    const eight = Object.fromEntries([...'ABCDEFGH'].map((letter) => [letter, 'set']));
    const { rows } = await historyOf(
      template('web', [write(1, 90), write(2, 60, eight), write(9, 30, { ...eight, A: 'x' })]),
    );
    expect(rows).toEqual(['3 to 9 | A', '2 | A, B, C, D, E and 3 more']);
  });
});

describe('a node group whose history was sampled', () => {
  async function outcomes(versionAt: (index: number) => number) {
    const updates = every(8 * MINUTE, 300, NOW - 2 * DAY).map((at, index) =>
      versionUpdate(at, 'web', versionAt(index)),
    );
    const parts = [template('web'), nodegroup('prod/web', { uses: ['web', 1], updates })];
    const { caption, rows } = await historyOf(parts, ({ nodegroups }) => {
      nodegroups[0].read = sampled(NOW - HOUR, 1200);
    });
    return { caption, outcomes: [...new Set(rows.map((row) => row.split(', ')[1]))] };
  }

  test('shows a loop that has stopped as repeats', async () => {
    expect(await outcomes(() => 1)).toEqual({
      caption: expect.stringMatching(/^1,200 updates .*Among the 300 that were read: 299 repeats and 0 failures/),
      outcomes: ['a repeat', 'a change or a repeat'],
    });
  });

  test('calls no update a repeat that an unread one may have undone', async () => {
    expect((await outcomes((index) => 1 + (Math.floor(index / 3) % 2))).outcomes).toEqual(['a change or a repeat']);
  });
});

describe('a timeline that an earlier release stored', () => {
  test('is drawn', async () => {
    const stored = items.flatMap(({ finding, timeline }) => (timeline ? { ...finding, status: 'open', timeline } : []));
    const { page, problems } = await reader.open(report(stored), { viewport: { width: 1280, height: 3000 } });
    expect(await page.locator('figcaption').allTextContents()).toEqual([
      expect.stringMatching(/^5 updates .*4 repeats/),
      expect.stringMatching(/^2 of 10,000 versions stored\. The last real change is not known/),
    ]);
    expect([await page.getByRole('img').count(), problems]).toEqual([2, []]);
  });

  test('does not pass five fields for all, or a sample for changes', async () => {
    const changes = [{ at: NOW, stored: 2, version: 2, fields: [...'ABCDE'] }];
    const versions = await figureFor([finding({ timeline: { ...looping, changes, missing: undefined } })]);
    expect(versions.rows).toEqual(['2 | A, B, C, D, E and perhaps more']);
    const updates = await figureFor([finding({ timeline: { ...updating, read: undefined } })]);
    expect(updates.rows.at(-1)).toBe('VersionUpdate | Successful, a change or a repeat');
  });
});
