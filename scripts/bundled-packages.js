/** The packages that have code in the bundles, and the two documents that list them: the notices and the SBOM. */
const { readdirSync, readFileSync } = require('node:fs');
const { join } = require('node:path');

const PACKAGE_FOLDER = /^(?:.*\/)?node_modules\/(?:@[^/]+\/)?[^/]+/;

/** Each package's manifest, with its `folder`, from esbuild's metafiles. */
function bundledPackages(metafiles) {
  const inputs = metafiles.flatMap(({ outputs }) =>
    Object.values(outputs).flatMap((out) => Object.entries(out.inputs)),
  );
  const paths = inputs.filter(([, { bytesInOutput }]) => bytesInOutput > 0).map(([path]) => path);
  const folders = new Set(paths.flatMap((path) => path.match(PACKAGE_FOLDER) ?? []));
  return [...folders]
    .sort()
    .map((folder) => ({ ...JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')), folder }));
}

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

/** The licences ask that their texts travel with every copy. Each text is given once. */
function notices(packages) {
  const titlesByText = new Map();
  for (const { title, text } of packages.map(describe))
    titlesByText.set(text, (titlesByText.get(text) ?? new Set()).add(title));
  const sections = [...titlesByText].map(([text, titles]) => `${RULE}\n${[...titles].join('\n')}\n\n${text}\n`);
  return ['ltaudit bundles the packages below.\n', ...sections].join('\n');
}

function component({ name, version, license }, type = 'library') {
  const purl = `pkg:npm/${name.replace('@', '%40')}@${encodeURIComponent(version)}`;
  const [, group, bareName] = name.match(/^(?:(@[^/]+)\/)?(.+)$/);
  const licenses = license && [/\s/.test(license) ? { expression: license } : { license: { id: license } }];
  return { type, 'bom-ref': purl, group, name: bareName, version, purl, licenses };
}

/**
 * The package declares no dependencies, since it bundles them, so `npm sbom` and vulnerability scanners see none.
 * This CycloneDX document lists them. It has no timestamp or serial number, so that equal builds give equal files.
 */
function sbom(product, packages) {
  const root = component(product, 'application');
  // npm can install one release in several folders.
  const components = new Map(packages.map((manifest) => component(manifest)).map((entry) => [entry.purl, entry]));
  return {
    bomFormat: 'CycloneDX',
    specVersion: '1.5',
    version: 1,
    metadata: { component: root },
    components: [...components.values()],
    dependencies: [{ ref: root.purl, dependsOn: [...components.keys()] }],
  };
}

module.exports = { bundledPackages, notices, sbom };
