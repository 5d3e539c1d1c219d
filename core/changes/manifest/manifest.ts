import type { Certainty, Field } from '../field';
import { dotted, type Remark, type Subject, type Wording } from '../model';

/** A resource in a Kubernetes manifest or a CloudFormation template. */
export interface Manifest extends Subject {
  tool: 'crossplane' | 'ack' | 'cluster-api' | 'cloudformation';
  file: string;
  /** Empty for CloudFormation. */
  apiVersion: string;
  root: Field;
  /** `spec.forProvider`, `spec` or `Properties`. */
  settings: Field;
  /** What its controller is allowed to do. Neither, when it only observes or is paused. */
  creates: boolean;
  updates: boolean;
}

export const isNamespaced = ({ apiVersion }: Manifest): boolean => apiVersion.includes('.aws.m.upbound.io/');

/** Crossplane's NodeGroup or ACK's Nodegroup, which have the same fields. */
export const isControlledNodegroup = ({ tool, resource }: Manifest): boolean =>
  resource.type === 'nodegroup' && (tool === 'crossplane' || tool === 'ack');

export const writes = ({ creates, updates }: Manifest): boolean => creates || updates;

/** A setting as it is at creation, when Crossplane's `initProvider` counts too. */
export function initialSetting({ root, settings, tool }: Manifest, name: string): Field {
  const own = settings.get(name);
  if (tool !== 'crossplane' || own.mayBeSet) return own;
  const initial = root.get('spec', 'initProvider', name);
  return initial.mayBeSet ? initial : own;
}

export const annotation = ({ root }: Pick<Manifest, 'root'>, name: string): Field =>
  root.get('metadata', 'annotations', name);

export const externalName = (manifest: Manifest): Field => annotation(manifest, 'crossplane.io/external-name');

/** A fragment, such as a Kustomize patch, has no region, and is not judged for what it lacks. */
export const isWhole = ({ settings }: Manifest): boolean => settings.get('region').mayBeSet;

/** What an optional patch may replace is not sure, so it is only pointed out. */
export function remarkAt(subject: Manifest, field: Field, wording: Wording, certainty: Certainty = 'sure'): Remark {
  const remark = { subject, path: field.path, evidence: { field: dotted(field.path) }, ...wording };
  if (certainty === 'sure') return remark;
  return {
    ...remark,
    severity: 'info',
    title: `${wording.title} That holds whenever the optional patch onto it has no value.`,
    fix: `${wording.fix} Or give the patch \`policy.fromFieldPath: Required\`.`,
  };
}
