/** What went wrong, as finely as the fix depends on it. A tool has a fix for those that it really runs into. */
export type Problem =
  | 'noop-writes' // a template gets versions that change nothing
  | 'import-loop' // the same, on a template that someone else created
  | 'added-default' // a no-op spells out a default, which the tool may have added itself
  | 'flapping' // two writers undo each other
  | 'image-undone' // a new image was written, and this tool put the old one back
  | 'churn' // some value differs on every write
  | 'user-data-churn' // only the user data does
  | 'settings-dropped' // a version lacks most settings of the one before
  | 'template-leak' // templates are made and never deleted
  | 'alias-update' // a node group asks for $Latest or $Default, and is updated to the version that it has
  | 'number-update' // the same, though it asks for a number
  | 'config-update' // the same labels, taints or limits are sent again
  | 'autoscaler-fight' // the same desired size is sent again
  | 'needless-roll' // nodes were replaced for a version that launches the same machine
  | 'tag-roll' // nodes were replaced for tags alone
  | 'missing-launch-template' // CreateAutoScalingGroup names no template
  | 'failing-write' // any other write that keeps failing
  | 'way-back' // how to return to the template version numbered NUMBER
  | 'repeated-write' // the same update of a group is sent again and again
  | 'size-reset' // a deployment sets an Auto Scaling group's desired size back
  | 'pause' // how to stop the tool's writes to one resource at once
  | 'refresh-loop' // instance refreshes are started again and again, with no change between them
  | 'default-never-moves' // a group follows $Default, and new versions do not become the default
  | 'instances-never-replaced' // a group launches a newer version, and nothing replaces its running instances
  | 'throttled'
  | 'dangling-reference'
  | 'imdsv1-allowed'
  | 'public-ip'
  | 'unencrypted-volume'
  | 'user-data-secret';

export type Fixes = Partial<Record<Problem, string>>;
