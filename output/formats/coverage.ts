/** The start of the table: which accounts are being audited and which are not, in a few lines however many there are. */
import { compact, uniq } from 'es-toolkit';
import type { Coverage } from '../../core/model/report';
import { groupBy, type Some } from '../../core/util/collections';
import { count, duration, formatNumber, list } from '../../core/util/text';
import { joinLines, type Paint, wrapped } from '../text';
import type { View } from '../view';
import { known } from '../view/wording';

/** In the order in which they are listed. */
const STATE_NAMES: Record<Coverage['state'], string> = {
  stale: 'stale',
  failed: 'failed',
  denied: 'denied',
  'not-deployed': 'not deployed',
  partial: 'in part',
  scanned: 'scanned',
};

/** Up to this many accounts in one state get a line each. */
const MOST_LINES = 8;

const label = (text = ''): string => `  ${text}`.padEnd(16);

const byAccount = (coverage: readonly Coverage[]): Some<Coverage>[] => [
  ...groupBy(coverage, ({ account }) => account).values(),
];

/** "last scanned 5 minutes ago", for the region that was scanned longest ago. */
function lastScan(coverage: readonly Coverage[], now: number): string | undefined {
  const times = coverage.flatMap(({ scannedAt }) => (scannedAt ? Date.parse(scannedAt) : []));
  if (times.length === 0) return undefined;
  const ago = `${duration(now - times.reduce((a, b) => Math.min(a, b)))} ago`;
  return uniq(times).length > 1 ? `the oldest scan ${ago}` : `last scanned ${ago}`;
}

const regionNames = (coverage: Coverage[]): string =>
  list(uniq(coverage.flatMap(({ region }) => known(region) ?? [])), 3);

function accountLine(regions: Some<Coverage>, now: number): string {
  const [{ account, accountName }] = regions;
  const place = compact([account, accountName && `(${accountName})`, regionNames(regions)]).join(' ');
  const missing = uniq(regions.flatMap((row) => row.missing ?? []));
  return compact([place, lastScan(regions, now), missing.length > 0 && `without ${list(missing, 3)}`]).join(', ');
}

/** Every account that was not scanned is named, however many there are. The scanned ones are only counted. */
function stateLines(coverage: Some<Coverage>, now: number): string[] {
  const accounts = byAccount(coverage);
  if (accounts.length <= MOST_LINES) return accounts.map((regions) => accountLine(regions, now));
  const counted = compact([count(accounts.length, 'account'), regionNames(coverage)]).join(' in ');
  const summary = compact([counted, lastScan(coverage, now)]).join(', ');
  if (coverage[0].state === 'scanned') return [summary];
  return [`${summary}:`, accounts.map(([{ account }]) => account).join(' ')];
}

export function coverageText({ coverage = [], asOf }: View, paint: Paint): string {
  const now = Date.parse(asOf);
  const accounts = byAccount(coverage);
  const [first] = accounts;
  if (!first) return '';
  const audited = accounts.filter((regions) => regions.every(({ state }) => state === 'scanned')).length;
  if (accounts.length === 1 && audited === 1) return wrapped(`${accountLine(first, now)}.`, 'Coverage: ');
  const byState = groupBy(coverage, ({ state }): string => state);
  const states = Object.entries(STATE_NAMES).flatMap(([state, name]) => {
    const alike = byState.get(state);
    if (!alike) return [];
    const text = joinLines(stateLines(alike, now).map((line, index) => wrapped(line, label(index === 0 ? name : ''))));
    return state === 'scanned' ? text : text.replace(name, paint(state === 'partial' ? 'yellow' : 'red', name));
  });
  return joinLines(`Coverage: ${formatNumber(audited)} of ${count(accounts.length, 'account')} scanned.`, states);
}
