import type { Remark } from '../model';
import { comparer } from './comparison';
import { effects } from './effects';
import { following } from './following';
import type { Plan } from './plan';
import { rolls } from './rolls';
import { newRisks } from './security';
import { sizeReset } from './size-reset';
import { needlessVersions } from './versions';
import { willFail } from './will-fail';

/** What is wrong with the plan, and what else its apply does. */
export function judgePlan(plan: Plan): { remarks: Remark[]; notes: string[] } {
  const compare = comparer(plan);
  const remarks = [
    ...plan.templates.flatMap((template) => [...needlessVersions(template, compare), ...newRisks(template)]),
    ...plan.groups.flatMap((group) => [
      ...rolls(group, compare),
      ...following(group, compare),
      ...sizeReset(group),
      ...willFail(group),
    ]),
  ];
  return { remarks, notes: effects(plan, remarks, compare) };
}
