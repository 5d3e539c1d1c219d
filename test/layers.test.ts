import { layerProblems } from '../scripts/check-layers';

test.each([
  ['core/history/loops.ts', "import { a } from '../advice/steps';"],
  ['core/usage/users.ts', "import type { Loop } from '../history/loops';"],
  ['core/changes/index.ts', "export { a } from '../rules';"],
  ['output/formats/csv.ts', "const late = await import('../../cli/terminal');"],
  ['lambda/run.ts', "import '../cli/options';"],
  ['core/new-folder/a.ts', ''],
])('%s may not have: %s', (path, text) => {
  expect(layerProblems(path, text)).toHaveLength(1);
});

test('a file may import from its own folder, from those below, and from packages', () => {
  const text = ['./rule', '../advice/steps', '../../package.json', 'zod'].map((from) => `import a from '${from}';`);
  expect(layerProblems('core/rules/public-ip.ts', text.join('\n'))).toEqual([]);
});
