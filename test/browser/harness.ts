import { accessSync, constants, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import type { Report } from '../../core/model/report';
import { toHtml as viewToHtml } from '../../output/html/html';
import { viewOf } from '../../output/view';
import { buildReportPage } from '../../scripts/build-report-page';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const QUIET = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function findChromium(): string {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const found = process.env.CHROMIUM || NAMES.flatMap((name) => folders.map((dir) => join(dir, name))).find(isProgram);
  if (!found) throw new Error('These tests need Chromium. Put it on PATH, or set CHROMIUM to its path.');
  return found;
}

/** Bundles the page, and starts a browser to read reports in. */
export async function startReader() {
  const executablePath = findChromium();
  const folder = mkdtempSync(join(tmpdir(), 'ltaudit-report-'));
  await buildReportPage(folder);
  const [script, style] = ['page.js', 'page.css'].map((name) => readFileSync(join(folder, name), 'utf8'));
  const toHtml = (report: Report) => viewToHtml(viewOf(report), { script, style });
  const browser = await chromium.launch({ executablePath, args: QUIET });

  async function open(
    report: Report,
    { fragment = '', ...options }: BrowserContextOptions & { fragment?: string } = {},
  ) {
    const file = join(folder, 'report.html');
    writeFileSync(file, toHtml(report));
    const url = pathToFileURL(file).href;
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, offline: true, ...options });
    page.setDefaultTimeout(20_000);
    /** Requests, script errors and breaches of the page's policy. */
    const problems: string[] = [];
    page.on('request', (request) => request.url().split('#')[0] !== url && problems.push(`request: ${request.url()}`));
    page.on('pageerror', (error) => problems.push(`error: ${error.message}`));
    page.on('console', (message) => message.type() === 'error' && problems.push(`console: ${message.text()}`));
    await page.goto(url + fragment);
    return { page, problems };
  }

  return {
    toHtml,
    open,
    closePages: () => Promise.all(browser.contexts().map((context) => context.close())),
    async stop() {
      await browser.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** The names of the resources that the page lists. */
export const names = (page: Page) => page.locator('h3').allTextContents();

type Reader = Awaited<ReturnType<typeof startReader>>;

/** A reader for the tests of one file. */
export function useReader(): Pick<Reader, 'open' | 'toHtml'> {
  let reader: Reader;
  beforeAll(async () => {
    reader = await startReader();
  });
  afterEach(() => reader?.closePages());
  afterAll(() => reader?.stop());
  return { open: (...given) => reader.open(...given), toHtml: (report) => reader.toHtml(report) };
}
