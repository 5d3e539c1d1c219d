/**
 * The package declares no dependencies, since it bundles them, so `npm sbom` and vulnerability scanners see none.
 * This CycloneDX document lists them. It has no timestamp or serial number, so that equal builds give equal files.
 */
function component({ name, version, license }, type = 'library') {
  const purl = `pkg:npm/${name.replace('@', '%40')}@${encodeURIComponent(version)}`;
  const [, group, bareName] = name.match(/^(?:(@[^/]+)\/)?(.+)$/);
  const licenses = license && [/\s/.test(license) ? { expression: license } : { license: { id: license } }];
  return { type, 'bom-ref': purl, group, name: bareName, version, purl, licenses };
}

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

module.exports = { sbom };
