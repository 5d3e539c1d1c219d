/** The work that `check` does must grow no faster than its input. These count calls, since times vary. */
import { check, repositoryWith } from '../../support/check';
import { ltaudit } from '../../support/cli';
import { plan } from '../../support/plans';

afterEach(() => jest.restoreAllMocks());

const numbered = (count: number, entry) => Object.fromEntries(Array.from({ length: count }, (_, n) => entry(n)));

test.each([
  ['file', (path: string) => path],
  ['folder', (path: string) => path.replace('/tfplan.json', '')],
])("a plan's root module is not looked for in every other named %s", async (_, toArgument) => {
  const listing = jest.spyOn(require('node:fs'), 'readdirSync');
  const listingsFor = async (count: number) => {
    const files = numbered(count, (n) => [`plans/unit-${n}/tfplan.json`, plan([])]);
    listing.mockClear();
    await check(files, Object.keys(files).map(toArgument));
    return listing.mock.calls.length;
  };
  const few = await listingsFor(10);
  expect(few).toBeGreaterThan(0);
  expect(await listingsFor(40)).toBeLessThan(5 * few);
});

test('many files that are named manifest.json do not make git read the revision again and again', async () => {
  const content = (n: number) => JSON.stringify({ name: String(n).repeat(50_000) });
  const files = numbered(20, (n) => [`${n + 10}${'x'.repeat(20 - n)}/manifest.json`, content(n)]);
  const cwd = repositoryWith(files);
  const spawned = jest.spyOn(require('node:child_process'), 'spawnSync');
  expect((await ltaudit(['check', '.', '--base-ref', 'main'], { cwd })).code).toBe(0);
  expect(spawned.mock.calls.filter(([, [command]]) => command === 'cat-file')).toHaveLength(1);
});
