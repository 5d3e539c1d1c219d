/** What Terraform's AWS provider does about an edit of each attribute. OpenTofu uses the same provider. */
import { each, type FieldTable } from '../../../core/changes/edits';
import { NOT_VERSIONED } from './attributes';

export const LAUNCH_TEMPLATE: FieldTable = {
  fields: {
    ...each([...NOT_VERSIONED].join(' '), 'ignored'),
    description: { effect: 'writes-version', gain: 'nothing' },
    credit_specification: {
      effect: 'writes-version',
      reason: 'credit_specification is not sent without a burstable instance type.',
    },
    maintenance_options: {
      effect: 'never-arrives',
      reason: 'The provider drops an edit of maintenance_options alone, and plans it again.',
    },
  },
  otherwise: 'writes-version',
};

const NAME = {
  effect: 'replaces',
  gain: 'nothing',
  fix: "Keep the group's name until there is a real change.",
} as const;

/** The template and its version are judged as links. */
export const NODE_GROUP: FieldTable = {
  fields: {
    ...each('version release_version', 'rolls'),
    ...each('node_group_name node_group_name_prefix', NAME),
    ...each(
      'ami_type capacity_type cluster_name disk_size instance_types node_role_arn region remote_access subnet_ids',
      'replaces',
    ),
    ...each(
      `arn id status resources launch_template labels taint tags tags_all scaling_config update_config
      node_repair_config force_update_version timeouts`,
      'ignored',
    ),
  },
};

/**
 * The provider starts a refresh only for the launch source, and for the attributes in `triggers`. The user asked for the
 * latter, so such a refresh is never needless.
 */
export function scalingGroupTable(triggers: string[]): FieldTable {
  const triggered = triggers
    .filter((name) => name !== 'launch_template')
    .map((name) => (name === 'tags' ? 'tag' : name));
  return {
    fields: {
      vpc_zone_identifier: 'carried',
      ...each(['launch_configuration', 'mixed_instances_policy', ...triggered].join(' '), 'rolls'),
      ...each('name name_prefix', NAME),
    },
    otherwise: 'ignored',
  };
}
