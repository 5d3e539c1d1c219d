/** The order in which findings are listed. */
import { type Finding, type RuleId, rank, worstFirst } from '../../core/model/finding';

/** Something is already failing or exposed. */
const HURTS_NOW: readonly RuleId[] = [
  'cannot-launch',
  'failing-loop',
  'instance-churn',
  'needless-roll',
  'nodegroup-stuck',
  'refresh-stuck',
  'throttle-risk',
  'user-data-secret',
];

/** The next launch or update fails, or gets the wrong settings. */
const HURTS_AT_NEXT_LAUNCH: readonly RuleId[] = [
  'dangling-reference',
  'settings-dropped',
  'version-flapping',
  'will-fail',
];

/** Nobody knows when the next launch is. Most groups have one within a day. */
const DAYS_TO_NEXT_LAUNCH = 1;
const NO_DEADLINE = Number.MAX_SAFE_INTEGER;

function daysUntilItHurts({ rule, evidence, status }: Finding & { status?: string }): number {
  if (status === 'resolved') return NO_DEADLINE;
  if (typeof evidence.daysToQuota === 'number') return evidence.daysToQuota;
  if (evidence.foreseen || HURTS_AT_NEXT_LAUNCH.includes(rule)) return DAYS_TO_NEXT_LAUNCH;
  return HURTS_NOW.includes(rule) ? 0 : NO_DEADLINE;
}

/** By severity, and within one severity by how soon the finding hurts. */
export const mostUrgentFirst = (a: Finding, b: Finding): number =>
  rank(b.severity) - rank(a.severity) || daysUntilItHurts(a) - daysUntilItHurts(b) || worstFirst(a, b);
