import type { CheckReport } from '../../core/changes/report';
import type { ListedFinding } from '../../core/model/report';
import type { Some } from '../../core/util/collections';
import { sentences, toSafeLine } from '../../core/util/text';
import { remarksText } from '../formats/remarks';
import { findingText, fixLines } from '../formats/table';
import { type Paint, wrapped } from '../text';
import { viewOf } from '../view';
import { byDeclaration, place, summary, toFix } from './summary';

function heading(finding: ListedFinding): string {
  const where = place(finding);
  return toSafeLine(where ? `${finding.resource.name} (${where})` : finding.resource.name);
}

/** The heading gives the first finding's line, so the others name theirs. */
const withLines = (findings: Some<ListedFinding>): ListedFinding[] =>
  findings.map((finding) => {
    const line = finding.location?.line;
    const title = sentences(finding.title, finding.outlook, line !== findings[0].location?.line && `(line ${line})`);
    return { ...finding, title };
  });

export function toCheckTable(report: CheckReport, paint: Paint): string {
  const view = viewOf(report);
  // Wrapping is slow, and a large repository has the same finding on many resources.
  const bodies = new Map<string, string>();
  function body(findings: ListedFinding[]): string {
    const key = JSON.stringify(findings, ['severity', 'rule', 'title', 'fix', 'muteReason']);
    const text =
      bodies.get(key) ??
      [...findings.map((finding) => findingText(finding, view, paint)), ...fixLines(toFix(findings))].join('\n');
    bodies.set(key, text);
    return text;
  }

  // A heading is not wrapped, so that its place can be clicked.
  const resources = byDeclaration(report.findings).map(
    (findings) => `${paint('bold', heading(findings[0]))}\n${body(withLines(findings))}`,
  );
  return [...resources, remarksText(view, paint), wrapped(summary(report))].filter(Boolean).join('\n\n');
}
