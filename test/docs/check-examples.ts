/** For each rule that only `ltaudit check` raises, a file that gives one finding of it. */

const nodeGroupManifest = (settings: string) => `apiVersion: eks.aws.upbound.io/v1beta2
kind: NodeGroup
metadata:
  name: apps
spec:
  forProvider:
    region: us-east-2
${settings.replace(/^/gm, '    ')}
`;

const updated = (type: string, before, after, unknown = {}) => ({
  address: `${type}.workers`,
  mode: 'managed',
  type,
  name: 'workers',
  change: { actions: ['update'], before, after: { ...before, ...after }, after_unknown: unknown },
});

/** A plan that does this to a node group of three nodes. */
const groupPlan = (actions: string[], after, replacePaths?) => {
  const before = { capacity_type: 'ON_DEMAND', scaling_config: [{ desired_size: 3 }] };
  const change = { actions, before, after: after && { ...before, ...after }, replace_paths: replacePaths };
  const resource = { ...updated('aws_eks_node_group', {}, {}), change };
  return JSON.stringify({ format_version: '1.2', planned_values: {}, resource_changes: [resource] });
};

export const CHECK_EXAMPLES = {
  'planned-removal': groupPlan(['delete'], null),
  'planned-outage': groupPlan(['delete', 'create'], { capacity_type: 'SPOT' }, [['capacity_type']]),
  'planned-roll': JSON.stringify({
    format_version: '1.2',
    terraform_version: '1.10.2',
    planned_values: {},
    resource_changes: [
      updated(
        'aws_launch_template',
        { id: 'lt-01', name: 'workers', latest_version: 1, instance_type: 'm6i.large' },
        { instance_type: 'm7i.large', latest_version: undefined },
        { latest_version: true },
      ),
      updated(
        'aws_eks_node_group',
        { launch_template: [{ id: 'lt-01', version: '1' }], scaling_config: [{ desired_size: 3 }] },
        { launch_template: [{ id: 'lt-01' }] },
        { launch_template: [{ version: true }] },
      ),
    ],
    configuration: {
      root_module: {
        resources: [
          {
            address: 'aws_launch_template.workers',
            mode: 'managed',
            type: 'aws_launch_template',
            name: 'workers',
            expressions: {},
          },
          {
            address: 'aws_eks_node_group.workers',
            mode: 'managed',
            type: 'aws_eks_node_group',
            name: 'workers',
            expressions: {
              launch_template: [
                {
                  version: {
                    references: ['aws_launch_template.workers.latest_version', 'aws_launch_template.workers'],
                  },
                },
              ],
            },
          },
        ],
      },
    },
  }),
  'size-reset': nodeGroupManifest(
    'scalingConfig: { minSize: 1, maxSize: 9, desiredSize: 3 }\ntags: { k8s.io/cluster-autoscaler/enabled: "true" }',
  ),
  'will-fail': nodeGroupManifest('diskSize: 80\nlaunchTemplate: { name: workers, version: "3" }'),
};
