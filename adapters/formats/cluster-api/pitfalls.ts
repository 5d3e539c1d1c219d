/** Settings of a machine pool that make the AWS provider loop, or that it refuses. */

import { pitfallAt } from '../../../core/changes/field';
import type { Pitfall } from '../../../core/changes/model';
import { isRecord } from '../../../core/util/collections';
import type { Manifest } from '../manifests/manifest';

const LOOPS_WHEN_EMPTY = [
  {
    keys: ['sshKeyName'],
    releases: 'v2.9.0 to v2.10.3',
    fix: 'Remove `sshKeyName`, or upgrade the AWS provider to v2.11.0.',
  },
  {
    keys: ['spotMarketOptions', 'maxPrice'],
    releases: 'v2.9.0 and later (still in v2.11.1)',
    fix: 'Write `spotMarketOptions: {}`.',
  },
];

const REFUSED_WITH_TEMPLATE = [
  { keys: ['instanceType'], fix: 'Move `instanceType` into `awsLaunchTemplate`.' },
  { keys: ['diskSize'], fix: 'Replace `diskSize` with `awsLaunchTemplate.rootVolume.size`.' },
  { keys: ['remoteAccess'], fix: 'Replace `remoteAccess` with `awsLaunchTemplate.sshKeyName`.' },
  { keys: ['awsLaunchTemplate', 'iamInstanceProfile'], fix: 'Remove `iamInstanceProfile`, and give `roleName`.' },
];

export function* poolPitfalls(manifest: Manifest): Generator<Pitfall> {
  const { resource, settings, updates } = manifest;
  if (!updates) return;
  const template = settings.get('awsLaunchTemplate');
  for (const { keys, releases, fix } of LOOPS_WHEN_EMPTY) {
    const field = template.get(...keys);
    const certainty = field.holds((written) => written === '');
    const title = `${keys.join('.')} is "". In releases ${releases} of the AWS provider that never equals the stored version, so versions repeat.`;
    if (certainty) yield pitfallAt(field, { rule: 'version-loop', severity: 'low', title, fix }, certainty);
  }
  if (resource.type !== 'nodegroup' || !isRecord(template.written)) return;
  for (const { keys, fix } of REFUSED_WITH_TEMPLATE) {
    const field = settings.get(...keys);
    const title = `An AWSManagedMachinePool with a launch template is refused when it sets ${keys.join('.')}.`;
    if (field.isSet) yield pitfallAt(field, { rule: 'will-fail', severity: 'high', title, fix });
  }
}
