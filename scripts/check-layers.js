/** Part of `npm run lint`: a folder may import only from the folders below it in this list. Biome finds cycles of files. */
const { readdirSync, readFileSync } = require('node:fs');
const { posix } = require('node:path');

/** Folders on one line may not import each other. */
const LAYERS = [
  ['bin'],
  ['cli', 'lambda', 'infra'],
  ['adapters'],
  ['output'],
  ['core/evaluate'],
  ['core/queries'],
  ['core/tracking'],
  ['core/rules'],
  ['core/changes'],
  ['core/advice'],
  ['core/attribution'],
  ['core/history'],
  ['core/usage'],
  ['core/errors'],
  ['core/launch'],
  ['core/model'],
  ['core/secrets'],
  ['core/util'],
];

const RELATIVE_IMPORT = /(?:\bfrom |\bimport\(?\s*)'(\.[^']*)'/g;

const folderOf = (path) => /^(?:core\/)?[^/.]+/.exec(path)?.[0];
const depthOf = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));

/** What is wrong with one source file's place and imports. */
function layerProblems(path, text) {
  const folder = folderOf(path);
  if (depthOf(folder) < 0) return [`${path}: add ${folder} to the list in scripts/check-layers.js.`];
  return [...text.matchAll(RELATIVE_IMPORT)]
    .map(([, specifier]) => posix.join(posix.dirname(path), specifier))
    .filter((target) => !target.endsWith('.json'))
    .filter((target) => folderOf(target) !== folder && depthOf(folderOf(target)) <= depthOf(folder))
    .map((target) => `${path} imports ${target}, but ${folder} may import only from the folders below it.`);
}

if (require.main === module) {
  const roots = new Set(LAYERS.flat().map((folder) => folder.split('/')[0]));
  const problems = [...roots]
    .flatMap((root) => readdirSync(root, { recursive: true }).map((name) => `${root}/${name.replaceAll('\\', '/')}`))
    .filter((path) => /\.tsx?$/.test(path))
    .flatMap((path) => layerProblems(path, readFileSync(path, 'utf8')));
  for (const problem of problems) console.error(problem);
  process.exitCode = problems.length > 0 ? 1 : 0;
}

module.exports = { layerProblems };
