/** Whether a trouble has been silent for long enough to call it stopped. This is quicker than a scan's all-clear. */

import type { Present } from '../history/loops';
import { pairs } from '../util/collections';
import { MINUTE } from '../util/time';
import type { Rhythm, Trouble } from './troubles';

/** Worst first. */
const STATES = ['goes-on', 'too-early', 'stopped'] as const;
export type State = (typeof STATES)[number];

export interface Judged extends Trouble {
  state: State;
  /** From when it counts as stopped, if it does not happen again. */
  stoppedAt?: number;
}

const SILENT_GAPS = 3;
/** An occurrence is not overdue until this many usual gaps have passed, since no loop keeps exact time. */
const OVERDUE_GAPS = 1.25;
/** AWS gives about 5 minutes for CloudTrail, with no guarantee. */
const TRAIL_DELAY = { usual: 5 * MINUTE, longest: 15 * MINUTE };
const GAPS_WEIGHED = 20;

/**
 * Three usual gaps would be too short for a loop that comes in bursts, or that backs off. So a pause that it has made
 * twice lately must be outlasted, and twice its newest gap, though never for longer than a scan waits.
 */
function silenceNeeded({ gap, occurrences }: Rhythm, { thresholds }: Present): number {
  const gaps = pairs(occurrences.slice(-GAPS_WEIGHED - 1)).map(([earlier, later]) => later.at - earlier.at);
  const recurringPause = gaps.toSorted((a, b) => b - a)[1] ?? 0;
  const uneven = Math.max(OVERDUE_GAPS * recurringPause, 2 * (gaps.at(-1) ?? 0));
  const scanWaits = Math.max(thresholds.stoppedMinutes * MINUTE, thresholds.stoppedGaps * gap);
  return Math.max(SILENT_GAPS * gap, Math.min(uneven, scanWaits));
}

/** Whether its next occurrence is not yet overdue. */
export const isOnTime = ({ lastAt, gap }: Rhythm, now: number): boolean => now <= lastAt + OVERDUE_GAPS * gap;

/** What happened last before `watchedSince` may have been repaired since, so it does not show that the trouble goes on. */
export function judgeSilence(trouble: Trouble, present: Present, watchedSince = 0): Judged {
  const { rhythm } = trouble;
  if (!rhythm) return { ...trouble, state: 'goes-on' };
  const delay = rhythm.isFromTrail ? TRAIL_DELAY : { usual: 0, longest: 0 };
  const stoppedAt = Math.round(rhythm.lastAt + silenceNeeded(rhythm, present) + delay.longest);
  const goesOn = watchedSince ? rhythm.lastAt > watchedSince : isOnTime(rhythm, present.now - delay.usual);
  return { ...trouble, stoppedAt, state: present.now >= stoppedAt ? 'stopped' : goesOn ? 'goes-on' : 'too-early' };
}

export const worstState = (troubles: readonly Judged[]): State =>
  STATES.find((state) => troubles.some((trouble) => trouble.state === state)) ?? 'stopped';
