import { partition } from 'es-toolkit';
import type { Inventory } from '../model/inventory';
import type { Report } from '../model/report';
import type { Settings } from '../model/settings';
import { iso } from '../util/time';
import { addAccountFacts } from './account';
import { type Change, type ChangeSet, type FileGap, isGroup, isTemplate } from './change';
import { comparer } from './comparison';
import { judgeEdit, judgeResource } from './effects';
import { collectFindings } from './findings';
import { dotted, type Remark } from './model';
import { templateNotes } from './notes';
import { addUp, applyNodeLimit, type Totals } from './totals';

/** A scan's document, with what was looked at and what happens to the nodes. */
export interface CheckReport extends Report {
  gaps: FileGap[];
  /** Resources are launch templates and groups. */
  checked: { files: number; resources: number };
  /** There is a plan or a base. Without either, the totals are empty and say nothing. */
  comparesSides: boolean;
  totals: Totals;
  /** How many findings are left out because the base has them too. */
  alreadyInBase: number;
}

export interface JudgeOptions {
  settings: Settings;
  now: number;
  maxNodes?: number;
  inventories?: readonly Inventory[];
}

/** Leaves out the remarks that the base has too, for the same resource and field and at the same severity. */
function withoutOld(remarks: Remark[], { changes, base }: ChangeSet, inventories: readonly Inventory[]) {
  const old = remarks.length > 0 ? base() : [];
  addAccountFacts(old, inventories);
  const pairIds = new Map<unknown, Change['pairId']>([...changes, ...old].map((change) => [change, change.pairId]));
  const finding = ({ subject, rule }: Remark) => `${pairIds.get(subject)} ${rule}`;
  const detail = (remark: Remark) => `${finding(remark)} ${remark.severity} ${dotted(remark.path)}`;
  const known = new Set(old.flatMap(judgeResource).map(detail));
  const [repeated, fresh] = partition(remarks, (remark) => known.has(detail(remark)));
  const reported = new Set(fresh.map(finding));
  return { fresh, alreadyInBase: new Set(repeated.map(finding).filter((key) => !reported.has(key))).size };
}

export function judgeChanges(changeSet: ChangeSet, options: JudgeOptions): CheckReport {
  const { settings, now, maxNodes, inventories = [] } = options;
  const { changes, files, gaps, comparesSides } = changeSet;
  addAccountFacts(changes, inventories);
  const groups = changes.filter(isGroup);
  const compare = comparer(groups);
  const { fresh, alreadyInBase } = withoutOld(changes.flatMap(judgeResource), changeSet, inventories);
  const effects = changes.flatMap((change) => judgeEdit(change, compare));
  const remarks = [...applyNodeLimit(effects, groups, maxNodes), ...fresh];
  const { findings, notes, skipped } = collectFindings(remarks, settings, now);
  return {
    schemaVersion: 1,
    asOf: iso(now),
    targets: [],
    checked: { files, resources: changes.length },
    comparesSides,
    totals: addUp(effects, groups),
    alreadyInBase,
    complete: gaps.length === 0,
    gaps,
    skipped,
    notes: [...changeSet.notes, ...notes, ...templateNotes(changes.filter(isTemplate), compare)],
    findings,
  };
}
