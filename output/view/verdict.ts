/** How bad a report is, and how far it can be trusted. */
import { SEVERITIES, type Severity } from '../../core/model/finding';
import type { ListedFinding } from '../../core/model/report';

/** The reasons why a report may lack findings, the most serious first. */
export const LIMITS = ['incomplete', 'filtered', 'no-account', 'unread-input', 'skipped-rules'] as const;
export type Limit = (typeof LIMITS)[number];

export interface Tally {
  total: number;
  muted: number;
  /** The worst severity first, and only those that occur. Muted and resolved findings count too. */
  bySeverity: { severity: Severity; count: number }[];
  /** Neither muted nor resolved. */
  open: number;
  worstOpen?: Severity;
}

export interface Verdict extends Tally {
  /** Only when this is empty does "no findings" mean that all is well. */
  limits: Limit[];
}

export const findingState = ({ status, muted }: ListedFinding): 'open' | 'muted' | 'resolved' =>
  status === 'open' && muted ? 'muted' : status;

export const isOpen = (finding: ListedFinding): boolean => findingState(finding) === 'open';

export function tally(findings: readonly ListedFinding[]): Tally {
  const open = findings.filter(isOpen);
  return {
    total: findings.length,
    muted: findings.filter(({ muted }) => muted).length,
    bySeverity: SEVERITIES.toReversed()
      .map((severity) => ({ severity, count: findings.filter((finding) => finding.severity === severity).length }))
      .filter(({ count }) => count > 0),
    open: open.length,
    worstOpen: SEVERITIES.findLast((level) => open.some(({ severity }) => severity === level)),
  };
}
