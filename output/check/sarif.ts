/** SARIF 2.1.0, as GitHub's code scanning and other viewers take it. */
import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Log, PhysicalLocation, ReportingDescriptor, Result } from 'sarif';
import type { Location } from '../../core/changes/model';
import type { CheckReport } from '../../core/changes/report';
import type { Severity } from '../../core/model/finding';
import type { ListedFinding } from '../../core/model/report';
import type { RuleText } from '../../core/model/rule-text';
import { RULE_TEXTS } from '../../core/rules';
import { hashBytes } from '../../core/util/hash';
import { toSafeLine } from '../../core/util/text';
import { version } from '../../package.json';
import { message } from './summary';

const LEVELS: Record<Severity, Result.level> = {
  critical: 'error',
  high: 'error',
  medium: 'warning',
  low: 'note',
  info: 'note',
};

/** In a SARIF message, square brackets make a link. */
const plainMessage = (text: string) => ({ text: toSafeLine(text).replace(/[\\[\]]/g, '\\$&') });

function physicalLocation({ file, line }: Location = { file: '-' }): PhysicalLocation {
  const relative = file === '-' ? 'stdin' : file.split('/').map(encodeURIComponent).join('/');
  const uri = isAbsolute(file) ? pathToFileURL(file).href : relative;
  return { artifactLocation: { uri }, ...(line && { region: { startLine: line } }) };
}

const descriptor = ({ id, summary, matters, fix }: RuleText): ReportingDescriptor => ({
  id,
  shortDescription: { text: summary },
  fullDescription: { text: matters },
  help: { text: fix },
});

const result = (finding: ListedFinding): Result => ({
  ruleId: finding.rule,
  level: LEVELS[finding.severity],
  message: plainMessage(message(finding)),
  locations: [
    {
      physicalLocation: physicalLocation(finding.location),
      logicalLocations: [{ fullyQualifiedName: finding.resource.name, kind: 'resource' }],
    },
  ],
  // The id holds the file, the rule and the resource, so it survives edits that move the line.
  partialFingerprints: { 'ltaudit/v1': hashBytes(finding.id) },
  ...(finding.muted && { suppressions: [{ kind: 'external', justification: finding.muteReason }] }),
  properties: { severity: finding.severity },
});

export function toSarif({ findings, gaps, notes, complete }: CheckReport): Log {
  const raised = new Set(findings.map(({ rule }) => rule));
  const rules = RULE_TEXTS.filter(({ id }) => raised.has(id)).map(descriptor);
  const toolExecutionNotifications = [
    ...gaps.map((gap) => ({
      level: 'error' as const,
      message: plainMessage(gap.message),
      locations: [{ physicalLocation: physicalLocation(gap.location) }],
    })),
    ...notes.map((note) => ({ level: 'note' as const, message: plainMessage(note) })),
  ];
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'ltaudit', version, rules } },
        invocations: [{ executionSuccessful: complete, toolExecutionNotifications }],
        results: findings.map(result),
      },
    ],
  };
}
