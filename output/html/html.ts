import { hash } from 'node:crypto';
import escapeHtml from 'escape-html';
import { formatTime } from '../../core/util/text';
import type { View } from '../view';
import { pageData } from './data';
import { headline } from './headline';

/** The folder `page`, as the build has bundled it. */
export interface PageAssets {
  script: string;
  style: string;
}

const allow = (source: string): string => `'sha256-${hash('sha256', source, 'base64')}'`;

/** With no `<` left in it, no name can end the element or open a comment. */
const embed = (value: unknown): string => JSON.stringify(value).replaceAll('<', '\\u003c');

/** The whole report as one page, whose policy lets it run its own script and load nothing. */
export function toHtml(view: View, { script, style }: PageAssets): string {
  const policy = [
    "default-src 'none'",
    `script-src ${allow(script)}`,
    `style-src ${allow(style)}`,
    // For the empty icon, without which a browser asks the server for one.
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  const title = escapeHtml(headline(view.verdict).text);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">
<title>ltaudit: ${title}, ${formatTime(Date.parse(view.asOf))}</title>
<style>${style}</style>
</head>
<body>
<noscript><h1>${title}</h1><p>Save this report and open it in a browser with JavaScript to read it.</p></noscript>
<div id="page"></div>
<script type="application/json" id="data">${embed(pageData(view))}</script>
<script>${script}</script>
</body>
</html>
`;
}
