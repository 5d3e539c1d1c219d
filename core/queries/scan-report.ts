/** Turns what scans have found into one report. */
import type { Evaluation } from '../model/evaluation';
import type { Coverage, Report } from '../model/report';
import { iso } from '../util/time';
import { byTarget, type Missed } from './coverage';

export interface Scans {
  evaluations: Evaluation[];
  missed?: Missed[];
  /** Given where more than one account or region was asked for. */
  coverage?: Coverage[];
}

/** `now` dates a report in which nothing could be scanned. */
export function scanReport({ evaluations, missed = [], coverage }: Scans, now: number): Report {
  const gaps = [...missed.map(({ gap }) => gap), ...evaluations.flatMap((evaluation) => evaluation.gaps)];
  const sightings = evaluations.flatMap((evaluation) => evaluation.sightings);
  return {
    schemaVersion: 1,
    asOf: iso(evaluations.length > 0 ? Math.max(...evaluations.map((evaluation) => evaluation.now)) : now),
    targets: evaluations.map(({ target, notes, skipped, unread }) => ({ ...target, notes, skipped, unread })),
    coverage: coverage?.toSorted(byTarget),
    complete: gaps.length === 0,
    gaps,
    skipped: [],
    notes: [],
    findings: sightings.map(({ finding, timeline }) => ({ ...finding, status: 'open' as const, timeline })),
  };
}
