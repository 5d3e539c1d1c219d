/** How bad a report is, and how far it can be trusted. */
import { SEVERITIES, type Severity } from '../../core/model/finding';
import type { Coverage, ListedFinding, Report } from '../../core/model/report';
import type { JointRemarks } from './remarks';

/** The reasons why a report may lack findings, the most serious first. */
const LIMITS = ['incomplete', 'filtered', 'no-account', 'unread-input', 'skipped-rules'] as const;
export type Limit = (typeof LIMITS)[number];

export interface Verdict {
  total: number;
  muted: number;
  /** The worst severity first, and only those that occur. Muted and resolved findings count too. */
  bySeverity: { severity: Severity; count: number }[];
  /** Neither muted nor resolved. */
  open: number;
  worstOpen?: Severity;
  /** Only when this is empty does "no findings" mean that all is well. */
  limits: Limit[];
}

export const findingState = ({ status, muted }: ListedFinding): 'open' | 'muted' | 'resolved' =>
  status === 'open' && muted ? 'muted' : status;

export const isOpen = (finding: ListedFinding): boolean => findingState(finding) === 'open';

const wasScanned = ({ state }: Coverage): boolean => state === 'scanned' || state === 'partial';

export function verdictOf(report: Report, { unread, skipped }: JointRemarks): Verdict {
  const { findings, complete, gaps, targets, coverage = [], filters = [] } = report;
  const applies: Record<Limit, boolean> = {
    incomplete: !complete || gaps.length > 0 || !coverage.every(wasScanned),
    filtered: filters.length > 0,
    'no-account': targets.length === 0,
    'unread-input': unread.length > 0,
    'skipped-rules': skipped.length > 0,
  };
  const open = findings.filter(isOpen);
  return {
    total: findings.length,
    muted: findings.filter(({ muted }) => muted).length,
    bySeverity: SEVERITIES.toReversed()
      .map((severity) => ({ severity, count: findings.filter((finding) => finding.severity === severity).length }))
      .filter(({ count }) => count > 0),
    open: open.length,
    worstOpen: SEVERITIES.findLast((level) => open.some(({ severity }) => severity === level)),
    limits: LIMITS.filter((limit) => applies[limit]),
  };
}
