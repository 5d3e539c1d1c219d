import { json } from '../text';
import type { View } from '../view';
import { describeRemarks } from '../view/wording';

/** The public document. Its keys are stable across releases. */
export const toDocument = (view: View) => ({
  schemaVersion: 1 as const,
  asOf: view.asOf,
  targets: view.targets,
  coverage: view.coverage,
  filters: view.filters,
  complete: !view.verdict.limits.includes('incomplete'),
  gaps: view.gaps,
  ...describeRemarks(view),
  findings: view.findings.map(({ timeline, ...finding }) => finding),
});

export const toJson = (view: View): string => json(toDocument(view));
