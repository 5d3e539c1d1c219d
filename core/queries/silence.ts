/** Whether a symptom has been silent for long enough to say that it has stopped. This is quicker than a scan's all-clear. */
import { gapsBetween, type Present, silenceToStop } from '../history/loops';
import { HOUR, MINUTE } from '../util/time';
import type { Rhythm, Symptom } from './symptoms';

export interface JudgedSymptom extends Symptom {
  state: 'goes-on' | 'too-early' | 'stopped';
  /** From when it counts as stopped, if it does not happen again. */
  stoppedAt?: number;
}

const SILENT_GAPS = 3;
/** An occurrence is not overdue until this many usual intervals have passed, since no loop keeps exact time. */
const OVERDUE_GAPS = 1.25;
/** AWS gives about 5 minutes for CloudTrail, with no guarantee. */
const TRAIL_DELAY = { usual: 5 * MINUTE, longest: 15 * MINUTE };
const NEWEST_GAPS = 20;
/** How long `--wait` waits for a group to try another launch. Auto Scaling backs off, and may not try at all. */
const WAIT_FOR_LAUNCH = HOUR;

/**
 * Three usual intervals would be too short for a loop that comes in bursts or backs off. So the silence must also be longer
 * than a pause that the loop has made twice lately, and than twice its newest gap, up to the time that a scan waits.
 */
function silenceNeeded({ gap, occurrences }: Rhythm, present: Present): number {
  const gaps = gapsBetween(occurrences.slice(-NEWEST_GAPS - 1));
  const recurringPause = gaps.toSorted((a, b) => b - a)[1] ?? 0;
  const uneven = Math.max(OVERDUE_GAPS * recurringPause, 2 * (gaps.at(-1) ?? 0));
  return Math.max(SILENT_GAPS * gap, Math.min(uneven, silenceToStop(gap, present)));
}

/** Whether its next occurrence is not yet overdue. */
export const isOnTime = ({ lastAt, gap }: Rhythm, now: number): boolean => now <= lastAt + OVERDUE_GAPS * gap;

/** An occurrence before `watchedSince` may predate the fix, so it does not show that the problem is still there. */
export function judgeSilence(symptom: Symptom, present: Present, watchedSince = 0): JudgedSymptom {
  const { rhythm } = symptom;
  if (!rhythm) return { ...symptom, state: 'goes-on' };
  if (symptom.needsSuccess) {
    const awaitsAttempt = rhythm.lastAt <= watchedSince && present.now < watchedSince + WAIT_FOR_LAUNCH;
    return { ...symptom, state: awaitsAttempt ? 'too-early' : 'goes-on' };
  }
  const delay = rhythm.isFromTrail ? TRAIL_DELAY : { usual: 0, longest: 0 };
  const stoppedAt = Math.round(rhythm.lastAt + silenceNeeded(rhythm, present) + delay.longest);
  const isOngoing = watchedSince ? rhythm.lastAt > watchedSince : isOnTime(rhythm, present.now - delay.usual);
  return { ...symptom, stoppedAt, state: present.now >= stoppedAt ? 'stopped' : isOngoing ? 'goes-on' : 'too-early' };
}
