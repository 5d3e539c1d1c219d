/** The bundles hold copies of other packages, whose licences ask that their texts travel with them. */
const { readdirSync, readFileSync } = require('node:fs');
const { join } = require('node:path');

const LEGAL_FILE = /^(licen[cs]e|copying|notice)\b/i;
const RULE = '-'.repeat(80);

function describe({ folder, name, version, license, author }) {
  const read = (file) => readFileSync(join(folder, file), 'utf8').replaceAll('\r\n', '\n').trim();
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

/** The licence texts of these packages, each text once. */
function notices(packages) {
  const titlesByText = new Map();
  for (const { title, text } of packages.map(describe))
    titlesByText.set(text, (titlesByText.get(text) ?? new Set()).add(title));
  const sections = [...titlesByText].map(([text, titles]) => `${RULE}\n${[...titles].join('\n')}\n\n${text}\n`);
  return ['ltaudit bundles the packages below.\n', ...sections].join('\n');
}

module.exports = { notices };
