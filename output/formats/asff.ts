import { toAsffFinding } from '../../adapters/alerts/asff';
import { json } from '../../cli/terminal';
import type { Report } from '../../core/model/report';

/** The input of `aws securityhub batch-import-findings`, which takes 100 findings a call. */
export function toAsff({ findings, asOf }: Report): string {
  const now = Date.parse(asOf);
  return `${json({ Findings: findings.map((finding) => toAsffFinding(finding, now)) })}\n`;
}
