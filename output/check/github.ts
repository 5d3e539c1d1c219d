/** GitHub Actions' workflow commands, which show as annotations on a pull request. */
import type { CheckReport } from '../../core/changes/report';
import { atLeast, type Severity } from '../../core/model/finding';
import type { ListedFinding } from '../../core/model/report';
import { toSafeLine } from '../../core/util/text';
import { message, summary } from './summary';

type Level = 'error' | 'warning' | 'notice';

const escapeText = (text: string): string => toSafeLine(text).replaceAll('%', '%25');
const escapeProperty = (text: string): string => escapeText(text).replaceAll(':', '%3A').replaceAll(',', '%2C');

function annotation(level: Level, title: string, text: string, location?: ListedFinding['location']): string {
  const properties = Object.entries({ ...(location?.file !== '-' && location), title })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${escapeProperty(String(value))}`);
  return `::${level} ${properties.join(',')}::${escapeText(text)}`;
}

/** An error is what fails the job. */
function levelFor({ severity, muted }: ListedFinding, failOn: Severity): Level {
  if (!muted && atLeast(severity, failOn)) return 'error';
  return muted || severity === 'info' ? 'notice' : 'warning';
}

export const toAnnotations = (report: CheckReport, failOn: Severity): string =>
  [
    ...report.gaps.map((gap) => annotation('warning', 'ltaudit: not read', gap.message, gap.location)),
    ...report.findings.map((finding) =>
      annotation(
        levelFor(finding, failOn),
        `${finding.rule} (${finding.severity})`,
        message(finding),
        finding.location,
      ),
    ),
    // GitHub shows ten notices a step, so the notes share one.
    ...(report.notes.length > 0 ? [annotation('notice', 'ltaudit', report.notes.join(' '))] : []),
    summary(report),
  ].join('\n');
