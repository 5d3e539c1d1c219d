import type { Fixes } from '../problem';

/**
 * OpenTofu uses the same provider, so these hold for it too.
 *
 * Sources: the AWS provider's schema, its 5.0 changelog, and its pages for `aws_launch_template`, `aws_eks_node_group`
 * and `aws_autoscaling_group`; terraform-aws-eks, `modules/eks-managed-node-group/main.tf`.
 */
export const terraform: Fixes = {
  'noop-writes':
    'Remove empty blocks such as `placement {}` from the `aws_launch_template`: AWS reads them back as absent, so every apply writes a version. If it has none, a plan made straight after an apply shows what differs.',
  flapping:
    'Let one configuration own the `aws_launch_template`. If another tool should own that field, list its argument in `lifecycle { ignore_changes = [...] }`.',
  churn:
    'Take `timestamp()`, `uuid()` and short-lived tokens out of that argument of `aws_launch_template`, and have the instance fetch such values at boot.',
  'template-leak':
    'With `name_prefix`, every run that starts from an empty state makes another `aws_launch_template`. Keep the state in a remote backend, and end short-lived environments with `terraform destroy`.',
  'alias-update':
    "Set the node group's `launch_template.version` to the `latest_version` or `default_version` attribute of the `aws_launch_template`, not `$Latest` or `$Default`, which EKS reads back as a number. In the EKS module, remove the `launch_template_version` line, or give it a number if the template is your own.",
  'autoscaler-fight':
    'Add `lifecycle { ignore_changes = [scaling_config[0].desired_size] }` to the `aws_eks_node_group`.',
  'added-default':
    'If it came with a provider upgrade, upgrade past the release that adds it: AWS provider 3.59 to 4.x adds `http_protocol_ipv6`, and 5.0 does not. Otherwise leave it out.',
  'needless-roll':
    "Pin the group's `launch_template.version` (`launch_template_version` in the EKS module) to its current number until there is a real change.",
  'tag-roll':
    "Keep tags that change out of the template's `tag_specifications`; the EKS module copies its `tags` and `launch_template_tags` there. Or pin the group's `launch_template.version` (`launch_template_version` in the module) until there is a real change.",
  throttled:
    'Set `retry_mode = "adaptive"` in the `aws` provider block, lower `-parallelism` from its default of 10, and run fewer applies at once in this region.',
  'dangling-reference':
    "Set the group's `launch_template` to the `id` and `latest_version` attributes of the `aws_launch_template`, and apply, which also recreates a deleted template. Read the plan first: a node group cannot move to another template without being replaced.",
  'imdsv1-allowed':
    'Set `http_tokens = "required"` in `metadata_options`, on the `aws_launch_template` or the module that makes it. Containers that use the instance role need a hop limit of 2 (`http_put_response_hop_limit`). Then move its groups to the new version.',
  'public-ip':
    'Set `associate_public_ip_address = false` in `network_interfaces`, on the `aws_launch_template` or the module that makes it. Then move its groups to the new version.',
  'unencrypted-volume':
    'Set `encrypted = true` in each `ebs` of `block_device_mappings`, on the `aws_launch_template` or the module that makes it. Then move its groups to the new version.',
  'user-data-secret':
    'Terraform also keeps `user_data` in its state and saved plans, even when the value is marked `sensitive`, so treat those and their older copies as exposed.',
  'image-undone':
    'Terraform puts back the image in `image_id`. Have it look up the newest with a `data "aws_ami"` block, or list `image_id` in `lifecycle { ignore_changes }` on the `aws_launch_template`.',
  'settings-dropped':
    'Terraform writes only what the `aws_launch_template` holds, so settings that were added by hand, or left out after an import, are lost. Add them to the resource.',
  'number-update':
    'Make a plan straight after an apply: a `version` or `release_version` of the `aws_eks_node_group` that EKS reports differently also starts a version update.',
  'config-update':
    'Make a plan straight after an apply, and write the `labels`, `taint` or `update_config` that it shows on the `aws_eks_node_group` as EKS reports them.',
  pause: 'Pause the pipeline or schedule that applies this Terraform configuration.',
  'refresh-loop':
    "Each apply changes the group's `launch_template`, its `mixed_instances_policy` or one of the `triggers` of its `instance_refresh`; a plan made straight after an apply shows which. Make that value stable, and set `skip_matching = true` in the refresh's `preferences`.",
  'default-never-moves':
    "Set `update_default_version = true` on the `aws_launch_template`, or give the group the template's `latest_version` attribute as its version.",
  'instances-never-replaced':
    "Give the `aws_autoscaling_group` an `instance_refresh` block, and set its `launch_template.version` to the template's `latest_version` attribute. With `$Latest` or `$Default` the group never changes, so no refresh starts.",
  'way-back':
    "Revert the edit of the `aws_launch_template` and apply, or set the group's `launch_template.version` to NUMBER.",
  'size-reset':
    'Leave `desired_capacity` out of the `aws_autoscaling_group`, or add `lifecycle { ignore_changes = [desired_capacity] }`.',
};
