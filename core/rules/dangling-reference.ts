import { uniq } from 'es-toolkit';
import { fixFor } from '../advice/by-tool';
import { command } from '../advice/commands';
import type { Advice } from '../advice/steps';
import { causeOfEvents } from '../attribution/culprit';
import type { Reference } from '../model/inventory';
import type { Context } from '../usage/context';
import { type Dangling, danglingUses } from '../usage/dangling';
import { byResource } from '../usage/groups';
import { USER_SOURCES } from '../usage/users';
import { list } from '../util/text';
import type { Rule } from './rule';

type DanglingEvidence = {
  templateId?: string;
  version?: number;
  count: number;
  references: (Reference & { missing: Dangling['missing'] })[];
};

const REPOINT = 'Point it at a template and version that exist. A deleted one cannot be brought back.';

function describe({ reference, missing }: Dangling, context: Context): string {
  const { id, name = context.template(reference)?.name, version, place } = reference;
  const what = `${missing === 'version' ? `version ${version} of ` : ''}template ${name ?? id}`;
  return place === 'direct' ? what : `${what} (in ${place === 'override' ? 'an' : 'its'} ${place})`;
}

const deletions = ({ reference, missing }: Dangling, context: Context) =>
  uniq([reference.id, reference.name]).flatMap((id) =>
    id ? context.succeeded(id, missing === 'version' ? 'DeleteLaunchTemplateVersions' : 'DeleteLaunchTemplate') : [],
  );

function whatIsLeft({ reference, resource }: Dangling, context: Context): Advice {
  const template = context.template(reference);
  if (template)
    return ['To see the versions that are left:', command(context.target, 'ltaudit', 'history', template.id)];
  if (resource.type === 'nodegroup') return 'A node group cannot change its template, so replace the node group.';
  return resource.type === 'fleet' && 'A fleet that cannot be modified has to be replaced.';
}

export const danglingReference: Rule<DanglingEvidence> = {
  id: 'dangling-reference',
  on: 'node group, Auto Scaling group, compute environment, fleet',
  severities: 'critical; medium for a node group or compute environment',
  summary: 'A group names a template or version that does not exist.',
  means:
    'Someone deleted a template or version that is still named, directly, in a mixed instances policy or in an override. This is judged only on a complete read, so saved input needs `CapturedAt`.',
  matters:
    'Everything looks fine until the group has to launch an instance, and then it cannot. A node group or a Batch compute environment launches from a copy, so for them only the next update fails.',
  confirm: ['aws ec2 describe-launch-template-versions --launch-template-id TEMPLATE_ID --versions VERSION'],
  fix: `${REPOINT} A node group cannot change its template, so replace one whose template is gone.`,
  needs: [['templates'], USER_SOURCES],
  needsWhole: 'templates',

  *check(context) {
    for (const uses of byResource(context.shared(danglingUses))) {
      const [{ resource, reference }] = uses;
      const named = uniq(uses.map((use) => describe(use, context)));
      const cause = causeOfEvents(uses.flatMap((use) => deletions(use, context)));
      const users = context.usersUnder(resource);
      const failsAtLaunch = uses.some(({ resolves }) => resolves === 'at each launch');
      const isGroup = resource.type === 'nodegroup' || resource.type === 'auto-scaling-group';
      const repoint = isGroup ? fixFor(cause, 'dangling-reference', REPOINT) : REPOINT;
      yield {
        resource,
        severity: failsAtLaunch ? 'critical' : 'medium',
        title: `It names ${list(named, 3)}, which ${named.length > 1 ? 'do' : 'does'} not exist.`,
        evidence: {
          templateId: context.template(reference)?.id ?? reference.id,
          version: Number(reference.version) || undefined,
          count: uses.length,
          references: uses.map(({ reference, missing }) => ({ ...reference, missing })),
        },
        cause,
        fix: { repair: [repoint, whatIsLeft(uses[0], context)] },
        outlook: failsAtLaunch
          ? 'The next scale-out or replacement that needs it fails.'
          : 'It launches from a copy for now, and its next update fails.',
        // A user and its template were read minutes apart. Reading the user first rules out that it has just moved on.
        rereads: [
          ...users.map(({ source, id }) => ({ source, id })),
          ...uses.map(({ reference: { id, name } }) => ({ source: 'templates' as const, id, name })),
        ],
        dependsOn: ['templates', 'versions', ...uniq(users.map(({ source }) => source))],
      };
    }
  },
};
