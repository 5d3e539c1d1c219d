/** For a person at a terminal: what happens to the nodes, the findings by resource, and what was not checked. */
import type { ListedFinding } from '../../core/model/report';

import { sentences, toSafeLine } from '../../core/util/text';
import { remarksText } from '../formats/remarks';
import { findingText, fixLines } from '../formats/table';
import { wrapped } from '../text';
import type { Group } from '../view/groups';
import { type CheckView, type Surroundings, toFix } from './view';
import { describeFields, describePlace, describeResult, describeTotals } from './wording';

/** It is not wrapped, so that its place can be clicked. */
function heading({ resource, location }: ListedFinding): string {
  const place = describePlace(location);
  return toSafeLine(place ? `${resource.name} (${place})` : resource.name);
}

export function toCheckTable(view: CheckView, { paint }: Surroundings): string {
  function body(group: Group<ListedFinding>): string {
    const lines = group.findings.flatMap((finding) => {
      // The heading gives the first finding's line, so the others name theirs.
      const line = finding.location?.line;
      const title = sentences(
        finding.title,
        finding.outlook,
        line !== group.findings[0].location?.line && `(line ${line})`,
      );
      const fields = describeFields(finding).map((field) => wrapped(field, ' '.repeat(14)));
      return [findingText({ ...finding, title, outlook: undefined }, view, paint), ...fields];
    });
    return [...lines, ...fixLines(toFix(group))].join('\n');
  }

  // Wrapping is slow, and a large repository has the same finding on many resources.
  const bodies = new Map<string, string>();
  const resources = view.groups.map((group) => {
    const key = JSON.stringify(group.findings, [
      'severity',
      'rule',
      'title',
      'outlook',
      'fix',
      'muteReason',
      'location',
      'line',
      'evidence',
      'changes',
      'field',
      'before',
      'after',
    ]);
    const text = bodies.get(key) ?? body(group);
    bodies.set(key, text);
    return `${paint('bold', heading(group.findings[0]))}\n${text}`;
  });
  const totals = describeTotals(view).map((line) => paint('bold', wrapped(line)));
  return [totals.join('\n'), ...resources, remarksText(view, paint), wrapped(describeResult(view))]
    .filter(Boolean)
    .join('\n\n');
}
