/** Which accounts and regions the deployed tables have a recent scan of. For any other, having no findings means nothing. */
import { orderBy, uniq, uniqBy } from 'es-toolkit';
import type { Access } from '../advice/commands';
import type { Target } from '../model/finding';
import type { Coverage, Gap } from '../model/report';
import type { Tracked } from '../tracking/life-cycle';
import type { ScanRecord } from '../tracking/scan-record';
import { duration, formatTime } from '../util/text';
import { MINUTE, SECOND } from '../util/time';
import { byTarget, type Missed, missedPlace, type Place, scanCoverage, targetName } from './coverage';

/** One deployment's table, and where that is. */
export interface Contents extends Place {
  /** The regions that it audits, where its parameter was read. */
  regions?: string[];
  findings: Tracked[];
  scans: ScanRecord[];
  /** How it was reached, which the commands in its fixes must repeat. */
  access?: Access;
  notes?: string[];
}

export interface Filters {
  rule?: string[];
  account?: string[];
  inRegion?: string[];
  resource?: string;
  owner?: string[];
  since?: number;
}

const PERIODS_UNTIL_STALE = 3;

export const isWanted = ({ account, region }: Target, filters: Filters): boolean =>
  (filters.account?.includes(account) ?? true) && (filters.inRegion?.includes(region) ?? true);

type Row = { coverage: Coverage; gap?: Gap };

const uncovered = (place: Place, reason: 'stale' | 'not-deployed', message: string, scannedAt?: string): Missed =>
  missedPlace({ ...place, scannedAt }, { source: 'table', reason, message });

/** The age counts from the scan's end, since one scan can last longer than a period. */
function scannedRow(place: Place, scan: ScanRecord, now: number): Row {
  const { scannedAt, periodMinutes, tookSeconds } = scan;
  const began = Date.parse(scannedAt);
  if (now - began - tookSeconds * SECOND <= PERIODS_UNTIL_STALE * periodMinutes * MINUTE)
    return { coverage: scanCoverage(place, scan) };
  const when = `${duration(now - began)} ago, at ${formatTime(began)}`;
  const message = `${targetName(place)} was last scanned ${when}, so its findings are stale. See "No finished scan" in the runbook.`;
  return uncovered(place, 'stale', message, scannedAt);
}

function neverScanned(place: Place): Missed {
  const advice = 'Unless it was deployed just now, see "No finished scan" in the runbook.';
  return uncovered(place, 'stale', `No finished scan of ${targetName(place)} is stored. ${advice}`);
}

/** `--account` and `--in-region` only filter, so the place may well have a deployment that was not read. */
function notLookedFor(place: Place, lookedIn: Target[]): Missed {
  const advice = lookedIn.some(({ account }) => account === place.account)
    ? `If it has one of its own, pass --region ${place.region}.`
    : 'To read that account, pass --org, --profile or --role-arn.';
  return uncovered(place, 'not-deployed', `No deployment that was read audits ${targetName(place)}. ${advice}`);
}

/** The places that a table should have a scan of: those that its deployment audits, and those with open findings. */
function expectedPlaces({ account, region, regions, scans, findings }: Contents): Target[] {
  const audited = regions ?? (scans.length === 0 ? [region] : []);
  const withFindings = findings.filter(({ status }) => status === 'open').map(({ finding }) => finding);
  return [...audited.map((code) => ({ account, region: code })), ...withFindings];
}

/** What `--account` and `--in-region` ask about, given the places where a deployment was looked for. */
function askedPlaces(lookedIn: Target[], { account, inRegion }: Filters): Target[] {
  const accounts = account ?? uniq(lookedIn.map((place) => place.account));
  if (inRegion) return accounts.flatMap((id) => inRegion.map((region) => ({ account: id, region })));
  const elsewhere = accounts.filter((id) => !lookedIn.some((place) => place.account === id));
  return elsewhere.map((id) => ({ account: id, region: lookedIn[0]?.region ?? 'unknown' }));
}

const newestScans = (scans: ScanRecord[]): ScanRecord[] =>
  uniqBy(orderBy(scans, ['scannedAt'], ['desc']), targetName).sort(byTarget);

/** One row for each account and region, a gap for each that was not scanned recently, and the newest scan of each. */
export function storedCoverage(contents: Contents[], missed: Missed[], filters: Filters, now: number) {
  const tried = [...contents, ...missed.map(({ coverage }) => coverage)];
  const names = new Map(tried.map((place) => [place.account, place.accountName]));
  const named = ({ account, region }: Target): Place => ({ account, region, accountName: names.get(account) });
  const wanted = (target: Target) => isWanted(target, filters);
  const scans = newestScans(contents.flatMap((table) => table.scans).filter(wanted));
  // A table that could not be read may hold any region's findings, so it is a gap whichever region is asked about.
  const unread = missed.filter(
    ({ coverage: { state, account } }) =>
      state !== 'not-deployed' && (account === 'unknown' || (filters.account?.includes(account) ?? true)),
  );
  const isUnread = ({ account }: Target) => unread.some(({ coverage }) => coverage.account === account);
  const lookedIn = [...tried, ...scans];

  // Of the rows for one place the first counts, so a region that is audited from another needs no deployment of its own.
  const candidates: Row[] = [
    ...scans.map((scan) => scannedRow(named(scan), scan, now)),
    ...contents
      .flatMap(expectedPlaces)
      .filter(wanted)
      .map((target) => neverScanned(named(target))),
    ...unread,
    ...missed.filter(({ coverage }) => coverage.state === 'not-deployed' && wanted(coverage)),
    ...askedPlaces(lookedIn, filters)
      .filter((target) => !isUnread(target))
      .map((target) => notLookedFor(named(target), lookedIn)),
  ];
  const placeOf = ({ coverage }: Row) => (coverage.account === 'unknown' ? coverage : targetName(coverage));
  const rows = uniqBy(candidates, placeOf).sort((a, b) => byTarget(a.coverage, b.coverage));
  const gaps = uniq([...rows, ...unread]).flatMap(({ gap }) => gap ?? []);
  return { scans, coverage: rows.map(({ coverage }) => coverage), gaps };
}
