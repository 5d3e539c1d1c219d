import { stringify } from 'csv-stringify/sync';
import { consoleLink } from '../../core/model/links';
import type { ListedFinding } from '../../core/model/report';
import { toSafeLine } from '../../core/util/text';
import { DAY } from '../../core/util/time';
import { escapeControls } from '../text';
import { age, type View } from '../view';
import { jointSteps } from '../view/steps';
import { known, STEP_NAMES } from '../view/wording';

type Cell = (finding: ListedFinding, view: View) => string | undefined;

const ageInDays: Cell = (finding, view) => {
  const span = age(finding, view);
  return span === undefined ? undefined : (span / DAY).toFixed(1);
};

const stepLines: Cell = (finding) =>
  jointSteps([finding])
    .flatMap(({ step, text, commands }) => [`${STEP_NAMES[step]}: ${text}`, ...commands])
    .join('\n');

/** A new column goes at the end, since programs may read them by position. */
const COLUMNS: Record<string, Cell> = {
  severity: ({ severity }) => severity,
  status: ({ status }) => status,
  rule: ({ rule }) => rule,
  account: ({ account }) => account,
  region: ({ region }) => region,
  resourceType: ({ resource }) => resource.type,
  resourceName: ({ resource }) => resource.name,
  resourceId: ({ resource }) => resource.id,
  resourceArn: ({ resource }) => resource.arn,
  title: ({ title }) => title,
  since: ({ since }) => since,
  tool: ({ cause }) => cause.tool,
  principal: ({ cause }) => cause.principal,
  causeInferred: ({ cause }) => String(cause.inferred ?? false),
  outlook: ({ outlook }) => outlook,
  fix: ({ fix }) => fix,
  muted: ({ muted }) => String(muted ?? false),
  muteReason: ({ muteReason }) => muteReason,
  firstSeen: ({ firstSeen }) => firstSeen,
  lastSeen: ({ lastSeen }) => lastSeen,
  resolvedAt: ({ resolvedAt }) => resolvedAt,
  link: (finding) => known(finding.region) && consoleLink(finding),
  evidence: ({ evidence }) => JSON.stringify(evidence),
  id: ({ id }) => id,
  owner: ({ owner }) => owner,
  accountName: ({ account }, { accountNames }) => accountNames[account],
  ageDays: ageInDays,
  steps: stepLines,
  resolution: ({ resolution }) => resolution,
};

const rows = (view: View, clean: (text: string) => string): string[][] => [
  Object.keys(COLUMNS),
  ...view.findings.map((finding) => Object.values(COLUMNS).map((cell) => clean(cell(finding, view) ?? ''))),
];

const onOneLine = (text: string): string => toSafeLine(escapeControls(text));

/** For a terminal: each finding stays on one line, so that a name cannot fake a row or overwrite its own. */
export const toScreenCsv = (view: View): string => stringify(rows(view, onOneLine), { escape_formulas: true });

/** A header, then a row for each finding. Control characters are escaped, since a file may be shown with `cat`. */
export function toCsv(view: View): string {
  return stringify(rows(view, escapeControls), {
    // Without a byte order mark, Excel reads the file in the machine's own code page.
    bom: true,
    escape_formulas: true,
    record_delimiter: 'windows',
    // Spreadsheets also break at these, and what follows the break could start a formula.
    quoted_match: /[\r\n\t;]/,
  });
}
