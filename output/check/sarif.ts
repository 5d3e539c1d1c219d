/** SARIF 2.1.0, as GitHub's code scanning and other viewers take it. */
import type { Log, Notification, PhysicalLocation, ReportingDescriptor, Result } from 'sarif';
import type { Severity } from '../../core/model/finding';
import type { ListedFinding } from '../../core/model/report';
import type { RuleText } from '../../core/model/rule-text';
import { RULE_TEXTS } from '../../core/rules';
import { hashBytes } from '../../core/util/hash';
import { count, toSafeLine } from '../../core/util/text';
import { version } from '../../package.json';
import { describeRemarks } from '../view/wording';
import type { CheckView, Surroundings } from './view';
import { describeFinding } from './wording';

const LEVELS: Record<Severity, Result.level> = {
  critical: 'error',
  high: 'error',
  medium: 'warning',
  low: 'note',
  info: 'note',
};

/** In a SARIF message, square brackets make a link. */
const plainMessage = (text: string) => ({ text: toSafeLine(text).replace(/[\\[\]]/g, '\\$&') });

/** GitHub rejects a run with more. */
const MAX_RESULTS = 25_000;

/** GitHub needs a line, so a place without one gets the first. */
function physicalLocation(file: string, line = 1): PhysicalLocation {
  const path = file === '-' ? 'stdin' : file.split('/').map(encodeURIComponent).join('/');
  // A file outside the repository keeps its absolute path, which on Windows starts with a drive.
  const uri = path.replace(/^\/|^([A-Za-z])%3A\//, (_, drive) => `file:///${drive ? `${drive}:/` : ''}`);
  return { artifactLocation: { uri }, region: { startLine: line } };
}

const descriptor = ({ id, summary, matters, fix }: RuleText): ReportingDescriptor => ({
  id,
  shortDescription: { text: summary },
  fullDescription: { text: matters },
  help: { text: fix },
});

function result(finding: ListedFinding, { fromRepositoryRoot }: Surroundings): Result {
  const { file, line } = finding.location ?? { file: '-' };
  const path = fromRepositoryRoot(file);
  // The id holds the file, the rule and the resource, so it survives edits that move the line.
  const fingerprint = hashBytes(path + finding.id.slice(file.length));
  // GitHub matches alerts by `primaryLocationLineHash` alone. Its upload action computes that from a real line of a real file.
  const hasRealLine = file !== '-' && line !== undefined;
  return {
    ruleId: finding.rule,
    level: LEVELS[finding.severity],
    message: plainMessage(describeFinding(finding)),
    locations: [
      {
        physicalLocation: physicalLocation(path, line),
        logicalLocations: [{ fullyQualifiedName: finding.resource.name, kind: 'resource' }],
      },
    ],
    partialFingerprints: { 'ltaudit/v1': fingerprint, ...(!hasRealLine && { primaryLocationLineHash: fingerprint }) },
    properties: { severity: finding.severity },
  };
}

/**
 * GitHub ignores suppressions, so accepted findings are left out. It also drops all the results of a run that is marked
 * as failed, so a gap is only a warning here. The exit code still reports it.
 */
export function toSarif(view: CheckView, surroundings: Surroundings): Log {
  const { fromRepositoryRoot } = surroundings;
  const open = view.findings.filter(({ muted }) => !muted);
  const findings = open.slice(0, MAX_RESULTS);
  const raised = new Set(findings.map(({ rule }) => rule));
  const rules = RULE_TEXTS.filter(({ id }) => raised.has(id)).map(descriptor);
  const leftOut =
    open.length > MAX_RESULTS ? [`Left out for size: ${count(open.length - MAX_RESULTS, 'less severe finding')}.`] : [];
  const notes = [...leftOut, ...describeRemarks(view).notes];
  const toolExecutionNotifications: Notification[] = [
    ...view.gaps.map(({ message, location }) => ({
      level: 'warning' as const,
      message: plainMessage(message),
      locations: location && [{ physicalLocation: physicalLocation(fromRepositoryRoot(location.file), location.line) }],
    })),
    ...notes.map((note) => ({ level: 'note' as const, message: plainMessage(note) })),
  ];
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'ltaudit', version, rules } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
        results: findings.map((finding) => result(finding, surroundings)),
      },
    ],
  };
}
