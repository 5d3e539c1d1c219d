import { atLeast, type Severity } from '../core/model/finding';
import type { Gap, Report } from '../core/model/report';

export const EXIT = { done: 0, failed: 1, couldNotRun: 2, gaps: 3 } as const;

export const exitForGaps = (gaps: readonly Gap[]): number => (gaps.length > 0 ? EXIT.gaps : EXIT.done);

export function exitFor({ findings, gaps }: Report, failOn: Severity | undefined): number {
  const fails =
    failOn && findings.some(({ severity, status, muted }) => status === 'open' && !muted && atLeast(severity, failOn));
  return fails ? EXIT.failed : exitForGaps(gaps);
}
