import type { Field } from '../../../core/changes/field';
import { scalarText } from '../../../core/changes/model';
import { annotation, type Manifest } from '../manifests/manifest';

export const isNamespaced = ({ apiVersion }: Manifest): boolean => apiVersion.includes('.aws.m.upbound.io/');

/** A setting as it is at creation, when Crossplane's `initProvider` counts too. */
export function initialSetting({ root, settings, tool }: Manifest, name: string): Field {
  const own = settings.get(name);
  if (tool !== 'crossplane' || own.mayBeSet) return own;
  const initial = root.get('spec', 'initProvider', name);
  return initial.mayBeSet ? initial : own;
}

export const externalName = (manifest: Manifest): Field => annotation(manifest, 'crossplane.io/external-name');

/** ACK's annotation that leaves the desired size to an autoscaler once the group exists. */
export const isScaledElsewhere = (manifest: Manifest): boolean =>
  annotation(manifest, 'eks.services.k8s.aws/desired-size-managed-by').written === 'external-autoscaler';

/** A fragment, such as a Kustomize patch, has no region, and is not judged for what it lacks. */
export const isWhole = ({ settings }: Manifest): boolean => settings.get('region').mayBeSet;

/** Whether the resource stays in AWS when its manifest is deleted. */
export function isRetained(manifest: Manifest): boolean {
  const spec = manifest.root.get('spec');
  const policies = spec.get('managementPolicies').written;
  const policy = spec.get('deletionPolicy').written ?? annotation(manifest, 'services.k8s.aws/deletion-policy').written;
  const mayDelete = !Array.isArray(policies) || policies.includes('*') || policies.includes('Delete');
  return !mayDelete || ['Orphan', 'retain'].includes(scalarText(policy));
}

/** From the name of a Terraform attribute. */
export const crossplaneName = (name: string): string =>
  name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
