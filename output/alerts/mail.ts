import type { Digest } from './digest';
import { describeDigest, type Instruction, TEST_NOTICE } from './wording';

const withCommands = ({ text, commands }: Instruction): string[] => [text, ...commands];

/** Plain text with no columns and no wrapping of its own, so that it reads well on a phone. */
export function mailText(digest: Digest): string {
  const { paragraphs, rest, gapLines } = describeDigest(digest);
  const blocks = [
    [digest.test && TEST_NOTICE],
    [`Account ${digest.account}, region ${digest.region}`],
    ...paragraphs.map(({ heading, lines, fix, link, mute }) => [
      heading,
      ...lines,
      ...fix.flatMap(withCommands),
      link,
      ...mute.flatMap(withCommands),
    ]),
    [rest],
    gapLines,
    ['To list every finding:', digest.listCommand],
  ];
  return blocks
    .map((lines) => lines.filter(Boolean).join('\n'))
    .filter(Boolean)
    .join('\n\n');
}
