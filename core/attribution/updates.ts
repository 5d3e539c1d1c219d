import { updateAction } from '../history/updates';
import type { Cause } from '../model/finding';
import type { Nodegroup, Update } from '../model/inventory';
import type { Context } from '../usage/context';
import { updatedTemplate } from '../usage/groups';
import { last, type Some } from '../util/collections';
import { causeOfCalls, orWriterOf } from './culprit';

/** Who started these updates, which come oldest first. */
export function causeOfUpdates(updates: Some<Update>, nodegroup: Nodegroup, context: Context): Cause {
  const update = last(updates);
  const asked = update.params.LaunchTemplateVersion;
  const template = updatedTemplate(update, nodegroup, context);
  const version = template && asked ? context.resolve(template, asked) : undefined;
  const caller = causeOfCalls(updates, context.succeeded(nodegroup.name, updateAction(update)));
  return orWriterOf(caller, version, template, context);
}
