/** For a person at a terminal: what happens to the nodes, the findings by resource, and what was not checked. */
import type { ListedFinding } from '../../core/model/report';
import { sentences, toSafeLine } from '../../core/util/text';
import { remarksText } from '../formats/remarks';
import { findingText, fixLines } from '../formats/table';
import { joinLines, joinParagraphs, type Paint, wrapped } from '../text';
import type { Group } from '../view/groups';
import { type CheckView, type Surroundings, toFix } from './view';
import { describeFields, describePlace, describeResult, describeTotals } from './wording';

/** It is not wrapped, so that its place can be clicked. */
function heading({ resource, location }: ListedFinding): string {
  const place = describePlace(location);
  return toSafeLine(place ? `${resource.name} (${place})` : resource.name);
}

function groupText(group: Group<ListedFinding>, view: CheckView, paint: Paint): string {
  const [first] = group.findings;
  const lines = group.findings.flatMap((finding) => {
    // The heading gives the first finding's line, so the others name theirs.
    const line = finding.location?.line;
    const title = sentences(finding.title, finding.outlook, line !== first.location?.line && `(line ${line})`);
    const fields = describeFields(finding).map((field) => wrapped(field, ' '.repeat(14)));
    return [findingText({ ...finding, title }, view, paint), ...fields];
  });
  return joinLines(paint('bold', heading(first)), lines, fixLines(toFix(group)));
}

export const toCheckTable = (view: CheckView, { paint }: Surroundings): string =>
  joinParagraphs(
    joinLines(describeTotals(view).map((line) => paint('bold', wrapped(line)))),
    view.groups.map((group) => groupText(group, view, paint)),
    remarksText(view, paint),
    wrapped(describeResult(view)),
  );
