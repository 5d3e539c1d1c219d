/** The kinds of resource that `check` judges, each with its reader. */
import type { Resource, Tool } from '../../core/model/finding';
import { readMachinePool } from './cluster-api';
import { readControlledGroup, readControlledTemplate } from './crossplane';
import type { Reader } from './manifests/manifest';

export interface Kind {
  tool: Tool;
  type: Resource['type'];
  read: Reader;
}

const upjet = (service: string, kind: string, type: Resource['type'], read: Reader) =>
  ['aws', 'aws.m'].map((scope): [string, Kind] => [
    `${service}.${scope}.upbound.io/${kind}`,
    { tool: 'crossplane', type, read },
  ]);

/** By API group and kind, since other providers use the same kinds. */
export const KUBERNETES_KINDS = new Map<string, Kind>([
  ...upjet('ec2', 'LaunchTemplate', 'launch-template', readControlledTemplate),
  ...upjet('eks', 'NodeGroup', 'nodegroup', readControlledGroup),
  ...upjet('autoscaling', 'AutoscalingGroup', 'auto-scaling-group', readControlledGroup),
  ['ec2.services.k8s.aws/LaunchTemplate', { tool: 'ack', type: 'launch-template', read: readControlledTemplate }],
  ['eks.services.k8s.aws/Nodegroup', { tool: 'ack', type: 'nodegroup', read: readControlledGroup }],
  [
    'infrastructure.cluster.x-k8s.io/AWSMachinePool',
    { tool: 'cluster-api', type: 'auto-scaling-group', read: readMachinePool },
  ],
  [
    'infrastructure.cluster.x-k8s.io/AWSManagedMachinePool',
    { tool: 'cluster-api', type: 'nodegroup', read: readMachinePool },
  ],
]);

export const CLOUDFORMATION_TYPES = new Map<string, Resource['type']>([
  ['AWS::EC2::LaunchTemplate', 'launch-template'],
  ['AWS::EKS::Nodegroup', 'nodegroup'],
  ['AWS::AutoScaling::AutoScalingGroup', 'auto-scaling-group'],
]);
