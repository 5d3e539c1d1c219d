/** GitHub Actions' workflow commands, which show as annotations on a pull request. */
import { atLeast, type Severity } from '../../core/model/finding';
import type { ListedFinding } from '../../core/model/report';
import { clip, sentences, toSafeLine } from '../../core/util/text';
import { describeRemarks } from '../view/wording';
import type { CheckView, Surroundings } from './view';
import { describeFinding, describeResult, describeTotals } from './wording';

type Level = 'error' | 'warning' | 'notice';

/** GitHub shows the first ten annotations of each level in a step, and cuts a message at 4,096 characters. */
const SHOWN_PER_LEVEL = 10;
const MOST_CHARACTERS = 4000;

const escapeText = (text: string): string => toSafeLine(text).replaceAll('%', '%25');
const escapeProperty = (text: string): string => escapeText(text).replaceAll(':', '%3A').replaceAll(',', '%2C');

/** An error is what fails the job. */
function levelFor({ severity, muted }: ListedFinding, failOn: Severity): Level {
  if (!muted && atLeast(severity, failOn)) return 'error';
  return muted || severity === 'info' ? 'notice' : 'warning';
}

export function toAnnotations(view: CheckView, { failOn, fromRepositoryRoot }: Surroundings): string {
  function annotation(level: Level, title: string, text: string, location?: ListedFinding['location']): string {
    const place = location && location.file !== '-' && { file: fromRepositoryRoot(location.file), line: location.line };
    const properties = Object.entries({ ...place, title })
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => `${name}=${escapeProperty(String(value))}`);
    return `::${level} ${properties.join(',')}::${escapeText(clip(text, MOST_CHARACTERS))}`;
  }

  const opening = sentences(...describeTotals(view), ...describeRemarks(view).notes);
  const gaps = view.gaps.map((gap) => annotation('warning', 'ltaudit: not checked', gap.message, gap.location));
  const findings = view.findings.map((finding) => {
    const title = `${finding.rule} (${finding.severity})`;
    const text = describeFinding(finding, MOST_CHARACTERS - 10);
    return annotation(levelFor(finding, failOn), title, text, finding.location);
  });
  return [
    ...(opening ? [annotation('notice', 'ltaudit', opening)] : []),
    // Gaps and findings share the warnings that are shown, so that neither hides all of the other.
    ...gaps.slice(0, SHOWN_PER_LEVEL / 2),
    ...findings,
    ...gaps.slice(SHOWN_PER_LEVEL / 2),
    describeResult(view),
  ].join('\n');
}
