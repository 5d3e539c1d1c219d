/** The public model: rule ids, severities and the keys below are stable across releases. */
import { byText } from '../util/collections';

export const RULE_IDS = [
  'noop-versions',
  'version-loop',
  'version-flapping',
  'version-churn',
  'version-quota',
  'template-quota',
  'nodegroup-update-loop',
  'needless-roll',
  'repeated-write',
  'size-reset',
  'refused-edit',
  'failing-loop',
  'nodegroup-stuck',
  'throttle-risk',
  'dangling-reference',
  'cannot-launch',
  'instance-churn',
  'refresh-stuck',
  'stale-version',
  'settings-dropped',
  'imdsv1-allowed',
  'public-ip',
  'unencrypted-volume',
  'user-data-secret',
  'planned-roll',
  'planned-removal',
  'planned-outage',
  'will-fail',
] as const;
export type RuleId = (typeof RULE_IDS)[number];

export const SEVERITIES = ['info', 'low', 'medium', 'high', 'critical'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const rank = (severity: Severity): number => SEVERITIES.indexOf(severity);
export const atLeast = (severity: Severity, level: Severity): boolean => rank(severity) >= rank(level);

export type Tool =
  | 'crossplane'
  | 'terraform'
  | 'pulumi'
  | 'cloudformation'
  | 'cluster-api'
  | 'karpenter'
  | 'ack'
  | 'eksctl'
  | 'ansible'
  | 'console'
  | 'cli'
  | 'kops'
  | 'rancher'
  | 'image-builder'
  | 'spinnaker'
  | 'batch'
  | 'beanstalk'
  | 'unknown';

export interface Target {
  account: string;
  region: string;
}

export interface Resource {
  type: 'launch-template' | 'nodegroup' | 'auto-scaling-group' | 'compute-environment' | 'fleet' | 'region';
  /** A template's `lt-` id, or a fleet's. For the other types, and a template that does not exist, the same as `name`. */
  id: string;
  /** A node group's is `cluster/group`; a region's is its code. */
  name: string;
  arn?: string;
}

export type Cause = {
  tool: Tool;
  /** The role or user, without the role session's name. */
  principal?: string;
  /** CloudTrail does not show the call; this is who wrote the template version that it asked for. */
  inferred?: true;
};

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json | undefined };
export type Evidence = Record<string, Json | undefined>;

/** In the order in which they are done. */
export const FIX_STEPS = ['stop', 'repair', 'clean-up', 'verify'] as const;

export interface FixStep {
  step: (typeof FIX_STEPS)[number];
  text: string;
  /** Each can be pasted into a shell as it is. */
  commands?: string[];
}

export interface Finding extends Target {
  /** Stable for this account, region, rule and resource. */
  id: string;
  rule: RuleId;
  severity: Severity;
  resource: Resource;
  title: string;
  evidence: Evidence;
  cause: Cause;
  /** The steps as one text. */
  fix: string;
  /** Absent from findings that were stored before fixes had steps. */
  steps?: FixStep[];
  /** The team, from the first owner tag of the resource, its template or the groups that use it. */
  owner?: string;
  /** Where `ltaudit check` found it. */
  location?: { file: string; line?: number };
  /** When the trouble began, as far as the history shows. */
  since?: string;
  /** What happens next if nobody acts, and when. */
  outlook?: string;
  muted?: true;
  muteReason?: string;
}

/** Tells resources apart within one account and region. */
export const resourceKey = ({ type, id }: Resource): string => `${type}/${id}`;

export const findingId = ({ account, region }: Target, rule: RuleId, resource: Resource): string =>
  [account, region, rule, resourceKey(resource)].join('/');

export const worstFirst = (a: Finding, b: Finding): number =>
  rank(b.severity) - rank(a.severity) || RULE_IDS.indexOf(a.rule) - RULE_IDS.indexOf(b.rule) || byText(a.id, b.id);
