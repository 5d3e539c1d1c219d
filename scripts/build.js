/** `npm run build` bundles everything that ships into dist/, so that the package has no dependencies to install. */
const { execSync } = require('node:child_process');
const { rmSync, writeFileSync } = require('node:fs');
const { build } = require('esbuild');
const { buildReportPage } = require('./build-report-page');
const { bundledPackages, notices, sbom } = require('./bundled-packages');

const FOR_NODE = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  // The SDK's ES modules can be tree-shaken, which halves the load time.
  mainFields: ['module', 'main'],
  // Names stay, so that a stack trace in the log can be read without a source map.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  metafile: true,
  logLevel: 'warning',
  external: ['aws-cdk-lib', 'constructs', 'cdk-nag'],
  outdir: 'dist',
  entryPoints: {
    cli: 'bin/ltaudit.ts',
    app: 'bin/app.ts',
    index: 'infra/index.ts',
    'audit/index': 'lambda/handler.ts',
    'slack/index': 'lambda/slack-handler.ts',
  },
};

/** Node parses all of a bundle before it runs any, so `check` gets a copy of the CLI without the other commands and the AWS clients. */
const ONLY_CHECK = {
  name: 'only-check',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.\/commands\/|\/check-account$/ }, ({ path }) =>
      path === './commands/check' ? undefined : { external: true },
    ),
};

const LAUNCHER = `#!/usr/bin/env node
const readsAccount = process.argv.some((word) => word === '--live' || word.startsWith('--from'));
require(process.argv[2] === 'check' && !readsAccount ? './check.js' : './cli.js');
`;

async function main() {
  rmSync('dist/types', { recursive: true, force: true });
  const results = await Promise.all([
    build(FOR_NODE),
    build({ ...FOR_NODE, entryPoints: { check: 'bin/ltaudit.ts' }, plugins: [ONLY_CHECK] }),
    buildReportPage(),
  ]);
  writeFileSync('dist/ltaudit.js', LAUNCHER, { mode: 0o755 });
  const packages = bundledPackages(results.map(({ metafile }) => metafile));
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', notices(packages));
  writeFileSync('dist/sbom.cdx.json', `${JSON.stringify(sbom(require('../package.json'), packages), null, 2)}\n`);
  // The template is made from the construct, which needs the bundles above.
  execSync('tsx scripts/write-template.ts', { stdio: 'inherit' });
  execSync('tsc --project tsconfig.types.json', { stdio: 'inherit' });
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
