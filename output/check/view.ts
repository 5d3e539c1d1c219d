/** The view of a report, with what only `check` adds to it. */
import type { CheckReport } from '../../core/changes/report';
import type { Severity } from '../../core/model/finding';
import type { ListedFinding } from '../../core/model/report';
import type { Paint } from '../text';
import { type View, viewOf } from '../view';
import type { Group } from '../view/groups';

export type CheckView = Omit<View, 'gaps'> &
  Pick<CheckReport, 'gaps' | 'checked' | 'totals' | 'comparesSides' | 'uncompared' | 'alreadyInBase'>;

/** What the formats need to know about where they are printed. */
export interface Surroundings {
  paint: Paint;
  failOn: Severity;
  /** GitHub reads every path from the top of the repository, wherever the command ran. */
  fromRepositoryRoot(file: string): string;
}

export function checkViewOf(report: CheckReport): CheckView {
  const { gaps, checked, totals, comparesSides, uncompared, alreadyInBase } = report;
  return { ...viewOf(report), gaps, checked, totals, comparesSides, uncompared, alreadyInBase };
}

/** An accepted finding needs no fix, and neither does a roll that is only for information. */
export const toFix = ({ findings }: Group<ListedFinding>): ListedFinding[] =>
  findings.filter(({ muted, rule, severity }) => !muted && !(rule === 'planned-roll' && severity === 'info'));
