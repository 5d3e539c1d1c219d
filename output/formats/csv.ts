import { stringify } from 'csv-stringify/sync';
import { escapeControls } from '../../cli/terminal';
import { consoleLink } from '../../core/model/links';
import type { ListedFinding, Report } from '../../core/model/report';
import { toSafeLine } from '../../core/util/text';
import { DAY } from '../../core/util/time';
import { jointSteps, STEP_NAMES } from '../alerts/grouping';
import { accountName, age, known } from './facts';

type Cell = (finding: ListedFinding, report: Report) => string | undefined;

const ageInDays: Cell = (finding, report) => {
  const span = age(finding, report);
  return span === undefined ? undefined : (span / DAY).toFixed(1);
};

const stepLines: Cell = (finding) =>
  jointSteps([finding])
    .flatMap(({ step, text, commands = [] }) => [`${STEP_NAMES[step]}: ${text}`, ...commands])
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
  accountName,
  ageDays: ageInDays,
  steps: stepLines,
  resolution: ({ resolution }) => resolution,
};

const rows = (report: Report, clean: (text: string) => string): string[][] => [
  Object.keys(COLUMNS),
  ...report.findings.map((finding) => Object.values(COLUMNS).map((cell) => clean(cell(finding, report) ?? ''))),
];

/** One line a finding, so that no name can pass for a row of its own or overwrite the one that it is in. */
export const toScreenCsv = (report: Report): string =>
  stringify(
    rows(report, (text) => toSafeLine(escapeControls(text))),
    { escape_formulas: true },
  );

/** A header, then a row for each finding. Through `cat` or a pipe, a file reaches a terminal too. */
export function toCsv(report: Report): string {
  return stringify(rows(report, escapeControls), {
    // Without the mark, Excel reads the file in the machine's own code page.
    bom: true,
    escape_formulas: true,
    record_delimiter: 'windows',
    // Spreadsheets also break at these, and what follows the break could start a formula.
    quoted_match: /[\r\n\t;]/,
  });
}
