/** What `history` answers. */
import type { Read } from '../../model/read';
import type { Context } from '../../usage/context';
import { UserError } from '../../util/errors';
import { findTemplate, notFound } from '../named';
import { type NodegroupHistory, nodegroupHistory } from './group';
import type { Selection } from './selection';
import { type TemplateHistory, templateHistory } from './template';

export type ResourceHistory = TemplateHistory | NodegroupHistory;

export function historyOf(name: string, context: Context, selection: Selection = {}): ResourceHistory {
  /** A history that was not read must not look like an empty one. A gap says so by itself. */
  function requireRead(read: Read, noun: string): void {
    if (read.extent !== 'none' || context.inventory.gaps.length > 0) return;
    const why = read.why === 'left out' ? 'left out by skipSources' : 'not in the saved input';
    throw new UserError(`The ${noun} of ${name} are ${why}.`);
  }
  const nodegroup = context.nodegroup(name);
  if (nodegroup) {
    requireRead(context.read('updates'), 'updates');
    return nodegroupHistory(nodegroup, context, selection);
  }
  const template = findTemplate(name, context);
  if (!template) throw notFound(name, 'launch template or node group', context.inventory);
  requireRead(template.read, 'versions');
  return templateHistory(template, context, selection);
}
