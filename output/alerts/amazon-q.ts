/** A digest as a custom notification of Amazon Q Developer in chat applications, which drops any other message. */
import { clip } from '../../core/util/text';
import type { Digest } from './digest';
import { describeDigest, type Instruction, MOST_PARAGRAPHS, type Paragraph, subjectLine, TEST_NOTICE } from './wording';

const DESCRIPTION_LENGTH = 8000;
const BRIEF_LINE_LENGTH = 500;
const BRIEF_LINES = 5;

/** Slack and Teams share no way to escape markup, so its characters are replaced with ones that look like them. */
const LOOK_ALIKES: Record<string, string> = { '<': '‹', '>': '›', '*': '∗', '~': '∼', _: 'ˍ', '@': '＠' };
const WORD_JOINER = '\u2060';

/** Text that mentions nobody, hides no link and opens no code block. An underscore inside a word is not markup. */
const asText = (text: string): string =>
  text
    .replace(/[<>*~@]|(?<![a-z\d])_|_(?![a-z\d])/gi, (mark) => LOOK_ALIKES[mark] ?? '')
    .replace(/`+/g, '`')
    // These would start an entity, a link's address or an emoji.
    .replace(/&(?=#?\w+;)|\](?=\()|(?<!\w):(?=[\w+-]+:)/g, `$&${WORD_JOINER}`);

/** A command must not be altered, so one that the chat application could alter, or take for a mention, is left out. */
function codeBlock(commands: string[]): string {
  const lines = commands.join('\n');
  return /[<>@`]|&#?\w+;/.test(lines)
    ? 'This command cannot be shown in chat. Run `ltaudit findings` to see it.'
    : `\`\`\`\n${lines}\n\`\`\``;
}

const instructionLines = ({ text, commands }: Instruction): string[] =>
  commands.length > 0 ? [asText(text), codeBlock(commands)] : [asText(text)];

const inFull = ({ heading, lines, fix, link, mute }: Paragraph): string[] => [
  `*${asText(heading)}*`,
  ...lines.map(asText),
  ...fix.flatMap(instructionLines),
  ...(link ? [link] : []),
  ...mute.flatMap(instructionLines),
];

const shortened = (lines: string[]): string[] =>
  lines.slice(0, BRIEF_LINES).map((line) => clip(asText(line), BRIEF_LINE_LENGTH));

const inBrief = ({ heading, lines }: Paragraph): string[] => [
  ...shortened([heading, ...lines]),
  'The rest is too long for chat.',
];

function description(digest: Digest, resources: number, layOut: (paragraph: Paragraph) => string[]): string {
  const { paragraphs, rest, gapLines } = describeDigest(digest, resources);
  return [
    digest.test ? [TEST_NOTICE] : [],
    ...paragraphs.map(layOut),
    rest ? [rest] : [],
    shortened(gapLines),
    instructionLines({ text: 'To list every finding:', commands: [digest.listCommand] }),
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('  \n'))
    .join('\n\n');
}

/** Amazon Q refuses a description that is too long, so the least urgent resources are only counted. */
function fittingDescription(digest: Digest): string {
  for (let resources = MOST_PARAGRAPHS; resources > 0; resources -= 1) {
    const text = description(digest, resources, inFull);
    if (text.length <= DESCRIPTION_LENGTH) return text;
  }
  return description(digest, 1, inBrief);
}

export function amazonQNotification(digest: Digest) {
  const title = asText(subjectLine(digest));
  return {
    version: '1.0',
    source: 'custom',
    content: { textType: 'client-markdown', title, description: fittingDescription(digest) },
    metadata: { summary: title, enableCustomActions: false },
  };
}
