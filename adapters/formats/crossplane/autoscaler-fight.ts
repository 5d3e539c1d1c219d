import { toolFix } from '../../../core/advice/by-tool';
import { type Certainty, type Field, pitfallAt } from '../../../core/changes/field';
import { type Pitfall, scalarText } from '../../../core/changes/model';
import { sentences } from '../../../core/util/text';
import type { Manifest } from '../manifests/manifest';
import { initialSetting, isNamespaced, isScaledElsewhere } from './settings';

const NODEGROUP_CAVEAT =
  'This fails on namespaced NodeGroups in provider v2.0 to v2.6, and probably on cluster-scoped ones in v2.6.0: they need a release after v2.6.0.';

const isAutoscalerKey = (key: unknown): boolean => scalarText(key).startsWith('k8s.io/cluster-autoscaler/');

/** Tags are a map, or a list of keys and values. Only the keys matter, so a patched value changes nothing. */
function autoscalerEvidence(manifest: Manifest): Certainty | undefined {
  const evidence = ['tags', 'tag'].flatMap((name) => {
    const tags = initialSetting(manifest, name);
    if (tags.patchedKeys.some(isAutoscalerKey)) return 'sure';
    const replacements = tags.replacements.filter(({ merges }) => !merges);
    return tags
      .children()
      .map((tag) => tag.holds(() => isAutoscalerKey(tag.get('key').written ?? tag.name), replacements));
  });
  return evidence.includes('sure') ? 'sure' : evidence.find(Boolean);
}

function isFixedSize(sizes: Field): boolean {
  const [min, max] = [sizes.get('minSize'), sizes.get('maxSize')];
  const isWritten = ({ written, replacements }: Field) => scalarText(written) !== '' && replacements.length === 0;
  return isWritten(min) && isWritten(max) && scalarText(min.written) === scalarText(max.written);
}

function fixFor(manifest: Manifest, desired: Field): string {
  if (manifest.tool === 'ack') return sentences(toolFix('ack', 'autoscaler-fight'));
  return sentences(
    `Move \`${desired.name}\` to \`spec.initProvider\`, and leave \`LateInitialize\` out of \`managementPolicies\`.`,
    manifest.resource.type === 'nodegroup' && NODEGROUP_CAVEAT,
  );
}

/** A controller holds a desired size that Cluster Autoscaler also sets. */
export function* autoscalerFight(manifest: Manifest): Generator<Pitfall> {
  const { tool, resource, settings, updates } = manifest;
  if (!updates || (tool === 'ack' && isScaledElsewhere(manifest))) return;
  const isNodegroup = resource.type === 'nodegroup';
  const sizes = isNodegroup ? settings.get('scalingConfig') : settings;
  const desired = sizes.get(isNodegroup ? 'desiredSize' : 'desiredCapacity');
  const isGiven = scalarText(desired.written) !== '' || desired.isPatchTarget;
  const certainty = isGiven && !isFixedSize(sizes) && autoscalerEvidence(manifest);
  if (!certainty) return;
  // For a namespaced node group, the fix needs a release that few have.
  const severity = isNodegroup && isNamespaced(manifest) ? 'low' : 'medium';
  const title = `It sets ${desired.name} and has Cluster Autoscaler's tags, so each undoes the other and nodes come and go.`;
  yield pitfallAt(desired, { rule: 'size-reset', severity, title, fix: fixFor(manifest, desired) }, certainty);
}
