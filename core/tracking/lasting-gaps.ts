import type { Gap } from '../model/report';
import { groupBy } from '../util/collections';
import { SCANS_TO_SETTLE } from './marks';

/** One kind of gap from scan to scan. A gap that passes sends no alert, and one that lasts sends one. This is stored. */
export interface TrackedGap {
  key: string;
  /** Scans in a row that had the gap or, after its alert, that did not. */
  scans: number;
  /** Its alert has been sent. */
  wasAlerted?: true;
}

/** Running out of time is one kind, whichever reads it cuts short. */
const gapKind = ({ source, action, rule, reason }: Gap): string =>
  reason === 'out-of-time' ? reason : `${action ?? rule ?? source} ${reason}`;

/** The gaps to alert about, and the records to store before and after that alert is sent. */
export function trackGaps(known: readonly TrackedGap[], gaps: readonly Gap[]) {
  const present = groupBy(gaps, gapKind);
  const alerted = known
    .filter((gap) => gap.wasAlerted)
    .map((gap) => ({ ...gap, scans: present.has(gap.key) ? 0 : gap.scans + 1 }))
    .filter(({ scans }) => scans < SCANS_TO_SETTLE);
  const waiting = [...present.keys()]
    .filter((key) => !alerted.some((gap) => gap.key === key))
    .map((key) => ({ key, scans: (known.find((gap) => gap.key === key)?.scans ?? 0) + 1 }));
  const lasts = ({ scans }: TrackedGap) => scans >= SCANS_TO_SETTLE;
  return {
    news: waiting.filter(lasts).flatMap(({ key }) => present.get(key) ?? []),
    beforeAlert: [...alerted, ...waiting],
    afterAlert: [
      ...alerted,
      ...waiting.map((gap): TrackedGap => (lasts(gap) ? { key: gap.key, scans: 0, wasAlerted: true } : gap)),
    ],
  };
}
