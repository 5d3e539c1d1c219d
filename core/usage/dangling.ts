import { hasHealth } from '../model/resources';
import type { Context } from './context';
import { provesAbsence, type Use } from './users';

export type Dangling = Use & { missing: 'template' | 'version' };

function missingPart(use: Use, context: Context): Dangling['missing'] | undefined {
  const { reference } = use;
  const template = context.template(reference);
  if (!template) return provesAbsence(context.read('templates'), use) ? 'template' : undefined;
  const canProve = provesAbsence(template.read, use) && /^\d+$/.test(reference.version);
  return canProve && !context.resolve(template, reference.version) ? 'version' : undefined;
}

/** Only EKS can change its own Auto Scaling group. Once it reports that its copy is gone, `cannot-launch` covers that. */
function isReportedByEks({ source, resource }: Use, context: Context): boolean {
  const nodegroup = source === 'groups' ? context.nodegroupOf(resource) : undefined;
  return nodegroup !== undefined && hasHealth(nodegroup, 'Ec2LaunchTemplateNotFound') !== undefined;
}

/** The references to a template or version that a complete read does not show. */
export const danglingUses = (context: Context): Dangling[] =>
  context.uses.flatMap((use) => {
    const missing = missingPart(use, context);
    if (!missing || context.isBeingDeleted(use.resource) || isReportedByEks(use, context)) return [];
    return { ...use, missing };
  });
