/** What `history` answers. */
import { isLeftOut, type Read } from '../../model/read';
import type { Context } from '../../usage/context';
import { UserError } from '../../util/errors';
import { ANY_RESOURCE, findTemplate, notFound } from '../named';
import { GROUP_HISTORY, type GroupHistory, groupHistory, type NodegroupHistory, nodegroupHistory } from './group';
import type { Selection } from './selection';
import { type TemplateHistory, templateHistory } from './template';

export type ResourceHistory = TemplateHistory | NodegroupHistory | GroupHistory;

/** Where a template and an Auto Scaling group share the name, it means the template unless `isGroup` is set. */
export function historyOf(name: string, context: Context, selection: Selection, isGroup = false): ResourceHistory {
  /** A history that was not read must not look like an empty one. A gap says so by itself. */
  function requireRead(noun: string, ...reads: Read[]): void {
    if (reads.some(({ extent }) => extent !== 'none') || context.inventory.gaps.length > 0) return;
    throw new UserError(
      `The ${noun} of ${name} are ${reads.some(isLeftOut) ? 'left out by skipSources' : 'not in the saved input'}.`,
    );
  }
  const nodegroup = !isGroup && context.nodegroup(name);
  if (nodegroup) {
    requireRead('updates', context.read('updates'));
    return nodegroupHistory(nodegroup, context, selection);
  }
  const template = !isGroup && findTemplate(name, context);
  if (template) {
    requireRead('versions', template.read);
    return templateHistory(template, context, selection);
  }
  const group = context.group(name);
  if (!group) throw notFound(name, isGroup ? 'Auto Scaling group' : ANY_RESOURCE, context.inventory);
  requireRead(
    'instance refreshes, scaling activities and CloudTrail events',
    ...GROUP_HISTORY.map((source) => context.read(source)),
  );
  return groupHistory(group, context, selection);
}
