/** Nothing scans a region that was dropped from the settings, so the scans of the others close its findings. */
import { exportFindings } from '../adapters/alerts/security-hub';
import { gapReason } from '../adapters/aws/client';
import { FindingStore, lastScans } from '../adapters/store/findings';
import { type Term, withLease } from '../adapters/store/lease';
import type { Table } from '../adapters/store/table';
import type { Target } from '../core/model/finding';
import type { Gap } from '../core/model/report';
import type { Settings } from '../core/model/settings';
import { closeSilently } from '../core/tracking/life-cycle';
import { errorMessage } from '../core/util/errors';
import { SECOND } from '../core/util/time';
import type { Channels } from './deliver';

interface Run extends Pick<Channels, 'securityHub'> {
  target: Target;
  /** With `regions`, the findings of any other region in the table are closed. */
  settings: Settings;
  table: Table;
}

const ARCHIVE_WITHIN = 15 * SECOND;

async function closeRegion({ table, settings, securityHub }: Run, target: Target, now: number): Promise<Gap[]> {
  const store = new FindingStore(table, target, settings.retentionDays);
  const closed = (await store.load(now)).findings.map((tracked) =>
    tracked.status === 'open' ? closeSilently(tracked, 'its region is no longer audited', now) : tracked,
  );
  // Later scans do not try again: a region is often dropped because it is disabled or forbidden.
  const { findings, gaps } = securityHub
    ? await exportFindings({ ...securityHub, region: target.region }, closed, now, ARCHIVE_WITHIN)
    : { findings: closed, gaps: [] };
  await store.save(findings);
  await store.forget();
  return gaps;
}

export async function closeDroppedRegions(run: Run, term: Term): Promise<Gap[]> {
  const { table, target, settings } = run;
  if (!settings.regions?.includes(target.region)) return [];
  const gaps: Gap[] = [];
  try {
    for (const { account, region } of await lastScans(table, term.now)) {
      if (account !== target.account || settings.regions.includes(region)) continue;
      const dropped = { account, region };
      gaps.push(...((await withLease(table, dropped, term, () => closeRegion(run, dropped, term.now))) ?? []));
    }
  } catch (error) {
    const message = `The findings of regions that are no longer audited could not be closed: ${errorMessage(error)}`;
    gaps.push({ source: 'table', reason: gapReason(error), message });
  }
  return gaps;
}
