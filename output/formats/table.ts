import { uniq } from 'es-toolkit';
import { describeCauses } from '../../core/attribution/culprit';
import type { Severity } from '../../core/model/finding';
import type { ListedFinding } from '../../core/model/report';
import { count, duration, formatTime, list, sentences, toSafeLine } from '../../core/util/text';
import { joinLines, joinParagraphs, type Paint, wrapped } from '../text';
import { age, hasSeveralTargets, type View } from '../view';
import type { Group } from '../view/groups';
import { jointSteps } from '../view/steps';
import { describeResource, describeStep, describeTally, describeTarget, STEP_NAMES } from '../view/wording';
import { coverageText } from './coverage';
import { remarksText } from './remarks';

const COLOURS = {
  critical: 'magenta',
  high: 'red',
  medium: 'yellow',
  low: 'cyan',
  info: 'gray',
} as const satisfies Record<Severity, string>;

const label = (text = ''): string => `  ${text}`.padEnd(12);

function describeAge(finding: ListedFinding, view: View): string | undefined {
  const span = age(finding, view);
  if (!finding.resolvedAt) return span === undefined ? undefined : `First seen ${duration(span)} ago.`;
  const when = formatTime(Date.parse(finding.resolvedAt));
  if (finding.resolution) return `Closed ${when}, because ${finding.resolution}.`;
  return span === undefined ? `Resolved ${when}.` : `Resolved ${when}, after ${duration(span)}.`;
}

export function findingText(finding: ListedFinding, view: View, paint: Paint): string {
  const { severity, rule, title, unconfirmed, muteReason } = finding;
  const muted = muteReason && `Muted: ${muteReason}`;
  const text = sentences(`${rule}: ${title}`, describeAge(finding, view), unconfirmed, muted);
  const name = severity.toUpperCase();
  return wrapped(text, label(name)).replace(name, paint(COLOURS[severity], name));
}

/** A command is never wrapped, so that it can be pasted. */
export function fixLines(findings: readonly ListedFinding[]): string[] {
  const steps = jointSteps(findings);
  return steps.flatMap((step) => [
    wrapped(describeStep(step), label(steps.length > 1 ? STEP_NAMES[step.step] : 'Fix')),
    ...step.commands.map((command) => label() + toSafeLine(command)),
  ]);
}

function groupText({ findings, toFix, owners }: Group<ListedFinding>, view: View, paint: Paint): string {
  const [first] = findings;
  const target = hasSeveralTargets(view) ? [view.accountNames[first.account], describeTarget(first)] : [];
  const who = describeCauses(toFix);
  return joinLines(
    paint('bold', wrapped(describeResource(first.resource, target))),
    findings.map((finding) => findingText(finding, view, paint)),
    owners.length > 0 && wrapped(owners.join(', '), label('Owner')),
    who && wrapped(who, label('Who')),
    fixLines(toFix),
  );
}

function verdictText({ verdict, targets, asOf, filters = [] }: View): string {
  const accounts = uniq(targets.map(({ account }) => account)).length;
  const where = accounts > 3 ? count(accounts, 'account') : list(targets.map(describeTarget).filter(Boolean), 3);
  return sentences(
    `${describeTally(verdict)}${where && ` in ${where}`}, as of ${formatTime(Date.parse(asOf))}.`,
    verdict.limits.includes('filtered') && `Only what matches \`${filters.join(' ')}\` is listed.`,
    verdict.limits.includes('incomplete') && 'The read was incomplete, so there may be more.',
  );
}

/** For a person at 80 columns: what was scanned, the findings by resource, and what could not be checked. */
export const toTable = (view: View, paint: Paint): string =>
  joinParagraphs(
    coverageText(view, paint),
    view.groups.map((group) => groupText(group, view, paint)),
    remarksText(view, paint),
    wrapped(verdictText(view)),
  );
