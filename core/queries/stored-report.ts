/** Turns what deployed tables hold into one report. */
import { omit, orderBy, pick, uniq, uniqBy } from 'es-toolkit';
import { withAccess } from '../advice/steps';
import { worstFirst } from '../model/finding';
import { globMatcher, muter } from '../model/mutes';
import type { Coverage, ListedFinding, Report } from '../model/report';
import type { Settings } from '../model/settings';
import { isInDoubt, type Tracked } from '../tracking/life-cycle';
import type { ScanRecord } from '../tracking/scan-record';
import { byText } from '../util/collections';
import { formatTime, list } from '../util/text';
import { iso } from '../util/time';
import { type Missed, targetName } from './coverage';
import { type Contents, type Filters, isWanted, storedCoverage } from './stored-coverage';

export function listed(tracked: Tracked): ListedFinding {
  const { finding, status, firstSeen, lastSeen, resolvedAt, resolution, timeline } = tracked;
  return { ...finding, status, firstSeen, lastSeen, resolvedAt, ...(resolution && { resolution }), timeline };
}

/** Why an open finding may no longer be as it is stored. */
function reasonForDoubt(tracked: Tracked, scan: ScanRecord | undefined, state?: Coverage['state']): string | undefined {
  if (!scan || state === 'stale') return 'Its account and region have not been scanned recently';
  if (tracked.lastSeen >= scan.scannedAt) return undefined;
  if (isInDoubt(tracked, scan.gaps)) return 'The last scan could not read everything that this finding depends on';
  return tracked.cleanScans > 0
    ? 'The last scan did not find it, and it will be resolved if the next scans agree'
    : undefined;
}

/** A finding that the last scan did not confirm says so, and loses its outlook, which is a forecast from old data. */
function listedWithDoubts(scans: ScanRecord[], coverage: Coverage[]): (tracked: Tracked) => ListedFinding {
  const scanOf = new Map(scans.map((scan) => [targetName(scan), scan]));
  const stateOf = new Map(coverage.map((place) => [targetName(place), place.state]));
  return (tracked) => {
    const place = targetName(tracked.finding);
    const reason = tracked.status === 'open' && reasonForDoubt(tracked, scanOf.get(place), stateOf.get(place));
    if (!reason) return listed(tracked);
    const unconfirmed = `${reason}. This is how it was at ${formatTime(Date.parse(tracked.lastSeen))}.`;
    return { ...listed(tracked), outlook: undefined, unconfirmed };
  };
}

const matchesAny = (patterns: string[] = ['*']) => {
  const matchers = patterns.map(globMatcher);
  return (text: string): boolean => matchers.some((matches) => matches(text));
};

/** Two deployments may audit one region, or one may have taken it over. Then open wins over resolved, and newer over older. */
function eachFindingOnce(contents: Contents[]): Tracked[] {
  const all = contents.flatMap(({ findings }) => findings);
  const bestFirst = orderBy(all, [({ status }) => status === 'open', 'lastSeen'], ['desc']);
  return uniqBy(bestFirst, ({ finding }) => finding.id);
}

function findingsIn(contents: Contents[], filters: Filters): Tracked[] {
  const isRule = matchesAny(filters.rule);
  const isResource = globMatcher(filters.resource ?? '*');
  const isOwner = matchesAny(filters.owner?.map((pattern) => pattern.toLowerCase()));
  return eachFindingOnce(contents)
    .filter(({ finding }) => isWanted(finding, filters) && isRule(finding.rule))
    .filter(({ finding: { resource } }) => isResource(resource.name) || isResource(resource.id))
    .filter(({ finding: { owner } }) => !filters.owner || (owner !== undefined && isOwner(owner.toLowerCase())))
    .filter(({ openedAt, resolvedAt }) => Date.parse(resolvedAt ?? openedAt) >= (filters.since ?? 0));
}

/** A mistyped owner would otherwise look like a team with nothing to fix. */
function ownerNotes(contents: Contents[], filters: Filters): string[] {
  const others = findingsIn(contents, { ...filters, owner: undefined });
  if (others.length === 0) return [];
  const owners = uniq(others.flatMap(({ finding }) => finding.owner ?? [])).sort(byText);
  return [
    `No finding has that owner. ${owners.length > 0 ? `The owners are ${list(owners, 10)}.` : 'No finding has an owner.'}`,
  ];
}

export function storedReport(contents: Contents[], missed: Missed[], filters: Filters, now: number): Report {
  const { scans, coverage, gaps: uncovered } = storedCoverage(contents, missed, filters, now);
  const gaps = [...uncovered, ...scans.flatMap((scan) => scan.gaps)];
  const accessTo = new Map(contents.map(({ account, access }) => [account, access]));
  const findings = findingsIn(contents, filters)
    .map(listedWithDoubts(scans, coverage))
    .map((finding) => withAccess(finding, accessTo.get(finding.account) ?? {}))
    .sort(worstFirst);
  return {
    schemaVersion: 1,
    asOf: iso(now),
    targets: scans.map((scan) => pick(scan, ['account', 'region', 'notes', 'skipped', 'unread'])),
    coverage,
    complete: gaps.length === 0,
    gaps,
    skipped: [],
    notes: uniq([
      ...contents.flatMap(({ notes = [] }) => notes),
      ...(filters.owner && findings.length === 0 ? ownerNotes(contents, filters) : []),
    ]),
    findings,
  };
}

/** Stored findings have the mutes that the deployed scans had. These are the ones that other mutes may also match. */
export function matchedByMutes(mutes: Settings['mute'], findings: ListedFinding[], now: number): ListedFinding[] {
  // Tags are not stored, so a mute by tag may apply to anything that its other parts match.
  const withoutTags = mutes.map((mute) => omit(mute, ['tag']));
  const reasonForMuting = muter(withoutTags, now);
  return findings.filter((finding) => finding.status === 'open' && !finding.muted && reasonForMuting(finding, {}));
}
