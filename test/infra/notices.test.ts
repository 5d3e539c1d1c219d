import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bundledPackages, notices, sbom } from '../../scripts/bundled-packages';

const root = mkdtempSync(join(tmpdir(), 'ltaudit-notices-'));
afterAll(() => rmSync(root, { recursive: true }));

/** Installs a package, and returns its entry among a metafile's inputs. */
function bundled(path: string, license: string | undefined, files: Record<string, string> = {}, bytesInOutput = 1) {
  const folder = join(root, 'node_modules', path);
  mkdirSync(folder, { recursive: true });
  const manifest = JSON.stringify({ name: path.split('node_modules/').at(-1), version: '1.0.0', license });
  for (const [name, text] of Object.entries({ ...files, 'package.json': manifest }))
    writeFileSync(join(folder, name), text);
  return { [`${folder}/lib/index.js`]: { bytesInOutput } };
}
const metafile = (...inputs: object[]) => ({ outputs: { 'out.js': { inputs: Object.assign({}, ...inputs) } } });

test('gives each text once, under the packages that have code in a bundle', () => {
  const text = notices(
    bundledPackages([
      metafile(bundled('@scope/a', 'MIT', { LICENSE: 'Shared text' }), { 'lambda/own.ts': { bytesInOutput: 1 } }),
      metafile(
        bundled('b', 'MIT', { 'license.md': 'Shared text' }),
        bundled('b/node_modules/c', 'Apache-2.0', { LICENSE: 'Apache text', 'NOTICE.txt': 'Notice text' }),
        bundled('bare', 'ISC'),
        bundled('shaken-out', 'MIT', { LICENSE: 'Unused text' }, 0),
      ),
    ]),
  );
  expect(text).toContain('@scope/a 1.0.0 (MIT)\nb 1.0.0 (MIT)\n\nShared text');
  expect(text).toContain('c 1.0.0 (Apache-2.0)\n\nApache text\n\nNotice text');
  expect(text).toContain('bare 1.0.0 (ISC)\n\nLicensed under ISC');
  expect(text).not.toContain('Unused text');
});

test('refuses a package with no licence at all', () => {
  expect(() => notices(bundledPackages([metafile(bundled('closed', undefined))]))).toThrow('closed states no licence');
});

test('the SBOM names each bundled release once, by its package URL', () => {
  const twice = [bundled('@scope/a', 'MIT'), bundled('b/node_modules/@scope/a', 'MIT')];
  const packages = bundledPackages([metafile(...twice, bundled('b', '(MIT OR ISC)'), bundled('unused', 'MIT', {}, 0))]);
  const { components, dependencies } = sbom({ name: 'ltaudit', version: '9.0.0', license: 'MIT' }, packages);
  expect(components).toMatchObject([
    { group: '@scope', name: 'a', purl: 'pkg:npm/%40scope/a@1.0.0', licenses: [{ license: { id: 'MIT' } }] },
    { name: 'b', purl: 'pkg:npm/b@1.0.0', licenses: [{ expression: '(MIT OR ISC)' }] },
  ]);
  expect(dependencies).toEqual([{ ref: 'pkg:npm/ltaudit@9.0.0', dependsOn: components.map(({ purl }) => purl) }]);
});
