/** The formats of `scan` and `findings`. To add one, write a function of the view and list it here. */
import { type PageAssets, toHtml } from '../html/html';
import type { Paint } from '../text';
import type { View } from '../view';
import { toAsff } from './asff';
import { toCsv } from './csv';
import { toJson } from './json';
import { toOcsf } from './ocsf';
import { toTable } from './table';

export type Format = (view: View, paint: Paint, loadPage: () => PageAssets) => string;

export const FORMATS = {
  table: toTable,
  json: toJson,
  csv: toCsv,
  ocsf: toOcsf,
  asff: toAsff,
  html: (view, _, loadPage) => toHtml(view, loadPage()),
} satisfies Record<string, Format>;
