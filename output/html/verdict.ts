import { SEVERITIES, type Severity } from '../../core/model/finding';
import type { ListedFinding, Report } from '../../core/model/report';
import { count } from '../../core/util/text';

export type State = 'open' | 'muted' | 'resolved';

export const findingState = ({ status, muted }: ListedFinding): State =>
  status === 'open' && muted ? 'muted' : status;

/** What a report says about how much it covers. */
export type Reach = Omit<Report, 'findings'>;

export const isIncomplete = ({ complete, gaps, coverage = [] }: Reach): boolean =>
  !complete || gaps.length > 0 || coverage.some(({ state }) => state !== 'scanned');

/** Each reason why a report may lack findings, the gravest first, with its headline for no findings and for some. */
const LIMITS: { applies: (reach: Reach) => boolean; none: string; some?: string }[] = [
  {
    applies: isIncomplete,
    none: 'Incomplete read: no open findings in the part that was read',
    some: 'in an incomplete read',
  },
  {
    applies: ({ filters = [] }) => filters.length > 0,
    none: 'No open findings in this filtered export',
    some: 'in a filtered export',
  },
  { applies: ({ targets }) => targets.length === 0, none: 'No account was read' },
  { applies: ({ unread = [] }) => unread.length > 0, none: 'No open findings in the part that was read' },
  { applies: ({ skipped }) => skipped.length > 0, none: 'No open findings from the rules that ran' },
];

/** Whether everything was read, every rule ran, and no finding was filtered out. */
export const isWhole = (reach: Reach): boolean => !LIMITS.some(({ applies }) => applies(reach));

export interface Verdict {
  /** `clear` only for a whole report. */
  tone: Severity | 'clear' | 'partial';
  text: string;
}

/** The report in one line. */
export function verdict(findings: ListedFinding[], reach: Reach): Verdict {
  const open = findings.filter((finding) => findingState(finding) === 'open');
  const worst = SEVERITIES.findLast((level) => open.some(({ severity }) => severity === level));
  const limit = LIMITS.find(({ applies }) => applies(reach));
  if (worst) return { tone: worst, text: [count(open.length, 'open finding'), limit?.some].filter(Boolean).join(' ') };
  return limit ? { tone: 'partial', text: limit.none } : { tone: 'clear', text: 'No open findings' };
}
