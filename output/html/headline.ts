import type { Severity } from '../../core/model/finding';
import { count } from '../../core/util/text';
import type { Limit, Verdict } from '../view/verdict';

/** For each reason why a report may lack findings: the headline when it has none, and the ending when it has some. */
const WORDS: Record<Limit, { none: string; some?: string }> = {
  incomplete: { none: 'Incomplete: no open findings in what could be read', some: 'in an incomplete report' },
  filtered: { none: 'No open findings in this filtered report', some: 'in a filtered report' },
  'no-account': { none: 'No account was read' },
  'unread-input': { none: 'No open findings in the part that was read' },
  'skipped-rules': { none: 'No open findings from the rules that ran' },
};

/** The report in one line. It is `clear` only when everything was read and checked. */
export function headline({ open, worstOpen, limits }: Verdict): { tone: Severity | 'clear' | 'partial'; text: string } {
  const words = limits[0] && WORDS[limits[0]];
  if (worstOpen) return { tone: worstOpen, text: [count(open, 'open finding'), words?.some].filter(Boolean).join(' ') };
  return words ? { tone: 'partial', text: words.none } : { tone: 'clear', text: 'No open findings' };
}
