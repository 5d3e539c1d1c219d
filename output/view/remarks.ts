/** What a report says besides its findings. What several accounts or regions have in common appears once. */
import { uniq } from 'es-toolkit';
import type { RuleId, Target } from '../../core/model/finding';
import type { Remarks, Report } from '../../core/model/report';
import { groupBy } from '../../core/util/collections';

/** `only` names the accounts and regions that a remark is true of. It is absent when it is true of the whole report. */
export type Remark<T> = T & { only?: Target[] };

export interface JointRemarks {
  notes: Remark<{ text: string }>[];
  skipped: Remark<{ rule: RuleId; reason: string }>[];
  unread: Remark<{ input: string }>[];
}

export function jointRemarks(report: Report): JointRemarks {
  function join<T extends object>(pick: (from: Partial<Remarks>) => T[] | undefined): Remark<T>[] {
    const local = report.targets.flatMap((target) => (pick(target) ?? []).map((remark) => ({ remark, target })));
    const joined = [...groupBy(local, ({ remark }) => JSON.stringify(remark)).values()].map((same) => {
      const only = uniq(same.map(({ target }) => target)).map(({ account, region }) => ({ account, region }));
      return only.length === report.targets.length ? same[0].remark : { ...same[0].remark, only };
    });
    return [...joined, ...(pick(report) ?? [])];
  }
  return {
    notes: join(({ notes }) => notes?.map((text) => ({ text }))),
    skipped: join(({ skipped }) => skipped),
    unread: join(({ unread }) => unread?.map((input) => ({ input }))),
  };
}
