import { attempt, compact } from 'es-toolkit';
import * as z from 'zod';
import { isRecord } from '../../core/util/collections';
import { clip, count, toSafeLine } from '../../core/util/text';
import type { Digest } from './digest';
import { describeDigest, type Instruction, MOST_PARAGRAPHS, type Paragraph, subjectLine, TEST_NOTICE } from './wording';

interface Text {
  type: 'plain_text' | 'mrkdwn';
  text: string;
  emoji?: false;
  verbatim?: true;
}
type Block = { type: 'header' | 'section'; text: Text } | { type: 'context'; elements: Text[] };

export interface SlackMessage {
  /** What notifications show. */
  text: string;
  mrkdwn: false;
  blocks: Block[];
}

const HEADER_LENGTH = 150;
const SECTION_LENGTH = 3000;
const BRIEF_LENGTH = 200;
const MOST_BLOCKS = 50;
/** Each takes up to two blocks, and the rest of a message about one resource takes up to 13. */
const MOST_INSTRUCTIONS = 18;
/** Slack documents no limit for a whole message, but is reported to refuse much more than this. */
const MESSAGE_LENGTH = 10_000;

const SEE_THEM = 'Run `ltaudit findings` to see them.';

/** Slack reads `<…>` as a mention or a link anywhere in a message. Clipping must not leave half an entity. */
const escaped = (text: string, most: number): string =>
  clip(text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'), most).replace(/&[a-z]*…$/, '…');

const plain = (text: string, most = SECTION_LENGTH): Text => ({
  type: 'plain_text',
  text: escaped(text, most),
  emoji: false,
});
const markup = (text: string): Text => ({ type: 'mrkdwn', text, verbatim: true });
const header = (text: string): Block => ({ type: 'header', text: plain(text, HEADER_LENGTH) });
const section = (text: Text): Block => ({ type: 'section', text });
const context = (text: Text): Block => ({ type: 'context', elements: [text] });

/** Backticks show as code, unless Slack would also read part of a name as formatting. */
const withCode = (text: string, most = SECTION_LENGTH): Text =>
  /[*_~]|:\S+:/.test(text.replace(/`[^`]*`/g, '')) ? plain(text, most) : markup(escaped(text, most));

/** Commands are shown whole or not at all, since one that is cut short may do something else. */
function commandBlock(commands: string[], most: number): Block {
  const lines = commands.join('\n');
  const whole = escaped(lines, Number.POSITIVE_INFINITY);
  const fenced = `\`\`\`\n${whole}\n\`\`\``;
  if (fenced.length > most) return context(plain(`The commands are too long for Slack. ${SEE_THEM}`));
  return section(lines.includes('`') ? plain(lines) : markup(fenced));
}

/** `most` is the length that one block may have. */
function paragraphBlocks({ heading, lines, fix, link, mute }: Paragraph, most: number): Block[] {
  const instructionBlocks = ({ text, commands }: Instruction) => [
    section(withCode(text, most)),
    ...(commands.length > 0 ? [commandBlock(commands, most)] : []),
  ];
  const leftOut = fix.length - MOST_INSTRUCTIONS;
  const linked = link && `<${escaped(link, SECTION_LENGTH)}|Open in the AWS console>`;
  return [
    header(heading),
    section(plain(lines.join('\n'), most)),
    ...fix.slice(0, MOST_INSTRUCTIONS).flatMap(instructionBlocks),
    ...(leftOut > 0 ? [context(plain(`Slack has no room for ${count(leftOut, 'more step')}. ${SEE_THEM}`))] : []),
    ...(linked && linked.length <= most ? [context(markup(linked))] : []),
    ...mute.flatMap(instructionBlocks),
  ];
}

function layOut(digest: Digest, inFull: number, most: number): SlackMessage {
  const { paragraphs, rest, gapLines } = describeDigest(digest);
  const inBrief = paragraphs.slice(inFull).map(({ heading, lines }) => clip(`${heading}. ${lines[0]}`, BRIEF_LENGTH));
  const blocks: Block[] = [
    context(plain(`ltaudit: account ${digest.account}, region ${digest.region}`)),
    ...(digest.test ? [section(withCode(TEST_NOTICE))] : []),
    ...paragraphs.slice(0, inFull).flatMap((paragraph) => paragraphBlocks(paragraph, most)),
    ...(inBrief.length > 0 ? [header('Other resources'), section(plain(inBrief.join('\n'), most))] : []),
    ...(rest ? [section(plain(rest))] : []),
    ...(gapLines.length > 0 ? [section(plain(gapLines.join('\n'), most))] : []),
    context(withCode(`To list every finding: \`${digest.listCommand}\``)),
  ];
  return { text: escaped(subjectLine(digest), SECTION_LENGTH), mrkdwn: false, blocks };
}

/** The least urgent resources shrink to one line each until the message fits. After that, the first one's text is cut. */
function digestMessage(digest: Digest): SlackMessage {
  let [inFull, most] = [MOST_PARAGRAPHS, SECTION_LENGTH];
  for (;;) {
    const message = layOut(digest, inFull, most);
    const fits = message.blocks.length <= MOST_BLOCKS && JSON.stringify(message).length <= MESSAGE_LENGTH;
    if (fits || most < 100) return message;
    if (inFull > 1) inFull -= 1;
    else most = Math.floor(most * 0.7);
  }
}

const alarm = z.object({
  AlarmName: z.string(),
  NewStateValue: z.string(),
  AlarmDescription: z.string().nullish(),
  NewStateReason: z.string().optional(),
  AWSAccountId: z.string().optional(),
  Region: z.string().optional(),
});

/** The anchor in the description of the alarm on this function's own dead letters. */
const DEAD_LETTER_ALARM = '#slack-dead-letters';

const isDigest = (body: unknown): body is Digest => isRecord(body) && body.type === 'ltaudit.digest';

export interface Rendered {
  message: SlackMessage;
  /** If posting this fails, it must not become a dead letter, or the alarm on dead letters would keep itself raised. */
  isAboutDeadLetters: boolean;
}

/** A message from the topic as Slack shows it. Undefined for anything else that a shared topic may carry. */
export function render(text: string): Rendered | undefined {
  const [, body] = attempt((): unknown => JSON.parse(text));
  if (isDigest(body)) return { message: digestMessage(body), isAboutDeadLetters: false };
  const { data } = alarm.safeParse(body);
  if (!data) return undefined;
  const heading = toSafeLine(`${data.NewStateValue}: ${data.AlarmName}`);
  const place = compact([data.AWSAccountId, data.Region]).join(', ');
  const details = compact([data.AlarmDescription, data.NewStateReason, place]);
  return {
    message: {
      text: escaped(heading, SECTION_LENGTH),
      mrkdwn: false,
      blocks: [header(heading), ...details.map((detail) => section(plain(detail, 2000)))],
    },
    isAboutDeadLetters: data.AlarmDescription?.includes(DEAD_LETTER_ALARM) ?? false,
  };
}
