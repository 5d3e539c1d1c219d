/** One scheduled run: audit a target, bring its findings up to date, and alert on what has changed. */

import { exportFindings } from '../adapters/alerts/security-hub';
import { type Connection, gapReason } from '../adapters/aws/client';
import { Memory } from '../adapters/aws/memory/memory';
import { Scan } from '../adapters/aws/scan';
import { audit } from '../adapters/sources/audit';
import { FindingStore, lastScans } from '../adapters/store/findings';
import { type Term, withLease } from '../adapters/store/lease';
import { tableStore } from '../adapters/store/memory';
import { loadMutes, refusedMuteNotes } from '../adapters/store/mutes';
import type { Table } from '../adapters/store/table';
import type { Evaluation } from '../core/model/evaluation';
import type { Target } from '../core/model/finding';
import type { Gap } from '../core/model/report';
import type { Settings } from '../core/model/settings';
import { advance, closeSilently } from '../core/tracking/life-cycle';
import type { ScanRecord } from '../core/tracking/scan-record';
import { errorMessage } from '../core/util/errors';
import { iso, SECOND } from '../core/util/time';
import { type Channels, deliver } from './deliver';

interface Run extends Channels {
  target: Target;
  /** With `regions`, the findings of any other region in the table are closed. */
  settings: Settings;
  table: Table;
  /** For the audited services. */
  connection?: Connection;
  clock(): number;
  /** How long the run may take. */
  time: number;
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

/** Nothing scans a region that was dropped from the settings, so the scans of the others close its findings. */
async function closeDroppedRegions(run: Run, term: Term): Promise<Gap[]> {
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

/** The time that is kept back from reading, to save and to alert. */
const reserve = (time: number): number => Math.min(time / 10, 30 * SECOND);

/** Undefined when another run holds the target's lease. */
export function runOnce(run: Run) {
  const { target, table, connection, clock, time } = run;
  const now = clock();
  const term = { now, until: now + time };
  const started = performance.now();
  const timeLeft = () => time - (performance.now() - started);
  const signal = AbortSignal.timeout(Math.floor(time - reserve(time)));
  return withLease(table, target, term, async () => {
    const store = new FindingStore(table, target, run.settings.retentionDays);
    const closingGaps = await closeDroppedRegions(run, term);
    const [memory, known, stored] = await Promise.all([
      Memory.open(target, tableStore(table, target)),
      store.load(now),
      loadMutes(table),
    ]);
    const settings = { ...run.settings, mute: [...run.settings.mute, ...stored.mutes] };
    const scan = new Scan({ target, settings, memory, clock, connection, signal, time: timeLeft() - reserve(time) });
    try {
      const alerting = (evaluation: Evaluation) =>
        advance(known.findings, evaluation, settings)
          .filter(({ alert, event }) => alert.pending ?? event?.pending)
          .map(({ finding }) => finding.id);
      const { evaluation } = await audit(scan, alerting);
      const record: ScanRecord = {
        ...target,
        scannedAt: iso(evaluation.now),
        periodMinutes: settings.scheduleMinutes,
        tookSeconds: Math.round((clock() - now) / SECOND),
        skipped: evaluation.skipped,
        unread: evaluation.unread,
        gaps: [...evaluation.gaps, ...closingGaps],
        notes: [...known.notes, ...refusedMuteNotes(stored), ...evaluation.notes],
        trackedGaps: known.lastScan?.trackedGaps ?? [],
      };
      const findings = advance(known.findings, evaluation, settings);
      const outcome = await deliver(run, findings, { store, scan: record, now: evaluation.now, timeLeft });
      return { ...outcome, calls: scan.calls };
    } finally {
      scan.close();
      await memory.save();
    }
  });
}
