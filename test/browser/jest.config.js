/** These need Chromium, so `npm test` leaves them out. Run `npx jest --config test/browser/jest.config.js`. */
const base = require('../../jest.config');

module.exports = { ...base, rootDir: '../..', testMatch: ['**/*.browser.ts'] };
