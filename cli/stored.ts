/** Turns what deployed tables hold into one report. */
import { uniq } from 'es-toolkit';
import { listed, type ScanRecord } from '../adapters/store/findings';
import { strayNotes } from '../adapters/store/items';
import { worstFirst } from '../core/model/finding';
import type { ListedFinding, Report } from '../core/model/report';
import type { Tracked } from '../core/tracking/life-cycle';
import { globMatcher } from '../core/tracking/mutes';
import { byText } from '../core/util/collections';
import { list } from '../core/util/text';
import { iso } from '../core/util/time';
import type { Missed, Place } from './coverage';
import { isWanted, storedCoverage } from './stored-coverage';

/** One deployment's table, and where that is. */
export interface Contents extends Place {
  /** The regions that it audits, where its parameter was read. */
  regions?: string[];
  findings: Tracked[];
  scans: ScanRecord[];
  strays?: string[];
}

export interface Filters {
  rule?: string[];
  account?: string[];
  inRegion?: string[];
  resource?: string;
  owner?: string[];
  since?: number;
}

const matchesAny = (patterns: string[] = ['*']) => {
  const matchers = patterns.map(globMatcher);
  return (text: string): boolean => matchers.some((matches) => matches(text));
};

function findingsIn(contents: Contents[], filters: Filters): ListedFinding[] {
  const isRule = matchesAny(filters.rule);
  const isResource = globMatcher(filters.resource ?? '*');
  const isOwner = matchesAny(filters.owner?.map((pattern) => pattern.toLowerCase()));
  const matching = contents
    .flatMap(({ findings }) => findings)
    .filter(({ finding }) => isWanted(finding, filters) && isRule(finding.rule))
    .filter(({ finding: { resource } }) => isResource(resource.name) || isResource(resource.id))
    .filter(({ finding: { owner } }) => !filters.owner || (owner !== undefined && isOwner(owner.toLowerCase())))
    .filter(({ openedAt, resolvedAt }) => Date.parse(resolvedAt ?? openedAt) >= (filters.since ?? 0));
  // Two deployments may audit one region, or one may have taken it over. Then open wins over resolved.
  matching.sort((a, b) => byText(b.status, a.status) || byText(a.lastSeen, b.lastSeen));
  return [...new Map(matching.map((tracked) => [tracked.finding.id, listed(tracked)])).values()].sort(worstFirst);
}

/** A mistyped owner would otherwise look like a team with nothing to fix. */
function ownerNotes(contents: Contents[], filters: Filters): string[] {
  const others = findingsIn(contents, { ...filters, owner: undefined });
  if (others.length === 0) return [];
  const owners = uniq(others.flatMap(({ owner }) => owner ?? [])).sort(byText);
  return [`No finding has that owner. ${owners.length > 0 ? `The owners are ${list(owners, 10)}.` : 'None has any.'}`];
}

/** A scan record that does not say what it left unread comes from a release with fewer sources and rules. */
const OLDER_SCANNER = 'the sources that the deployed ltaudit is too old to know';

export function storedReport(contents: Contents[], missed: Missed[], filters: Filters, now: number): Report {
  const { scans, coverage, gaps: uncovered } = storedCoverage(contents, missed, filters, now);
  const gaps = [...uncovered, ...scans.flatMap((scan) => scan.gaps)];
  const findings = findingsIn(contents, filters);
  return {
    schemaVersion: 1,
    asOf: iso(now),
    targets: scans.map(({ account, region, notes, skipped, unread = [OLDER_SCANNER] }) => ({
      account,
      region,
      notes,
      skipped,
      unread,
    })),
    coverage,
    complete: gaps.length === 0,
    gaps,
    skipped: [],
    notes: uniq([
      ...strayNotes(contents.flatMap(({ strays = [] }) => strays)),
      ...(filters.owner && findings.length === 0 ? ownerNotes(contents, filters) : []),
    ]),
    findings,
  };
}
