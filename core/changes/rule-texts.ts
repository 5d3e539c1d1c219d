import type { RuleText } from '../model/rule-text';

export const plannedRoll: RuleText = {
  id: 'planned-roll',
  on: 'group in a plan (`check` only)',
  severities: 'info',
  summary: 'An apply would replace every node of a group.',
  means: 'The change is real, or the plan does not show it. The finding counts the nodes and names the fields.',
  matters: 'A plan shows a roll as one changed version number, which is easy to approve unseen.',
  confirm: ['terraform show PLANFILE'],
  fix: 'Apply when the workloads can move.',
};

export const sizeReset: RuleText = {
  id: 'size-reset',
  on: 'group in a plan or manifest (`check` only)',
  severities: 'medium; low on a namespaced Crossplane NodeGroup',
  summary: "A declared size would undo an autoscaler's.",
  means:
    'A plan lowers a desired size that something else raised, or a manifest fixes the size of a group with Cluster Autoscaler tags.',
  matters: 'Busy nodes are removed, and the autoscaler adds them again.',
  confirm: ['aws autoscaling describe-scaling-activities --auto-scaling-group-name GROUP --max-items 20'],
  fix: 'Set the desired size only at creation.',
};

export const willFail: RuleText = {
  id: 'will-fail',
  on: 'group or template in a plan or manifest (`check` only)',
  severities: 'high; low when it depends on an unknown provider release',
  summary: 'AWS or Kubernetes would refuse the resource.',
  means: 'It has a combination that EKS forbids, no launch source, or a value that its API does not take.',
  matters: 'An apply stops halfway, and a controller retries forever.',
  confirm: ['ltaudit check PATH'],
  fix: 'Change or remove the setting that the finding names.',
};

/** The rules that only `ltaudit check` raises. */
export const CHECK_RULES: readonly RuleText[] = [plannedRoll, sizeReset, willFail];
