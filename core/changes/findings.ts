import { uniq } from 'es-toolkit';
import { rank, resourceKey, worstFirst } from '../model/finding';
import { muter } from '../model/mutes';
import type { ListedFinding, Report } from '../model/report';
import type { Settings } from '../model/settings';
import { groupBy, type Some } from '../util/collections';
import { clip } from '../util/text';
import { IGNORE_MARK, readAcceptances } from './acceptance';
import type { Change, Remark } from './change';

const MOST_WORDED = 5;
const MOST_LISTED = 50;

/** The worst remark gives the severity and the line. The others add their words, and their lines to the evidence. */
function merge(remarks: Some<Remark>): ListedFinding {
  const [worst, ...others] = remarks.sort((a, b) => rank(b.severity) - rank(a.severity));
  const { subject, rule, severity, outlook } = worst;
  const { resource, tool, plan, account = 'unknown', region = 'unknown' } = subject;
  const joined = (key: 'title' | 'fix') =>
    clip(uniq(remarks.slice(0, MOST_WORDED).map((remark) => remark[key])).join(' '), 2000);
  const location = subject.locate(worst.path);
  const otherLines = uniq(others.slice(0, MOST_LISTED).map(({ path }) => subject.locate(path).line)).flatMap((line) =>
    line && line !== location.line ? [line] : [],
  );
  return {
    id: [location.file, rule, resourceKey(resource)].join('/'),
    rule,
    severity,
    account,
    region,
    resource,
    location,
    title: plan && plan !== location.file ? `In ${plan}: ${joined('title')}` : joined('title'),
    evidence: { ...worst.evidence, ...(plan && { plan }), ...(otherLines.length > 0 && { otherLines }) },
    cause: { tool },
    fix: joined('fix'),
    outlook,
    status: 'open',
  };
}

/** One finding for each rule and resource, worst first. Accepted ones are muted, and stay listed. */
export function collectFindings(
  remarks: readonly Remark[],
  { disabledRules, mute }: Settings,
  now: number,
): Pick<Report, 'findings' | 'notes' | 'skipped'> {
  const mutedByConfig = muter(mute, now);
  const notes: string[] = [];
  const uses = new Map<string, number>();

  /** Two plans of one module, or two documents of one name, would otherwise share an id. */
  function distinct(id: string): string {
    const use = (uses.get(id) ?? 0) + 1;
    uses.set(id, use);
    return use > 1 ? `${id}#${use}` : id;
  }

  function findingsOn(subject: Change, own: Remark[]): ListedFinding[] {
    const { reasons, problems } = readAcceptances(subject.directives());
    for (const problem of problems) notes.push(`An ${IGNORE_MARK} on ${subject.resource.name} ${problem}`);
    return [...groupBy(own, ({ rule }) => rule).values()].map(merge).map((finding) => {
      const muteReason = reasons.get(finding.rule) ?? mutedByConfig(finding, subject.tags);
      return Object.assign(finding, { id: distinct(finding.id) }, muteReason && { muted: true, muteReason });
    });
  }

  const enabled = remarks.filter(({ rule }) => !disabledRules.includes(rule));
  const findings = [...groupBy(enabled, ({ subject }) => subject)].flatMap(([subject, own]) =>
    findingsOn(subject, own),
  );
  const skipped = disabledRules.map((rule) => ({ rule, reason: 'turned off in the config' }));
  return { findings: findings.sort(worstFirst), notes, skipped };
}
