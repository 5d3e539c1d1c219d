/** A digest in words. Mail, Slack and Amazon Q only lay these out. */
import { sumBy, uniq } from 'es-toolkit';
import { describeCauses } from '../../core/attribution/culprit';
import { SEVERITIES } from '../../core/model/finding';
import { consoleLink } from '../../core/model/links';
import type { Change } from '../../core/tracking/marks';
import { isSome } from '../../core/util/collections';
import { clip, count, formatNumber, formatTime, list, toSafeLine } from '../../core/util/text';
import type { Group } from '../view/groups';
import { jointSteps } from '../view/steps';
import { describeStep, nameResource, STEP_NAMES } from '../view/wording';
import { countNews, type Digest, groupNews, isOver } from './digest';
import { jointMuteCommand, type News } from './news';

export const TEST_NOTICE = 'This is a test, sent with `ltaudit test-alert`. The finding below is made up.';
const GAPS_HEADING = 'These failures have lasted for three scans or more:';

/** The most resources that get a paragraph. */
export const MOST_PARAGRAPHS = 10;
const SUBJECT_LENGTH = 99;

/** A line of text, and the commands that go under it, one to a line. */
export interface Instruction {
  text: string;
  commands: string[];
}

/** What an alert says about one resource. No text in it holds a line break. */
export interface Paragraph {
  heading: string;
  /** A line for each finding, then for each fact. */
  lines: string[];
  fix: Instruction[];
  link?: string;
  mute: Instruction[];
}

const CHANGES: Record<Exclude<Change, 'over'>, string> = {
  opened: 'new',
  worse: 'worse',
  back: 'back again',
  reminder: 'still open',
};

function rating(item: News): string {
  if (!isOver(item)) return item.severity.toUpperCase();
  return item.stillOpen ? 'LESS SEVERE' : 'RESOLVED';
}

function findingLine(item: News): string {
  const { rule, severity, title, stillOpen } = item;
  if (!isOver(item)) return `${rule}: ${title}`;
  return stillOpen
    ? `${rule} is still open, but now ${severity}, below the alert level: ${title}`
    : `${rule} is resolved.`;
}

const instruction = (text: string, commands: string[] = []): Instruction => ({
  text: toSafeLine(text),
  commands: commands.map(toSafeLine),
});

function fixInstructions(news: News[]): Instruction[] {
  const steps = jointSteps(news);
  if (steps.length < 2) return steps.map((step) => instruction(`Fix: ${describeStep(step)}`, step.commands));
  return [
    instruction('Fix: Take these steps in order.'),
    ...steps.map((step, index) =>
      instruction(`${index + 1}. ${STEP_NAMES[step.step]}: ${describeStep(step)}`, step.commands),
    ),
  ];
}

function toParagraph({ findings, toFix, owners }: Group<News>): Paragraph {
  const [worst] = findings;
  const open = findings.filter((item) => !isOver(item));
  const [since] = toFix.flatMap((item) => item.since ?? []).sort();
  const label = worst.change === 'over' ? rating(worst) : `${rating(worst)}, ${CHANGES[worst.change]}`;
  const facts = Object.entries({
    Owner: list(owners),
    Since: since && formatTime(Date.parse(since)),
    Who: describeCauses(toFix),
    'If nothing is done': uniq(toFix.flatMap(({ outlook }) => outlook ?? [])).join(' '),
  }).flatMap(([name, text]) => (text ? `${name}: ${text}` : []));
  const mute = isSome(open) && jointMuteCommand(open);
  return {
    heading: toSafeLine(`${label}: ${nameResource(worst.resource)}`),
    lines: [...findings.map(findingLine), ...facts].map(toSafeLine),
    fix: fixInstructions(toFix),
    link: consoleLink(worst),
    mute: mute ? [instruction('To mute it for a week:', [mute])] : [],
  };
}

/** A paragraph for each of the most urgent resources, a sentence that counts the other findings, and the gaps. */
export function describeDigest({ news, counts, gaps }: Digest, most = MOST_PARAGRAPHS) {
  const groups = groupNews(news).slice(0, most);
  const shown = countNews(groups.flatMap(({ findings }) => findings));
  const left = [...SEVERITIES.toReversed(), 'over' as const]
    .map((kind) => ({ kind, number: (counts[kind] ?? 0) - (shown[kind] ?? 0) }))
    .filter(({ number }) => number > 0);
  const total = sumBy(left, ({ number }) => number);
  const kinds = left.map(({ kind, number }) => `${formatNumber(number)} ${kind === 'over' ? 'resolved' : kind}`);
  return {
    paragraphs: groups.map(toParagraph),
    rest: total > 0 ? `And ${count(total, 'more finding')}: ${list(kinds, kinds.length)}.` : undefined,
    gapLines: gaps.length > 0 ? [GAPS_HEADING, ...gaps.map(({ message }) => toSafeLine(message))] : [],
  };
}

export function subjectLine({ account, region, test, news: [worst], counts, gaps }: Digest): string {
  const start = `[ltaudit${test ? ' TEST' : ''}] ${account} ${region}: `;
  if (!worst) {
    const isChannel = gaps.every(({ source }) => source === 'event-bus' || source === 'security-hub');
    return start + (isChannel ? 'findings cannot be delivered' : 'part of the account cannot be audited');
  }
  const others = sumBy(Object.values(counts), Number) - 1;
  const end = others > 0 ? ` (+${others})` : '';
  const about = toSafeLine(`${rating(worst)} ${worst.rule} on ${worst.resource.name}`);
  return clip(start + about, SUBJECT_LENGTH - end.length) + end;
}
