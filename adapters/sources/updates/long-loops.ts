/**
 * A looping node group's history takes a call for every 100 updates to list, and AWS is close to throttling just that.
 * Once the loop is a finding, it is listed every two hours, as long as everything else says that it is unchanged.
 */

import { isFast } from '../../../core/history/loops';
import { repeatLoops } from '../../../core/history/update-loops';
import type { TrailEvent, Update } from '../../../core/model/inventory';
import type { Context } from '../../../core/usage/context';
import { hashValue } from '../../../core/util/hash';
import { HOUR, MINUTE } from '../../../core/util/time';
import type { Scan } from '../../aws/scan';
import { fromLog, historySize, type Known, stateHash } from './listing';

const LONG_HISTORY = 1000;
const LISTED_EVERY = 2 * HOUR;
/** A longer silence, or one that lasts from scan to scan, may be the loop's end, or an update that hangs or is failing. */
const LONGEST_SILENCE = 15 * MINUTE;

/** Whether the listing can perhaps wait, as far as is known before CloudTrail has been read. */
export function mayBeLongLoop({ nodegroup, log, listed }: Known, { now, settings }: Scan): boolean {
  // Scans do not start to the second.
  const isRecent = now - listed.at < LISTED_EVERY - MINUTE;
  // A finding about one update must not be based on its state of two hours ago.
  const mayBeStuck = ({ status, at }: Update) =>
    status === 'InProgress'
      ? now - at >= settings.thresholds.stuckHours * HOUR
      : status === 'Failed' && listed.at - at < HOUR;
  return (
    historySize(log) >= LONG_HISTORY &&
    isRecent &&
    listed.state === stateHash(nodegroup) &&
    !log.updates.some(mayBeStuck)
  );
}

const callKind = ({ action, principal, version, asksForRelease, failure }: TrailEvent): string =>
  hashValue([action, principal, version, asksForRelease, failure?.code]);

/** Whether it was looping when it was last listed, and `calls` show only more of the same since. */
export function isStillLooping({ nodegroup, log, listed }: Known, calls: TrailEvent[], context: Context): boolean {
  const usual = new Set(calls.filter(({ at }) => at < listed.at && listed.at - at < HOUR).map(callKind));
  const since = calls.filter(({ at }) => at >= listed.at);
  const lastCall = since.findLast(({ failure }) => !failure)?.at;
  const silence = context.now - Math.max(lastCall ?? 0, nodegroup.modifiedAt ?? 0);
  const isRunning = lastCall && silence < Math.min(context.settings.scheduleMinutes * MINUTE, LONGEST_SILENCE);
  if (!isRunning || !since.every((call) => usual.has(callKind(call)))) return false;

  const earlier = { ...nodegroup, ...fromLog(nodegroup, log), listedAt: listed.at };
  return repeatLoops(earlier, context).some(({ perDay }) => isFast(perDay, context));
}
