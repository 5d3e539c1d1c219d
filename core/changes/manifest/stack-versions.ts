/** How a group in a CloudFormation stack names its template's version. */
import { isAlias, type Remark, scalarText } from '../model';
import { type Manifest, remarkAt } from './manifest';
import { logicalId } from './ties';

const followLatest = (template: string): string =>
  `Set \`Version: !GetAtt ${template}.LatestVersionNumber\` (\`latestVersionNumber\` in CDK).`;

function* refusedAliases(group: Manifest): Generator<Remark> {
  const mixed = group.settings.get('MixedInstancesPolicy', 'LaunchTemplate');
  const references = [
    group.settings.get('LaunchTemplate'),
    ...[mixed, ...mixed.get('Overrides').children()].map((holder) => holder.get('LaunchTemplateSpecification')),
  ];
  for (const reference of references) {
    const version = reference.get('Version');
    if (!isAlias(version.value)) continue;
    yield remarkAt(group, version, {
      rule: 'will-fail',
      severity: 'high',
      title: `CloudFormation refuses ${version.value} as a launch template's version, so the deploy fails.`,
      fix: followLatest(logicalId(reference.get('LaunchTemplateId').written) ?? 'TEMPLATE'),
    });
  }
}

function* stuckOnFirst(group: Manifest, template: Manifest): Generator<Remark> {
  const version = group.settings.get('LaunchTemplate', 'Version');
  if (version.mayBeSet && scalarText(version.value) !== '1') return;
  const { name } = template.resource;
  const how = version.mayBeSet ? 'is pinned to version 1' : 'names no Version, so it stays on version 1';
  yield remarkAt(group, version, {
    rule: 'stale-version',
    severity: 'low',
    title: `It ${how} of ${name}, and edits to that template never reach its nodes.`,
    fix: `${followLatest(name)} Leave it if the pin is deliberate, or eksctl manages the upgrades.`,
  });
}

/** `template` is the node group's, where the same stack declares it. */
export function* stackVersions(manifest: Manifest, template: Manifest | undefined): Generator<Remark> {
  if (manifest.tool !== 'cloudformation') return;
  if (manifest.resource.type === 'auto-scaling-group') yield* refusedAliases(manifest);
  else if (template) yield* stuckOnFirst(manifest, template);
}
