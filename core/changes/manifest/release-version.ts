import { type Remark, scalarText } from '../model';
import { initialSetting, isControlledNodegroup, type Manifest, remarkAt, writes } from './manifest';

/** Amazon Linux (`1.30.4-20240917`) and Windows (`1.30-2024.09.10`). Other images are numbered in their own way. */
const EKS_RELEASE = /^(1\.\d+)(?:\.\d+-20\d{6}|-20\d\d\.\d\d\.\d\d)$/;

/** A node group asks for the image release of another Kubernetes version. */
export function* releaseVersion(manifest: Manifest): Generator<Remark> {
  if (!isControlledNodegroup(manifest) || !writes(manifest)) return;
  if (/^(BOTTLEROCKET|CUSTOM)/.test(scalarText(initialSetting(manifest, 'amiType').written))) return;
  const release = initialSetting(manifest, 'releaseVersion');
  const version = initialSetting(manifest, 'version').value;
  const [, releaseMinor] = scalarText(release.value).match(EKS_RELEASE) ?? [];
  const [minor] = scalarText(version).match(/^1\.\d+/) ?? [];
  // Without quotes, YAML reads 1.30 as the number 1.3.
  const agrees = typeof version === 'number' ? Number(releaseMinor) === version : releaseMinor === minor;
  if (!releaseMinor || !minor || agrees) return;
  yield remarkAt(manifest, release, {
    rule: 'will-fail',
    severity: 'high',
    title: `releaseVersion is for Kubernetes ${releaseMinor} and version is ${minor}, which EKS refuses.`,
    fix: 'Give a `releaseVersion` of the same Kubernetes version, or remove it.',
  });
}
