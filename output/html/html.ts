import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import escapeHtml from 'escape-html';
import type { Report } from '../../core/model/report';
import { formatTime } from '../../core/util/text';
import { pageData } from './data';
import { verdict } from './verdict';

/** This runs inside dist/ltaudit.js, and the build puts the page's files in dist/report/. */
const built = (name: string): string => readFileSync(join(__dirname, 'report', name), 'utf8');

const allow = (source: string): string => `'sha256-${hash('sha256', source, 'base64')}'`;

/** With no `<` left in it, no name can end the element or open a comment. */
const embed = (value: unknown): string => JSON.stringify(value).replaceAll('<', '\\u003c');

/** The whole report as one page, whose policy lets it run its own script and load nothing. */
export function toHtml(report: Report): string {
  const script = built('page.js');
  const style = built('page.css');
  const policy = [
    "default-src 'none'",
    `script-src ${allow(script)}`,
    `style-src ${allow(style)}`,
    // For the empty icon, without which a browser asks the server for one.
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  const headline = escapeHtml(verdict(report.findings, report).text);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">
<title>ltaudit: ${headline}, ${formatTime(Date.parse(report.asOf))}</title>
<style>${style}</style>
</head>
<body>
<noscript><h1>${headline}</h1><p>Save this report and open it in a browser with JavaScript to read it.</p></noscript>
<div id="page"></div>
<script type="application/json" id="data">${embed(pageData(report))}</script>
<script>${script}</script>
</body>
</html>
`;
}
