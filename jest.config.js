/** Packages that ship as ES modules only, which jest has to transform. */
const ES_MODULES = [
  '@exodus/bytes',
  '@secretlint/secretlint-rule-preset-recommend',
  'fast-string-truncated-width',
  'fast-string-width',
  'fast-wrap-ansi',
  'p-limit',
  'shlex',
  'yocto-queue',
];

/** Reading a global in jest's sandbox goes through a proxy, unless it is handed to each module as an argument. */
const HOT_GLOBALS = 'Array Error JSON Map Math Number Object Promise Reflect RegExp Set String Symbol Uint8Array'.split(
  ' ',
);

module.exports = {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  testEnvironment: '<rootDir>/test/support/environment.js',
  sandboxInjectedGlobals: HOT_GLOBALS,
  setupFiles: ['<rootDir>/test/support/setup.ts'],
  testTimeout: 60_000,
  maxWorkers: '100%',
  // Once one concurrent test has ended, jest lets the others load no module, and the CLI loads its commands late.
  maxConcurrency: 1,
  transform: { '\\.[jt]s$': ['@swc/jest', { jsc: { target: 'es2022' }, module: { lazy: true } }] },
  transformIgnorePatterns: [`/node_modules/(?!(.*/node_modules/)?(${ES_MODULES.join('|')})/)`, '<rootDir>/dist/'],
};
