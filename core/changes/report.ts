import { sumBy, uniq } from 'es-toolkit';
import type { Inventory } from '../model/inventory';
import type { Gap, Report } from '../model/report';
import type { Settings } from '../model/settings';
import { groupBy } from '../util/collections';
import { UserError } from '../util/errors';
import { iso } from '../util/time';
import { addAccountFacts } from './account';
import { type ChangeSet, isGroup, type Remark } from './change';
import { comparer } from './comparison';
import { judgeEdit, judgeResource } from './effects';
import { collectFindings } from './findings';
import { dotted, type Location } from './model';
import { templateNotes } from './notes';
import { addUp, applyNodeLimit, type Totals } from './totals';

/** A scan's document, with what was looked at and what happens to the nodes. */
export interface CheckReport extends Report, Pick<ChangeSet, 'comparesSides' | 'uncompared'> {
  /** A gap in a file has its place. One in what was read from the account has none. */
  gaps: (Gap & { location?: Location })[];
  /** Resources are launch templates and groups. */
  checked: { files: number; resources: number };
  /** Without a plan or a base, they are empty and say nothing. */
  totals: Totals;
  /** How many findings are left out because the base has them too. */
  alreadyInBase: number;
}

interface JudgeOptions {
  settings: Settings;
  now: number;
  maxNodes?: number;
  inventories?: readonly Inventory[];
}

/** Leaves out the remarks that the base has too, for the same resource and field and at the same severity. */
function withoutOld(remarks: Remark[], { base }: ChangeSet, inventories: readonly Inventory[]) {
  const old = remarks.length > 0 ? base() : [];
  addAccountFacts(old, inventories);
  const oldRemarks = groupBy(old.flatMap(judgeResource), ({ subject }) => subject.pairId);
  const detail = ({ rule, severity, path }: Remark) => `${rule} ${severity} ${dotted(path)}`;
  const rulesOf = (some: Remark[]) => uniq(some.map(({ rule }) => rule));
  const bySubject = [...groupBy(remarks, ({ subject }) => subject)].map(([{ pairId }, own]) => {
    const known = new Set(oldRemarks.get(pairId)?.map(detail));
    const fresh = own.filter((remark) => !known.has(detail(remark)));
    return { fresh, repeated: rulesOf(own).length - rulesOf(fresh).length };
  });
  return {
    fresh: bySubject.flatMap(({ fresh }) => fresh),
    alreadyInBase: sumBy(bySubject, ({ repeated }) => repeated),
  };
}

export function judgeChanges(changeSet: ChangeSet, options: JudgeOptions): CheckReport {
  const { settings, now, maxNodes, inventories = [] } = options;
  const { changes, files, comparesSides, uncompared } = changeSet;
  if (maxNodes !== undefined && uncompared > 0 && !comparesSides)
    throw new UserError(
      '--max-nodes needs the old side, to count the nodes that are replaced. Pass --base or --base-ref.',
    );
  const gaps = [...changeSet.gaps, ...inventories.flatMap((inventory) => inventory.gaps)];
  addAccountFacts(changes, inventories);
  const groups = changes.filter(isGroup);
  const compare = comparer(groups);
  const { fresh, alreadyInBase } = withoutOld(changes.flatMap(judgeResource), changeSet, inventories);
  const effects = changes.flatMap((change) => judgeEdit(change, compare));
  const remarks = [...applyNodeLimit(effects, maxNodes), ...fresh];
  const { findings, notes, skipped } = collectFindings(remarks, settings, now);
  return {
    schemaVersion: 1,
    asOf: iso(now),
    targets: [],
    checked: { files, resources: changes.length },
    comparesSides,
    uncompared,
    totals: addUp(effects, groups),
    alreadyInBase,
    complete: gaps.length === 0,
    gaps,
    skipped,
    notes: [...changeSet.notes, ...notes, ...templateNotes(changes, effects, compare)],
    findings,
  };
}
