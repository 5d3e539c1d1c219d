/** A pull request comment or a job summary. */
import type { ListedFinding } from '../../core/model/report';
import { clip, count, formatNumber, sentences, toSafeLine } from '../../core/util/text';
import { joinLines, joinParagraphs } from '../text';
import type { Group } from '../view/groups';
import { jointSteps } from '../view/steps';
import { describeRemarks, describeStep } from '../view/wording';
import { type CheckView, type Surroundings, toFix } from './view';
import { describeFields, describePlace, describeResult, describeTotals } from './wording';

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

function findingLines(finding: ListedFinding): string[] {
  const { severity, rule, title, outlook, muteReason } = finding;
  const state = muteReason ? `${severity}, muted` : `**${severity}**`;
  return [
    `- ${state} ${code(rule)}: ${text(sentences(title, outlook, muteReason && `Reason: ${muteReason}`))}`,
    ...describeFields(finding, code).map((field) => `  - ${field}`),
  ];
}

function section(group: Group<ListedFinding>, { fromRepositoryRoot }: Surroundings): string {
  const [{ resource, location }] = group.findings;
  const place = describePlace(location, fromRepositoryRoot);
  return joinParagraphs(
    `#### ${code(resource.name)}${place && ` (${code(place)})`}`,
    joinLines(group.findings.flatMap(findingLines)),
    jointSteps(toFix(group)).map((step) => `**Fix.** ${advice(describeStep(step))}`),
  );
}

function remarks(label: string, lines: string[]): string {
  const shown = lines.slice(0, MOST_REMARKS).map((line) => `- **${label}:** ${advice(clip(line, 400))}`);
  const rest = lines.length - shown.length;
  return joinLines(shown, rest > 0 && `- and ${formatNumber(rest)} more`);
}

/** What does not fit is left out from the end, where the least severe findings are. */
export function toMarkdown(view: CheckView, surroundings: Surroundings): string {
  const gaps = view.gaps.map(({ message }) => message);
  const notes = remarks('Note', describeRemarks(view).notes);
  const totals = describeTotals(view, (name) => code(clip(name, 200))).map((line) => `**${line}**`);
  const parts = ['### ltaudit check', ...totals, describeResult(view), remarks('Gap', gaps)];
  let bytes = Buffer.byteLength(joinParagraphs(parts, notes));
  for (const [index, group] of view.groups.entries()) {
    const part = section(group, surroundings);
    bytes += Buffer.byteLength(part) + 2;
    if (bytes > MAX_MARKDOWN_BYTES) {
      parts.push(
        `Left out for size: ${count(view.groups.length - index, 'more resource')}. \`--format json\` has them all.`,
      );
      break;
    }
    parts.push(part);
  }
  return joinParagraphs(parts, notes);
}
