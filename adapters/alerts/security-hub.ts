import { BatchImportFindingsCommand, SecurityHubClient } from '@aws-sdk/client-securityhub';
import { chunk } from 'es-toolkit';
import type { Gap } from '../../core/model/report';
import { listed } from '../../core/queries/stored-report';
import type { Tracked } from '../../core/tracking/life-cycle';
import { errorMessage } from '../../core/util/errors';
import { hashValue } from '../../core/util/hash';
import { DAY } from '../../core/util/time';
import { toAsffFinding } from '../../output/formats/asff';
import { mostUrgentFirst } from '../../output/view/urgency';
import { type Connection, connect, gapReason } from '../aws/client';

const BATCH_SIZE = 100;
/** Security Hub drops a finding that has not been updated for 90 days. */
const REFRESH_AFTER = 30 * DAY;

const exportHash = ({ finding, status }: Tracked): string => hashValue([finding, status]);

function isDue(tracked: Tracked, now: number): boolean {
  const { exported, status, finding } = tracked;
  const isActive = status === 'open' && !finding.muted;
  if (!exported) return isActive;
  return exported.hash !== exportHash(tracked) || (isActive && now - exported.at >= REFRESH_AFTER);
}

/** Sends new and changed findings, and marks those that were accepted. The others are a gap, and the next run tries again. */
export async function exportFindings(connection: Connection, findings: Tracked[], now: number, time: number) {
  const hub = connect(SecurityHubClient, connection);
  const abortSignal = AbortSignal.timeout(time);
  const due = findings.filter((tracked) => isDue(tracked, now)).sort((a, b) => mostUrgentFirst(a.finding, b.finding));
  const accepted = new Set<Tracked>();
  let failure: { reason: Gap['reason']; cause?: string } | undefined;
  try {
    for (const batch of chunk(due, BATCH_SIZE)) {
      const Findings = batch.map((tracked) => toAsffFinding(listed(tracked), now));
      const { FailedFindings = [] } = await hub.send(new BatchImportFindingsCommand({ Findings }), { abortSignal });
      const refused = new Set(FailedFindings.map(({ Id }) => Id));
      for (const [index, tracked] of batch.entries()) if (!refused.has(Findings[index]?.Id)) accepted.add(tracked);
      if (refused.size > 0) failure = { reason: 'failed', cause: FailedFindings[0]?.ErrorCode };
    }
  } catch (error) {
    failure = { reason: gapReason(error), cause: errorMessage(error) };
  } finally {
    hub.destroy();
  }
  const message = `Security Hub CSPM in ${connection.region} did not accept every finding (${failure?.cause}). Check that it is enabled there.`;
  const gaps: Gap[] = failure
    ? [{ source: 'security-hub', reason: failure.reason, action: 'securityhub:BatchImportFindings', message }]
    : [];
  return {
    gaps,
    findings: findings.map((tracked) =>
      accepted.has(tracked) ? { ...tracked, exported: { hash: exportHash(tracked), at: now } } : tracked,
    ),
  };
}
