import { uniq } from 'es-toolkit';
import { type Paint, wrapped } from '../../cli/terminal';
import { describeCauses } from '../../core/attribution/culprit';
import { SEVERITIES, type Severity } from '../../core/model/finding';
import type { ListedFinding, Report } from '../../core/model/report';
import { groupBy, type Some } from '../../core/util/collections';
import { count, duration, formatNumber, formatTime, list, toSafeLine } from '../../core/util/text';
import { byResource, jointSteps, RESOURCE_NOUNS, STEP_NAMES } from '../alerts/grouping';
import { coverageText } from './coverage';
import { accountName, age, describeTarget } from './facts';
import { remarksText } from './remarks';

const COLOURS = {
  critical: 'magenta',
  high: 'red',
  medium: 'yellow',
  low: 'cyan',
  info: 'gray',
} as const satisfies Record<Severity, string>;

const label = (text = ''): string => `  ${text}`.padEnd(12);

/** On a line of its own and never wrapped, so that it can be pasted or clicked. */
const verbatim = (text: string, name?: string): string => label(name) + toSafeLine(text);

function describeAge(finding: ListedFinding, report: Report): string | undefined {
  const span = age(finding, report);
  if (!finding.resolvedAt) return span === undefined ? undefined : `First seen ${duration(span)} ago.`;
  if (finding.resolution) return `Closed ${formatTime(Date.parse(finding.resolvedAt))}, since ${finding.resolution}.`;
  return `Resolved ${formatTime(Date.parse(finding.resolvedAt))}${span === undefined ? '' : `, after ${duration(span)}`}.`;
}

export function findingText(finding: ListedFinding, report: Report, paint: Paint): string {
  const { severity, rule, title, muteReason } = finding;
  const parts = [`${rule}: ${title}`, describeAge(finding, report), muteReason && `Muted: ${muteReason}`];
  const name = severity.toUpperCase();
  return wrapped(parts.filter(Boolean).join(' '), label(name)).replace(name, paint(COLOURS[severity], name));
}

const locationLines = (findings: readonly ListedFinding[]): string[] =>
  uniq(
    findings.flatMap(({ location }) => (location ? [location.file, location.line].filter(Boolean).join(':') : [])),
  ).map((place, index) => verbatim(place, index === 0 ? 'In' : ''));

export function fixLines(findings: readonly ListedFinding[]): string[] {
  const steps = jointSteps(findings);
  return steps.flatMap(({ step, text, commands = [] }) => [
    wrapped(text, label(steps.length > 1 ? STEP_NAMES[step] : 'Fix')),
    ...commands.map((command) => verbatim(command)),
  ]);
}

/** A report of one account and region names it once, at its end. */
const hasSeveralTargets = ({ targets, coverage = [] }: Report): boolean => targets.length > 1 || coverage.length > 1;

function heading(finding: ListedFinding, report: Report): string {
  const { type, id, name } = finding.resource;
  const target = hasSeveralTargets(report) ? [accountName(finding, report), describeTarget(finding)] : [];
  const details = [id !== name && id, ...target].filter(Boolean);
  return `${RESOURCE_NOUNS[type]} ${name}${details.length > 0 ? ` (${details.join(', ')})` : ''}`;
}

function resourceText(findings: Some<ListedFinding>, report: Report, paint: Paint): string {
  const open = findings.filter(({ status }) => status === 'open');
  const aboveInfo = open.filter(({ severity }) => severity !== 'info');
  const pressing = aboveInfo.length > 0 ? aboveInfo : open;
  const facts = {
    Owner: uniq(findings.flatMap(({ owner }) => owner ?? [])).join(', '),
    Who: describeCauses(pressing),
  };
  return [
    paint('bold', wrapped(heading(findings[0], report))),
    ...findings.map((finding) => findingText(finding, report, paint)),
    ...locationLines(findings),
    ...Object.entries(facts).flatMap(([name, text]) => (text ? wrapped(text, label(name)) : [])),
    ...fixLines(pressing),
  ].join('\n');
}

function describeTargets({ targets }: Report): string {
  const accounts = uniq(targets.map(({ account }) => account));
  return accounts.length > 3 ? count(accounts.length, 'account') : list(targets.map(describeTarget).filter(Boolean), 3);
}

/** "3 findings (1 high, 2 low; 1 muted)". */
export function tally(findings: readonly ListedFinding[]): string {
  const bySeverity = groupBy(findings, ({ severity }) => severity);
  const counts = SEVERITIES.toReversed().flatMap((severity) =>
    bySeverity.has(severity) ? `${formatNumber(bySeverity.get(severity)?.length ?? 0)} ${severity}` : [],
  );
  const muted = findings.filter((finding) => finding.muted).length;
  return findings.length > 0
    ? `${count(findings.length, 'finding')} (${counts.join(', ')}${muted ? `; ${muted} muted` : ''})`
    : 'No findings';
}

function verdict(report: Report): string {
  const { findings, asOf, complete, filters = [] } = report;
  const where = describeTargets(report);
  return [
    `${tally(findings)}${where && ` in ${where}`}, as of ${formatTime(Date.parse(asOf))}.`,
    filters.length > 0 && `Only what matches \`${filters.join(' ')}\` is listed.`,
    !complete && 'The read was incomplete, so there may be more.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** For a person at 80 columns: what is covered, the findings by resource and worst first, and what was not judged. */
export function toTable(report: Report, paint: Paint): string {
  return [
    coverageText(report.coverage ?? [], Date.parse(report.asOf), paint),
    ...byResource(report.findings).map((findings) => resourceText(findings, report, paint)),
    remarksText(report, hasSeveralTargets(report), paint),
    wrapped(verdict(report)),
  ]
    .filter(Boolean)
    .join('\n\n');
}
