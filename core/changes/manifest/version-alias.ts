import { toolFix } from '../../advice/by-tool';
import { sentences } from '../../util/text';
import { isAlias, type Remark } from '../model';
import { isControlledNodegroup, type Manifest, remarkAt } from './manifest';

/** A controller asks EKS for `$Latest` or `$Default`, and reads back a number. */
export function* versionAlias(manifest: Manifest): Generator<Remark> {
  const { tool, updates, settings } = manifest;
  if (!isControlledNodegroup(manifest) || !updates) return;
  const version = settings.get('launchTemplate', 'version');
  const certainty = version.holds(isAlias);
  if (!certainty) return;
  const title = `launchTemplate.version is ${version.written}. EKS answers with a number, so the group is updated on every reconcile.`;
  const fix = sentences(toolFix(tool, 'alias-update'), tool === 'crossplane' && 'Or write a quoted number.');
  yield remarkAt(manifest, version, { rule: 'nodegroup-update-loop', severity: 'high', title, fix }, certainty);
}
