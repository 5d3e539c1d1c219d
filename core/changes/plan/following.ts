/** `nodegroup-update-loop` and `stale-version`: ways of naming a version that do not do what they seem to. */
import { toolFix } from '../../advice/by-tool';
import { list, sentences } from '../../util/text';
import { isAlias, type Remark } from '../model';
import type { Compare } from './comparison';
import { getsNewVersion } from './moves';
import { isNodegroup, type PlannedGroup, type Reference } from './plan';

function* aliasInUse(group: PlannedGroup, { after, path }: Reference): Generator<Remark> {
  const version = after?.version;
  if (!isAlias(version)) return;
  const shared = { subject: group, path, evidence: { nodes: group.nodes } };
  if (isNodegroup(group)) {
    yield {
      ...shared,
      rule: 'nodegroup-update-loop',
      severity: 'medium',
      title: 'launch_template.version is an alias. EKS reads it back as a number, so every apply updates the group.',
      fix: sentences(toolFix('terraform', 'alias-update')),
    };
  } else if (group.refresh) {
    yield {
      ...shared,
      rule: 'stale-version',
      severity: 'low',
      title:
        'Its version is an alias or left out, so it never changes, and no edit of the template starts its instance_refresh.',
      fix: "Set the group's `version` to the template's `latest_version`.",
    };
  }
}

function* defaultStandsStill(group: PlannedGroup, reference: Reference, compare: Compare): Generator<Remark> {
  const { template, version } = reference.after ?? {};
  if (template?.action !== 'update' || template.writes === 'no' || !template.before || !template.after) return;
  if ((reference.follows !== 'default' && version !== '$Default') || getsNewVersion(reference)) return;
  if (template.defaultAfter === 'newest') return;
  const { kind, verdict, fields } = compare(template, template.before, template.after);
  if (verdict !== 'changed' || kind !== 'real') return;
  yield {
    subject: group,
    rule: 'stale-version',
    severity: 'low',
    path: reference.path,
    title: `The change of ${list(fields)} never reaches it: it follows the default version of ${template.resource.name}, which does not move.`,
    evidence: { nodes: group.nodes, template: template.resource.name, fields },
    fix: 'Set `update_default_version = true` on the template, or have the group follow its `latest_version`.',
  };
}

export function* following(group: PlannedGroup, compare: Compare): Generator<Remark> {
  for (const reference of group.references) {
    yield* defaultStandsStill(group, reference, compare);
    yield* aliasInUse(group, reference);
  }
}
