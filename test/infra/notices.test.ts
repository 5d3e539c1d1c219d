import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { notices } from '../../scripts/notices';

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
  const text = notices([
    metafile(bundled('@scope/a', 'MIT', { LICENSE: 'Shared text' }), { 'lambda/own.ts': { bytesInOutput: 1 } }),
    metafile(
      bundled('b', 'MIT', { 'license.md': 'Shared text' }),
      bundled('b/node_modules/c', 'Apache-2.0', { LICENSE: 'Apache text', 'NOTICE.txt': 'Notice text' }),
      bundled('bare', 'ISC'),
      bundled('shaken-out', 'MIT', { LICENSE: 'Unused text' }, 0),
    ),
  ]);
  expect(text).toContain('@scope/a 1.0.0 (MIT)\nb 1.0.0 (MIT)\n\nShared text');
  expect(text).toContain('c 1.0.0 (Apache-2.0)\n\nApache text\n\nNotice text');
  expect(text).toContain('bare 1.0.0 (ISC)\n\nLicensed under ISC');
  expect(text).not.toContain('Unused text');
});

test('refuses a package with no licence at all', () => {
  expect(() => notices([metafile(bundled('closed', undefined))])).toThrow('closed states no licence');
});
