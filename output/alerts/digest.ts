import { uniq } from 'es-toolkit';
import { describeCauses } from '../../core/attribution/culprit';
import { resourceKey, SEVERITIES, type Severity, type Target } from '../../core/model/finding';
import { consoleLink } from '../../core/model/links';
import type { Gap } from '../../core/model/report';
import type { Change } from '../../core/tracking/marks';
import { groupBy, isSome, type Some } from '../../core/util/collections';
import { clip, count, formatNumber, formatTime, list, toSafeLine } from '../../core/util/text';
import { byResource, jointSteps, RESOURCE_NOUNS, STEP_NAMES } from './grouping';
import { jointMuteCommand, type News } from './news';

/** What one scan has to tell. Programs that subscribe to the topic get it as JSON. */
export interface Digest extends Target {
  schemaVersion: 1;
  type: 'ltaudit.digest';
  sentAt: string;
  /** A sample from `ltaudit test-alert`. */
  test?: true;
  /** All of the news, by severity and with what is over apart. `news` may hold fewer. */
  counts: Partial<Record<Severity | 'over', number>>;
  /** By resource, the worst first, and what is over last. */
  news: News[];
  gaps: Gap[];
  /** The command that lists every finding. */
  listCommand: string;
}

const countedAs = ({ change, severity }: News): Severity | 'over' => (change === 'over' ? change : severity);
const isOver = ({ change }: News): boolean => change === 'over';

export function newsByResource(news: readonly News[]): Some<News>[] {
  const groups = byResource(news.filter((item) => !isOver(item)));
  const ended = byResource(news.filter(isOver));
  return [...groupBy([...groups, ...ended].flat(), ({ resource }) => resourceKey(resource)).values()];
}

export const tally = (news: readonly News[]): Digest['counts'] =>
  Object.fromEntries([...groupBy(news, countedAs)].map(([kind, items]) => [kind, items.length]));

const LABELS: Record<Change, string> = {
  opened: 'new',
  worse: 'worse',
  back: 'back',
  reminder: 'still open',
  over: 'over',
};

/** A line of text, and the commands that go under it, one to a line. */
export interface Instruction {
  text: string;
  commands: string[];
}

/** One resource's news, for mail and Slack alike. */
export interface Paragraph {
  heading: string;
  /** A line for each rule, then for each fact. */
  lines: string[];
  fix: Instruction[];
  link?: string;
  mute?: Instruction;
}

const rating = (item: News): string => (isOver(item) && item.stillOpen ? 'milder' : countedAs(item)).toUpperCase();

function ruleLine(item: News): string {
  const { rule, severity, title, stillOpen } = item;
  if (!isOver(item)) return `${rule}: ${title}`;
  return stillOpen ? `${rule} is still open, but now ${severity}, below the alert level: ${title}` : `${rule} is over.`;
}

const instruction = (text: string, commands: string[] = []): Instruction => ({
  text: toSafeLine(text),
  commands: commands.map(toSafeLine),
});

function fixInstructions(news: News[]): Instruction[] {
  const steps = jointSteps(news);
  if (steps.length < 2) return steps.map(({ text, commands }) => instruction(`Fix: ${text}`, commands));
  return [
    instruction('Fix: Take these steps in order.'),
    ...steps.map(({ step, text, commands }, index) =>
      instruction(`${index + 1}. ${STEP_NAMES[step]}: ${text}`, commands),
    ),
  ];
}

function toParagraph(news: Some<News>): Paragraph {
  const [worst] = news;
  const going = news.filter((item) => !isOver(item));
  const [since] = going.flatMap((item) => item.since ?? []).sort();
  const label = isOver(worst) ? rating(worst) : `${rating(worst)}, ${LABELS[worst.change]}`;
  const facts = Object.entries({
    Owner: list(uniq(news.flatMap(({ owner }) => owner ?? []))),
    Since: since && formatTime(Date.parse(since)),
    Who: describeCauses(going),
    Next: uniq(going.flatMap(({ outlook }) => outlook ?? [])).join(' '),
  });
  const mute = isSome(going) && jointMuteCommand(going);
  return {
    heading: toSafeLine(`${label}: ${RESOURCE_NOUNS[worst.resource.type]} ${worst.resource.name}`),
    lines: [...news.map(ruleLine), ...facts.flatMap(([name, text]) => (text ? `${name}: ${text}` : []))].map(
      toSafeLine,
    ),
    fix: fixInstructions(going),
    link: consoleLink(worst),
    mute: mute ? instruction('To mute it for a week:', [mute]) : undefined,
  };
}

/** The most resources that get a paragraph. */
export const IN_FULL = 10;

/** The worst resources in full, and a sentence that counts the rest. */
export function summarize({ news, counts }: Digest): { paragraphs: Paragraph[]; rest?: string } {
  const groups = newsByResource(news).slice(0, IN_FULL);
  const shown = tally(groups.flat());
  const left = [...SEVERITIES.toReversed(), 'over' as const]
    .map((kind) => ({ kind, number: (counts[kind] ?? 0) - (shown[kind] ?? 0) }))
    .filter(({ number }) => number > 0);
  const total = left.reduce((sum, { number }) => sum + number, 0);
  const kinds = list(
    left.map(({ kind, number }) => `${formatNumber(number)} ${kind}`),
    6,
  );
  return {
    paragraphs: groups.map(toParagraph),
    rest: total > 0 ? `And ${count(total, 'more finding')}: ${kinds}.` : undefined,
  };
}

const SUBJECT_LENGTH = 99;

export function subjectLine({ account, region, test, news: [worst], counts, gaps }: Digest): string {
  const start = `[ltaudit${test ? ' TEST' : ''}] ${account} ${region}: `;
  if (!worst) {
    const isChannel = gaps.every(({ source }) => source === 'event-bus' || source === 'security-hub');
    return start + (isChannel ? 'findings cannot be delivered' : 'part of the account cannot be audited');
  }
  const others = Object.values(counts).reduce((sum, number) => sum + number, -1);
  const end = others > 0 ? ` (+${others})` : '';
  const about = toSafeLine(`${rating(worst)} ${worst.rule} on ${worst.resource.name}`);
  return clip(start + about, SUBJECT_LENGTH - end.length) + end;
}

export const TEST_NOTICE = 'This is a test, sent with `ltaudit test-alert`. The finding below is made up.';
export const GAPS_HEADING = 'Gaps that have lasted three scans or more';
