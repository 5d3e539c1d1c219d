/** The one view of a report that every format is drawn from. It is plain data: `wording.ts` and the formats word it. */
import type { Target } from '../../core/model/finding';
import type { Coverage, Gap, ListedFinding, Report } from '../../core/model/report';
import { type Group, groupByResource } from './groups';
import { type JointRemarks, jointRemarks } from './remarks';
import { mostUrgentFirst } from './urgency';
import { LIMITS, type Limit, tally, type Verdict } from './verdict';

export interface View extends JointRemarks {
  asOf: string;
  /** The accounts and regions that were read. */
  targets: Target[];
  /** The options that narrowed the list, as they were typed. */
  filters?: string[];
  verdict: Verdict;
  /** Each account and region that was asked about. A scan of one region has none. */
  coverage?: Coverage[];
  /** By account id, where the organization gave a name. */
  accountNames: Record<string, string>;
  /** The most urgent first. */
  findings: ListedFinding[];
  groups: Group<ListedFinding>[];
  gaps: Gap[];
}

const wasScanned = ({ state }: Coverage): boolean => ['scanned', 'partial'].includes(state);

export function viewOf(report: Report): View {
  const { asOf, targets, filters, coverage = [], gaps } = report;
  const findings = report.findings.toSorted(mostUrgentFirst);
  const remarks = jointRemarks(report);
  const applies: Record<Limit, boolean> = {
    incomplete: !report.complete || gaps.length > 0 || !coverage.every(wasScanned),
    filtered: Boolean(filters?.length),
    'no-account': targets.length === 0,
    'unread-input': remarks.unread.length > 0,
    'skipped-rules': remarks.skipped.length > 0,
  };
  return {
    asOf,
    targets: targets.map(({ account, region }) => ({ account, region })),
    filters,
    verdict: { ...tally(findings), limits: LIMITS.filter((limit) => applies[limit]) },
    coverage: report.coverage,
    accountNames: Object.fromEntries(
      coverage.flatMap(({ account, accountName }) => (accountName ? [[account, accountName]] : [])),
    ),
    findings,
    groups: groupByResource(findings, ({ status }) => status === 'open'),
    gaps,
    ...remarks,
  };
}

/** A report of one account and region names it once. Otherwise each resource and gap says where it is. */
export const hasSeveralTargets = ({ targets, coverage = [] }: View): boolean =>
  targets.length > 1 || coverage.length > 1;

/** The time from when a stored finding was first seen until it was resolved, or until the report was made. */
export const age = ({ firstSeen, resolvedAt }: ListedFinding, { asOf }: Pick<View, 'asOf'>): number | undefined =>
  firstSeen ? Math.max(0, Date.parse(resolvedAt ?? asOf) - Date.parse(firstSeen)) : undefined;
