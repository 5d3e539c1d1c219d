/** What the name that a user typed stands for. */
import { uniqBy } from 'es-toolkit';
import { type Resource, resourceKey } from '../model/finding';
import type { Inventory, Template } from '../model/inventory';
import { nodegroupResource, templateResource } from '../model/resources';
import type { Context } from '../usage/context';
import { UserError } from '../util/errors';
import { suggest } from '../util/suggest';
import { formatTime } from '../util/text';

export const ANY_RESOURCE = 'launch template, node group or Auto Scaling group';

export const savedInputNote = ({ now }: Context): string =>
  `This is based on saved input, as of ${formatTime(now)}. It does not show what happened after the input was saved.`;

export function notFound(
  name: string,
  noun: string,
  { target, gaps, templates, nodegroups, groups }: Inventory,
): UserError {
  if (gaps.some(({ reason }) => reason !== 'truncated'))
    return new UserError(gaps.map(({ message }) => message).join('\n'));
  const known = [
    ...(noun.includes('template') ? templates : []),
    ...(noun.includes('node group') ? nodegroups : []),
    ...(noun.includes('Auto Scaling group') ? groups : []),
  ]
    .map((resource) => resource.name)
    .slice(0, 5000);
  const form = noun.includes('node group') && !name.includes('/') ? 'Give a node group as CLUSTER/GROUP.' : '';
  const hint = known.length > 0 ? suggest(name, known) : form;
  const where = Object.values(target).includes('unknown') ? 'the saved input' : `${target.account} ${target.region}`;
  return new UserError(`There is no ${noun} ${name} in ${where}. ${hint.length < 300 ? hint : ''}`.trim());
}

export const findTemplate = (name: string, context: Context): Template | undefined =>
  context.template({ id: name }) ?? context.template({ name });

export function templateNamed(name: string, context: Context): Template {
  const template = findTemplate(name, context);
  if (!template) throw notFound(name, 'launch template', context.inventory);
  return template;
}

/** The resources that have this name. A template and an Auto Scaling group often share one. */
export function existingResources(name: string, context: Context): Resource[] {
  const template = findTemplate(name, context);
  const nodegroup = context.nodegroup(name);
  const isGroup = context.group(name) || context.inventory.activities.some(({ group }) => group === name);
  return [
    ...(template ? [templateResource(template)] : []),
    ...(nodegroup ? [nodegroupResource(nodegroup)] : []),
    ...(isGroup ? [context.groupOrOwner(name)] : []),
  ];
}

/** The same, with those that only CloudTrail's calls name, such as a group that cannot be created. */
export function resourcesNamed(name: string, context: Context): Resource[] {
  const called = context.inventory.events
    .map(({ subject, fleet }) => (fleet?.template ? { type: 'launch-template' as const, ...fleet.template } : subject))
    .filter((subject) => subject?.name === name || subject?.id === name)
    .map((subject) => context.subjectOf({ subject }));
  return uniqBy([...existingResources(name, context), ...called], resourceKey);
}
