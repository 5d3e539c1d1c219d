/** A pull request comment or a job summary. */
import type { CheckReport } from '../../core/changes/report';
import type { ListedFinding } from '../../core/model/report';
import type { Some } from '../../core/util/collections';
import { clip, count, formatNumber, sentences, toSafeLine } from '../../core/util/text';
import { jointFix } from '../alerts/grouping';
import { byDeclaration, place, summary, toFix } from './summary';

/** GitHub takes 65,536 characters in a comment. The rest is room for what a workflow adds. */
const MAX_MARKDOWN_BYTES = 60_000;
const MOST_REMARKS = 15;
const WORD_JOINER = '\u2060';

/** Nothing in it is markup, and it mentions nobody and links to nothing. */
const text = (words: string): string =>
  toSafeLine(words)
    .replace(/[\\`*_[\]<>&~|$]/g, '\\$&')
    .replace(/[@#]|:(?=\S)|\bwww/gi, `$&${WORD_JOINER}`);

/** A backtick would end the span. */
const code = (words: string): string => `\`${clip(toSafeLine(words), 300).replaceAll('`', "'")}\``;

/** For ltaudit's own advice, which marks its code with backticks. */
const advice = (words: string): string =>
  words
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 ? code(part) : text(part)))
    .join('');

function findingLine({ severity, rule, title, outlook, muteReason }: ListedFinding): string {
  const state = muteReason ? `${severity}, muted` : `**${severity}**`;
  return `- ${state} ${code(rule)}: ${text(sentences(title, outlook, muteReason && `Reason: ${muteReason}`))}`;
}

function section(findings: Some<ListedFinding>): string {
  const [worst] = findings;
  const [where, fix] = [place(worst), jointFix(toFix(findings))];
  const heading = `#### ${code(worst.resource.name)}${where && ` (${code(where)})`}`;
  return [heading, findings.map(findingLine).join('\n'), fix && `**Fix.** ${advice(fix)}`].filter(Boolean).join('\n\n');
}

function remarks(label: string, lines: string[]): string[] {
  const shown = lines.slice(0, MOST_REMARKS).map((line) => `- **${label}:** ${advice(clip(line, 400))}`);
  const rest = lines.length - shown.length;
  return shown.length > 0 ? [[...shown, ...(rest > 0 ? [`- and ${formatNumber(rest)} more`] : [])].join('\n')] : [];
}

/** What does not fit is left out from the end, where the least severe findings are. */
export function toMarkdown(report: CheckReport): string {
  const gaps = report.gaps.map(({ message }) => message);
  const notes = remarks('Note', report.notes);
  const parts = ['### ltaudit check', summary(report), ...remarks('Gap', gaps)];
  const resources = byDeclaration(report.findings);
  let bytes = Buffer.byteLength([...parts, ...notes].join('\n\n'));
  for (const [index, findings] of resources.entries()) {
    const part = section(findings);
    bytes += Buffer.byteLength(part) + 2;
    if (bytes > MAX_MARKDOWN_BYTES) {
      parts.push(
        `Left out for size: ${count(resources.length - index, 'more resource')}. \`--format json\` has them all.`,
      );
      break;
    }
    parts.push(part);
  }
  return [...parts, ...notes].join('\n\n');
}
