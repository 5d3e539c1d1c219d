import { toSafeLine } from '../../core/util/text';
import { type Digest, GAPS_HEADING, type Instruction, summarize, TEST_NOTICE } from './digest';

const withCommands = ({ text, commands }: Instruction): string[] => [text, ...commands];

/** Plain text with no columns and no wrapping of its own, so that a phone can flow it. */
export function mailText(digest: Digest): string {
  const { paragraphs, rest } = summarize(digest);
  const blocks = [
    [digest.test && TEST_NOTICE],
    [`Account ${digest.account}, region ${digest.region}`],
    ...paragraphs.map(({ heading, lines, fix, link, mute }) => [
      heading,
      ...lines,
      ...fix.flatMap(withCommands),
      link,
      ...(mute ? withCommands(mute) : []),
    ]),
    [rest],
    digest.gaps.length > 0 ? [`${GAPS_HEADING}:`, ...digest.gaps.map(({ message }) => toSafeLine(message))] : [],
    ['To list every finding:', digest.listCommand],
  ];
  return blocks
    .map((lines) => lines.filter(Boolean).join('\n'))
    .filter(Boolean)
    .join('\n\n');
}
