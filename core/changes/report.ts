import type { Gap, Report } from '../model/report';
import type { Settings } from '../model/settings';
import { clip, list } from '../util/text';
import { iso } from '../util/time';
import { collectFindings } from './findings';
import { judgeManifests } from './manifest';
import type { Provider } from './manifest/launch-source';
import type { Manifest } from './manifest/manifest';
import type { Location } from './model';
import { judgePlan } from './plan';
import type { Plan } from './plan/plan';

type FileGap = Gap & { location: Location };

/** All that the given files declare. */
export interface Declarations {
  /** How many files were read. */
  files: number;
  plans: Plan[];
  manifests: Manifest[];
  providers: Provider[];
  gaps: FileGap[];
  /** Kinds that are or hold templates or groups, and are not judged. */
  foreign: Set<string>;
}

/** A scan's document, with what was looked at. */
export interface CheckReport extends Report {
  gaps: FileGap[];
  /** Resources are launch templates, node groups and Auto Scaling groups. */
  checked: { files: number; resources: number };
}

export function checkDeclarations(declarations: Declarations, settings: Settings, now: number): CheckReport {
  const { files, plans, manifests, providers, gaps, foreign } = declarations;
  const judged = plans.map(judgePlan);
  const remarks = [...judged.flatMap((plan) => plan.remarks), ...judgeManifests(manifests, providers)];
  const { findings, notes, skipped } = collectFindings(remarks, settings, now);
  const resources = plans.reduce(
    (sum, { templates, groups }) => sum + templates.length + groups.length,
    manifests.length,
  );
  return {
    schemaVersion: 1,
    asOf: iso(now),
    targets: [],
    checked: { files, resources },
    complete: gaps.length === 0,
    gaps,
    skipped,
    notes: [
      ...(foreign.size > 0 ? [`ltaudit has no rules for ${clip(list([...foreign]), 500)}.`] : []),
      ...notes,
      ...judged.flatMap((plan) => plan.notes),
    ],
    findings,
  };
}
