import type { Plan } from '../../../core/changes/plan/plan';
import { Unreadable } from '../../files/limits';
import { asList, asText, at, type Members } from '../values';
import { type Change, RESOURCE_TYPES, readChanges } from './change';
import { PlanContext } from './context';
import { readGroup } from './groups';
import { Linker } from './references';
import type { Sources } from './sources';
import { readTemplate } from './templates';

const isTemplate = ({ type }: Change): boolean => type === 'aws_launch_template';

/** `root` is the folder of the plan's root module. */
export function readPlan(file: string, document: Members, root: string, sources: Sources) {
  if (!/^[01]\./.test(asText(document.format_version) ?? ''))
    throw new Unreadable('its format_version is not 1.x. It may need a newer ltaudit.');
  const context = new PlanContext(document, file, root, sources);
  const changes = readChanges(document.resource_changes);
  const templates = changes.filter(isTemplate).map((change) => ({ change, template: readTemplate(change, context) }));
  const linker = new Linker(templates, context.configuration);
  const plan: Plan = {
    file,
    templates: templates.map(({ template }) => template),
    groups: changes.filter((change) => !isTemplate(change)).map((change) => readGroup(change, linker, context)),
  };
  const deferred = asList(document.deferred_changes).some((one) =>
    RESOURCE_TYPES.has(at(one, 'resource_change', 'type')),
  );
  return { plan, configuration: context.configuration, deferred };
}
