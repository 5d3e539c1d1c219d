import type { Fixes } from '../problem';

/**
 * For modules that compare a task with AWS's answer exactly.
 *
 * Sources: amazon.aws `ec2_launch_template.py` and `autoscaling_instance_refresh.py`; community.aws `eks_nodegroup.py`.
 */
export const ansible: Fixes = {
  'noop-writes':
    '`ec2_launch_template` writes a version unless the task equals the latest one exactly, list order and `version_description` included. A field inherited from an older version never matches, so put every field you need in the task and set `source_version: ""`.',
  flapping:
    "Each run of `ec2_launch_template` writes the task's values over the latest version. Take the field from one shared variable, or stop the other writer.",
  churn:
    'Take `ansible_date_time`, `now()`, random values and short-lived tokens out of that option of `ec2_launch_template`, and have the instance fetch such values at boot.',
  'template-leak':
    'Give `ec2_launch_template` a fixed `template_name`, so that a change adds a version and not a template. Remove those that are no longer needed with `state: absent`.',
  'alias-update':
    'Give `eks_nodegroup` a number in `launch_template.version`, such as the `latest_version` that `ec2_launch_template` returns. It compares the text with the number from EKS, so `$Latest` and `$Default` differ on every run.',
  'autoscaler-fight':
    "`eks_nodegroup` cannot ignore the desired size, so look up the group's current size first and pass it as `scaling_config.desired_size`. Do not leave `scaling_config` out: its default scales the group to one node.",
  'needless-roll':
    "Pin the group's `launch_template.version` to its current number until there is a real change, rather than passing on each `latest_version` from `ec2_launch_template`.",
  'tag-roll':
    "Keep tags that change out of the `tag_specifications` of `ec2_launch_template`, or pin the group's `launch_template.version` until there is a real change.",
  'imdsv1-allowed':
    'Set `http_tokens: required` in the `metadata_options` of `ec2_launch_template`, where it defaults to `optional`. Containers that use the instance role need a hop limit of 2 (`http_put_response_hop_limit`). Then move its groups to the new version.',
  'public-ip':
    'Set `associate_public_ip_address: false` in the `network_interfaces` of `ec2_launch_template`. Then move its groups to the new version.',
  'unencrypted-volume':
    'Set `ebs.encrypted: true` in each of the `block_device_mappings` of `ec2_launch_template`. Then move its groups to the new version.',
  'user-data-secret':
    'Ansible Vault protects the value only until it is rendered into `user_data`. Set `user_data` anew in the task: if you leave it out, the next version inherits the old one.',
  'image-undone':
    "Each run of `ec2_launch_template` writes the task's `image_id` again. Look up the newest image with `ec2_ami_info` first.",
  'settings-dropped':
    'With an empty `source_version`, `ec2_launch_template` writes only what the task holds. Add the missing settings to the task, or go back to `source_version: latest`.',
  pause: 'Pause the schedule that runs this playbook.',
  'refresh-loop':
    '`autoscaling_instance_refresh` starts a refresh on every run. Run that task only when the `ec2_launch_template` task reports a change.',
  'default-never-moves':
    'Remove `default_version` from the `ec2_launch_template` task: left out, it makes each new version the default.',
  'instances-never-replaced':
    'Follow the `ec2_launch_template` task with `autoscaling_instance_refresh`, run when the template has changed.',
  'way-back':
    'Revert the edit of the `ec2_launch_template` task and run the playbook, or give the group version NUMBER.',
};
