/** What an apply does that is no finding, and that a reviewer cannot read from the plan. */
import { groupBy } from '../../util/collections';
import { count, list } from '../../util/text';
import type { Remark } from '../model';
import type { Compare } from './comparison';
import { getsNewVersion, moveNow } from './moves';
import { isNodegroup, type Plan, type PlannedGroup, type PlannedTemplate } from './plan';
import { describeNodes } from './rolls';

const MOST_NAMES = 10;

/** The words before and after the template's name. */
type Effect = [start: string, end: string];

function* templateEffects(template: PlannedTemplate, compare: Compare): Generator<Effect> {
  const { action, writes, before, after, edited } = template;
  if (edited.includes('user_data') && after?.userData?.digest().searched === false)
    yield ['The user_data of', ' could not be unpacked, so it was not searched for credentials.'];
  if (action !== 'update' || !before || !after) return;
  if (writes === 'no') {
    const reason = ': the provider drops an edit of maintenance_options alone, and plans it again.';
    return yield ['This apply writes no version of', edited.includes('maintenance_options') ? reason : '.'];
  }
  const { verdict, fields } = compare(template, before, after);
  if (verdict === 'changed')
    yield [`This apply ${writes === 'yes' ? 'writes' : 'may write'} a version of`, `, for ${list(fields)}.`];
}

/** Templates that fare alike share a note. */
function templateNotes({ templates }: Plan, compare: Compare): string[] {
  const all = templates.flatMap((template) =>
    [...templateEffects(template, compare)].map(([start, end]) => ({ start, end, name: template.resource.name })),
  );
  return [...groupBy(all, ({ start, end }) => start + end).values()].map((alike) => {
    const names = alike.map(({ name }) => name);
    return `${alike[0].start} ${list(names, MOST_NAMES)}${alike[0].end}`;
  });
}

function* groupEffects(group: PlannedGroup): Generator<string> {
  const { action, references, resource, refresh } = group;
  if (action === 'delete') yield `${resource.name} is destroyed, with ${describeNodes(group)}.`;
  if ((action !== 'update' && action !== 'keep') || isNodegroup(group) || refresh) return;
  if (references.some((reference) => getsNewVersion(reference) || moveNow(reference, group)))
    yield `${resource.name} keeps ${describeNodes(group)}: without instance_refresh, only later launches get the new version.`;
}

function total({ file }: Plan, remarks: readonly Remark[]): string {
  const rolls = (when: string) =>
    remarks.filter(({ rule, evidence }) => rule.endsWith('-roll') && evidence?.when === when);
  const [now, next] = [rolls('now'), rolls('next-apply')];
  const nodes = now.reduce((sum, { evidence }) => sum + Number(evidence?.nodes), 0);
  const amount = Number.isNaN(nodes) ? 'the nodes' : `up to ${count(nodes, 'node')}`;
  const replaced = now.length > 0 ? `${amount} in ${count(now.length, 'group')}` : 'no nodes';
  const later = next.length > 0 ? `, and sets up a roll of ${count(next.length, 'group')} for the next one` : '';
  return `${file === '-' ? 'This apply' : `The apply of ${file}`} replaces ${replaced}${later}.`;
}

export const effects = (plan: Plan, remarks: readonly Remark[], compare: Compare): string[] => [
  total(plan, remarks),
  ...templateNotes(plan, compare),
  ...plan.groups.flatMap((group) => [...groupEffects(group)]),
];
