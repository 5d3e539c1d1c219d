import { joinLines, joinParagraphs } from '../text';
import type { Digest } from './digest';
import { describeDigest, type Instruction, type Paragraph, TEST_NOTICE } from './wording';

const withCommands = ({ text, commands }: Instruction): string[] => [text, ...commands];

const paragraphText = ({ heading, lines, fix, link, mute }: Paragraph): string =>
  joinLines(heading, lines, fix.flatMap(withCommands), link, mute.flatMap(withCommands));

/** Plain text with no columns and no wrapping of its own, so that it reads well on a phone. */
export function mailText(digest: Digest): string {
  const { paragraphs, rest, gapLines } = describeDigest(digest);
  return joinParagraphs(
    digest.test && TEST_NOTICE,
    `Account ${digest.account}, region ${digest.region}`,
    paragraphs.map(paragraphText),
    rest,
    joinLines(gapLines),
    joinLines('To list every finding:', digest.listCommand),
  );
}
