import { findingId } from '../../core/model/finding';
import type { ListedFinding, Report } from '../../core/model/report';
import { viewOf } from '../../output/view';

/** An open `version-loop` finding. Its id follows the account, region, rule and resource that are given. */
export function finding(overrides: Partial<ListedFinding> = {}): ListedFinding {
  const fields: Omit<ListedFinding, 'id'> = {
    rule: 'version-loop',
    severity: 'high',
    account: '111122223333',
    region: 'us-east-2',
    resource: { type: 'launch-template', id: 'lt-0c6b0d243a829bd82', name: 'workers' },
    title: '840 versions in 14 hours changed nothing, one a minute.',
    evidence: { noopCount: 840 },
    cause: { tool: 'crossplane', principal: 'arn:aws:iam::111122223333:role/crossplane' },
    fix: 'Set `defaultVersion` on the imported resource.',
    status: 'open',
    ...overrides,
  };
  return { id: findingId(fields, fields.rule, fields.resource), ...fields };
}

/** A report that is complete unless it is given gaps. */
export const report = (findings: ListedFinding[] = [], overrides: Partial<Report> = {}): Report => ({
  schemaVersion: 1,
  asOf: '2026-12-01T12:00:00Z',
  targets: [{ account: '111122223333', region: 'us-east-2' }],
  complete: !overrides.gaps?.length,
  gaps: [],
  skipped: [],
  notes: [],
  findings,
  ...overrides,
});

export const view = (...args: Parameters<typeof report>) => viewOf(report(...args));
