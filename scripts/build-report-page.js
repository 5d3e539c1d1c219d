/** Bundles the script and the styles that every HTML report carries inside it. */
const { join } = require('node:path');
const { build } = require('esbuild');

const buildReportPage = (outdir = 'dist/report') =>
  build({
    absWorkingDir: join(__dirname, '..'),
    entryPoints: [
      { in: 'output/html/page/main.tsx', out: 'page' },
      { in: 'output/html/page/styles/index.css', out: 'page' },
    ],
    outdir,
    bundle: true,
    minify: true,
    // Reports get passed around without the package's notices, so each carries those of the libraries in it.
    footer: {
      js: '/*! Preact, (c) Jason Miller, and es-toolkit, (c) Viva Republica, Inc: MIT License. D3, (c) Mike Bostock: ISC License. */',
    },
    target: ['chrome110', 'firefox115', 'safari16'],
    metafile: true,
    logLevel: 'warning',
  });

module.exports = { buildReportPage };
