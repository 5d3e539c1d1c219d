import type { RuleText } from '../model/rule-text';

export const plannedRoll: RuleText = {
  id: 'planned-roll',
  on: 'group in a plan, or in a file with a base (`check` only)',
  severities: 'info; high past `--max-nodes`',
  summary: 'An edit would replace every node of a group, or may.',
  means:
    "The change is real, or the files do not show it. The finding counts the nodes and gives each field's old and new value.",
  matters: 'A roll looks like one changed line in a diff or a plan, so it is easy to approve without noticing.',
  confirm: ['ltaudit check PATH --base-ref main'],
  fix: 'Apply it when the workloads can move.',
};

export const plannedRemoval: RuleText = {
  id: 'planned-removal',
  on: 'group in a plan, or in a file with a base (`check` only)',
  severities: 'info',
  summary: 'An edit would remove all nodes of a group.',
  means: 'It deletes the group, or takes its size to zero.',
  matters: 'Whatever runs on those nodes needs room elsewhere.',
  confirm: ['ltaudit check PATH --base-ref main'],
  fix: 'Make sure that the workloads have moved, or can move, before you apply it.',
};

const plannedOutage: RuleText = {
  id: 'planned-outage',
  on: 'group in a plan (`check` only)',
  severities: 'medium',
  summary: 'An apply would delete a group without waiting for its replacement.',
  means:
    'The plan replaces the group by deleting it first, or it deletes one group and creates another from the same template, in no fixed order.',
  matters: 'The workloads have no nodes until the new group is ready, or at all if creating it fails.',
  confirm: ['terraform show PLANFILE'],
  fix: 'Use `create_before_destroy` or a `moved` block, or split the edit into two applies.',
};

const willFail: RuleText = {
  id: 'will-fail',
  on: 'group or template in a plan or manifest (`check` only)',
  severities: 'high; low when it depends on a release or a value that is not known, or only users have reported it',
  summary: 'AWS or Kubernetes would refuse the resource, or the edit.',
  means:
    'It has a combination that EKS forbids, no launch source, or a value that its API does not take. Or the edit changes a field that cannot change, or replaces a resource whose fixed name is still taken.',
  matters: 'An apply stops halfway, and a controller retries forever.',
  confirm: ['ltaudit check PATH'],
  fix: 'Change or remove the setting that the finding names.',
};

/** The rules that only `ltaudit check` raises. */
export const CHECK_RULES: readonly RuleText[] = [plannedRoll, plannedRemoval, plannedOutage, willFail];
