/** The table's opening: which accounts are being audited and which are not, in a few lines however many there are. */

import { uniq } from 'es-toolkit';
import { type Paint, wrapped } from '../../cli/terminal';
import type { Coverage } from '../../core/model/report';
import { groupBy, type Some } from '../../core/util/collections';
import { count, duration, formatNumber, list } from '../../core/util/text';
import { known } from './facts';

/** In the order in which they are listed. */
const STATE_NAMES: Record<Coverage['state'], string> = {
  stale: 'stale',
  failed: 'failed',
  denied: 'denied',
  'not-deployed': 'not deployed',
  scanned: 'scanned',
};

/** Up to this many accounts in one state get a line each. */
const MOST_LINES = 8;

const label = (text = ''): string => `  ${text}`.padEnd(16);

const byAccount = (coverage: readonly Coverage[]): Some<Coverage>[] => [
  ...groupBy(coverage, ({ account }) => account).values(),
];

/** "last scanned 5 minutes ago", going by the region that has waited longest. */
function lastScan(coverage: readonly Coverage[], now: number): string | undefined {
  const times = coverage.flatMap(({ scannedAt }) => (scannedAt ? Date.parse(scannedAt) : []));
  if (times.length === 0) return undefined;
  const ago = `${duration(now - times.reduce((a, b) => Math.min(a, b)))} ago`;
  return uniq(times).length > 1 ? `the oldest scan ${ago}` : `last scanned ${ago}`;
}

function accountLine(regions: Some<Coverage>, now: number): string {
  const [{ account, accountName }] = regions;
  const codes = list(
    regions.flatMap(({ region }) => known(region) ?? []),
    3,
  );
  const place = [account, accountName && `(${accountName})`, codes].filter(Boolean).join(' ');
  return [place, lastScan(regions, now)].filter(Boolean).join(', ');
}

/** However many accounts have a gap, each is named. Those that are scanned need only be counted. */
function stateLines(coverage: Some<Coverage>, now: number): string[] {
  const accounts = byAccount(coverage);
  if (accounts.length <= MOST_LINES) return accounts.map((regions) => accountLine(regions, now));
  const regions = uniq(coverage.flatMap(({ region }) => known(region) ?? []));
  const counted = `${count(accounts.length, 'account')}${regions.length > 0 ? ` in ${list(regions, 3)}` : ''}`;
  const summary = [counted, lastScan(coverage, now)].filter(Boolean).join(', ');
  return coverage[0].state === 'scanned'
    ? [summary]
    : [`${summary}:`, accounts.map(([{ account }]) => account).join(' ')];
}

export function coverageText(coverage: readonly Coverage[], now: number, paint: Paint): string {
  const accounts = byAccount(coverage);
  const [first] = accounts;
  if (!first) return '';
  const audited = accounts.filter((regions) => regions.every(({ state }) => state === 'scanned')).length;
  if (accounts.length === 1 && audited === 1) return wrapped(`${accountLine(first, now)}.`, 'Coverage: ');
  const byState = groupBy(coverage, ({ state }): string => state);
  const states = Object.entries(STATE_NAMES).flatMap(([state, name]) => {
    const alike = byState.get(state);
    if (!alike) return [];
    const text = stateLines(alike, now)
      .map((line, index) => wrapped(line, label(index === 0 ? name : '')))
      .join('\n');
    return state === 'scanned' ? text : text.replace(name, paint('red', name));
  });
  return [`Coverage: ${formatNumber(audited)} of ${count(accounts.length, 'account')} scanned.`, ...states].join('\n');
}
