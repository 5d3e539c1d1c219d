import { parseSettings } from '../../../adapters/config/file';
import { judgeSilence } from '../../../core/queries/silence';
import { HOUR, MINUTE } from '../../../core/util/time';
import { every, NOW } from '../../support/records';

const at = (now: number, config = {}) => ({ now, thresholds: parseSettings(config).thresholds });

/** The silence after which a loop with this usual gap counts as stopped, when its newest gap was this long. */
function silenceAfter(gap: number, newestGap: number, config = {}) {
  const occurrences = [...every(gap, 30, NOW - newestGap), NOW].map((time) => ({ at: time }));
  return judgeSilence({ rhythm: { lastAt: NOW, gap, occurrences } }, at(NOW, config)).stoppedAt - NOW;
}

test.each([
  ['three usual gaps for an even loop', MINUTE, MINUTE, 3 * MINUTE],
  ['twice the newest gap for one that backs off', MINUTE, 20 * MINUTE, 40 * MINUTE],
  ["at most a scan's hour", MINUTE, 10 * HOUR, HOUR],
  ["at most a scan's five gaps", HOUR, 10 * HOUR, 5 * HOUR],
])('waits %s', (_, gap, newestGap, expected) => {
  expect(silenceAfter(gap, newestGap)).toBe(expected);
});

test("the cap follows the scan's thresholds, but never cuts the wait below three gaps", () => {
  expect(silenceAfter(MINUTE, 10 * HOUR, { thresholds: { stoppedMinutes: 90 } })).toBe(90 * MINUTE);
  expect(silenceAfter(HOUR, 10 * HOUR, { thresholds: { stoppedGaps: 1 } })).toBe(3 * HOUR);
});

test.each([
  ['waits for the next launch', -MINUTE, 59 * MINUTE, 'too-early'],
  ['ends when another launch fails', MINUTE, 2 * MINUTE, 'goes-on'],
  ['gives up when no launch is tried for an hour', -MINUTE, HOUR, 'goes-on'],
])('watching failed launches %s', (_, failedAfter, watchedFor, state) => {
  const symptom = { needsSuccess: true, rhythm: { lastAt: NOW + failedAfter, gap: MINUTE, occurrences: [] } };
  expect(judgeSilence(symptom, at(NOW + watchedFor), NOW).state).toBe(state);
});
