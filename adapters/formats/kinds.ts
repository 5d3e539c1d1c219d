/** The kinds of resource that `check` judges, each with its reader. */
import type { Resource } from '../../core/model/finding';
import { ACK_KINDS } from './ack';
import { CLUSTER_API_KINDS } from './cluster-api';
import { CLASSIC_KINDS } from './crossplane/classic';
import { UPJET_KINDS } from './crossplane/upjet';
import { KARPENTER_KINDS } from './karpenter';
import type { Kind, Kinds } from './manifests/manifest';

const kindsOf = (tool: Kind['tool'], kinds: Kinds): [string, Kind][] =>
  Object.entries(kinds).map(([name, kind]) => [name, { ...kind, tool }]);

export const KUBERNETES_KINDS = new Map([
  ...kindsOf('crossplane', { ...UPJET_KINDS, ...CLASSIC_KINDS }),
  ...kindsOf('ack', ACK_KINDS),
  ...kindsOf('cluster-api', CLUSTER_API_KINDS),
  ...kindsOf('karpenter', KARPENTER_KINDS),
]);

export const CLOUDFORMATION_TYPES = new Map<string, Resource['type']>([
  ['AWS::EC2::LaunchTemplate', 'launch-template'],
  ['AWS::EKS::Nodegroup', 'nodegroup'],
  ['AWS::AutoScaling::AutoScalingGroup', 'auto-scaling-group'],
]);
