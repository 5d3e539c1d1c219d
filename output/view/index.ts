/** The one view of a report that every format is drawn from. It is plain data: `wording.ts` and the formats word it. */
import type { Target } from '../../core/model/finding';
import type { ListedFinding, Report } from '../../core/model/report';
import { type Group, groupByResource } from './groups';
import { type JointRemarks, jointRemarks } from './remarks';
import { mostUrgentFirst } from './urgency';
import { type Verdict, verdictOf } from './verdict';

export interface View extends Pick<Report, 'asOf' | 'filters' | 'coverage' | 'gaps'>, JointRemarks {
  /** The accounts and regions that were read. */
  targets: Target[];
  verdict: Verdict;
  /** By account id, where the organization gave a name. */
  accountNames: Record<string, string>;
  /** The most urgent first. */
  findings: ListedFinding[];
  groups: Group<ListedFinding>[];
}

export function viewOf(report: Report): View {
  const { asOf, targets, filters, coverage, gaps } = report;
  const findings = report.findings.toSorted(mostUrgentFirst);
  const remarks = jointRemarks(report);
  const names = coverage?.flatMap(({ account, accountName }) => (accountName ? [[account, accountName]] : []));
  return {
    asOf,
    targets: targets.map(({ account, region }) => ({ account, region })),
    filters,
    verdict: verdictOf(report, remarks),
    coverage,
    accountNames: Object.fromEntries(names ?? []),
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
