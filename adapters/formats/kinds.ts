/** The kinds of resource that `check` judges, each with its reader. */
import type { Resource } from '../../core/model/finding';
import { ACK_KINDS } from './ack';
import { CLUSTER_API_KINDS } from './cluster-api';
import { CLASSIC_KINDS } from './crossplane/classic';
import { UPJET_KINDS } from './crossplane/upjet';
import { KARPENTER_KINDS } from './karpenter';
import type { Kind } from './manifests/manifest';

const KINDS = [...UPJET_KINDS, ...CLASSIC_KINDS, ...ACK_KINDS, ...CLUSTER_API_KINDS, ...KARPENTER_KINDS];

export const KUBERNETES_KINDS = new Map<string, Kind>(KINDS.map((kind) => [kind.name, kind]));

export const CLOUDFORMATION_TYPES = new Map<string, Resource['type']>([
  ['AWS::EC2::LaunchTemplate', 'launch-template'],
  ['AWS::EKS::Nodegroup', 'nodegroup'],
  ['AWS::AutoScaling::AutoScalingGroup', 'auto-scaling-group'],
]);
