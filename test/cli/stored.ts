/** Builders of what a deployed table holds, dated from the real clock, which is the one that the CLI reads. */
import { DAY, iso } from '../../core/util/time';
import { finding } from '../support/findings';
import { ACCOUNT } from '../support/records';

export const now = Date.now();
export const ago = (days: number) => iso(now - days * DAY);

export function tracked(name: string, { opened = 1, resolved, ...fields } = {}) {
  const { status, ...stored } = finding({ resource: { type: 'launch-template', id: `lt-${name}`, name }, ...fields });
  const dates = {
    firstSeen: ago(opened),
    openedAt: ago(opened),
    lastSeen: ago(0),
    resolvedAt: resolved && ago(resolved),
  };
  return { finding: stored, status: resolved ? 'resolved' : status, ...dates, dependsOn: [], cleanScans: 0, alert: {} };
}

export const scanOf = (region: string, fields = {}) => ({
  account: ACCOUNT,
  region,
  scannedAt: ago(0),
  periodMinutes: 15,
  tookSeconds: 0,
  skipped: [],
  unread: [],
  gaps: [],
  notes: [],
  trackedGaps: [],
  ...fields,
});
