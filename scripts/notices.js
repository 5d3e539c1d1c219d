/** The bundles hold copies of other packages, whose licences ask that their texts travel with them. */
const { readdirSync, readFileSync } = require('node:fs');
const { join } = require('node:path');

const PACKAGE_FOLDER = /^(?:.*\/)?node_modules\/(?:@[^/]+\/)?[^/]+/;
const LEGAL_FILE = /^(licen[cs]e|copying|notice)\b/i;
const RULE = '-'.repeat(80);

/** The folders of the packages that have code in any output. */
function bundledFolders(metafiles) {
  const inputs = metafiles.flatMap(({ outputs }) =>
    Object.values(outputs).flatMap((out) => Object.entries(out.inputs)),
  );
  const paths = inputs.filter(([, { bytesInOutput }]) => bytesInOutput > 0).map(([path]) => path);
  return new Set(paths.flatMap((path) => path.match(PACKAGE_FOLDER) ?? []));
}

function describe(folder) {
  const read = (file) => readFileSync(join(folder, file), 'utf8').replaceAll('\r\n', '\n').trim();
  const { name, version, license, author } = JSON.parse(read('package.json'));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LEGAL_FILE.test(entry.name))
    .map((entry) => entry.name)
    .sort()
    .map(read);
  if (texts.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const by = author ? `, by ${author.name ?? author}` : '';
  return {
    title: `${name} ${version}${license ? ` (${license})` : ''}`,
    text: texts.join('\n\n') || `Licensed under ${license}${by}. The package holds no licence file.`,
  };
}

/** The licence texts of the packages in esbuild's metafiles, each text once. */
function notices(metafiles) {
  const titlesByText = new Map();
  for (const { title, text } of [...bundledFolders(metafiles)].sort().map(describe))
    titlesByText.set(text, (titlesByText.get(text) ?? new Set()).add(title));
  const sections = [...titlesByText].map(([text, titles]) => `${RULE}\n${[...titles].join('\n')}\n\n${text}\n`);
  return ['ltaudit bundles the packages below.\n', ...sections].join('\n');
}

module.exports = { notices };
