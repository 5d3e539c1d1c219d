/** What was read of one account and region, as plain data. Live AWS and saved files give the same. */

import { byText } from '../util/collections';
import type { Target, Tool } from './finding';
import type { Read, Reads } from './read';
import type { Gap } from './report';
import type { Version } from './version';

export type Tags = Record<string, string>;

/** AWS's own words for why something failed. */
export interface Failure {
  code: string;
  message: string;
}

export interface Template {
  id: string;
  name: string;
  createdAt?: number;
  createdBy?: string;
  defaultVersion?: number;
  latestVersion?: number;
  tags: Tags;
  /** An AWS service owns it, and users cannot change it. */
  managed: boolean;
  /** Oldest first. */
  versions: Version[];
  /** How many of its stored versions are in `versions`. */
  read: Read;
}

export type Reference = {
  id?: string;
  name?: string;
  /** A number, `$Latest` or `$Default`. */
  version: string;
  place: 'direct' | 'mixed policy' | 'override';
};

export interface Sizes {
  min?: number;
  max?: number;
  desired?: number;
}

/** One way in which a group or fleet can launch: a template, with the image that an override puts in place of its own. */
export interface LaunchOption {
  reference: Reference;
  imageId?: string;
}

export interface Update {
  id: string;
  type: string;
  status: string;
  at: number;
  params: Record<string, string>;
  failure?: Failure;
}

export interface Nodegroup {
  /** `cluster/group`. */
  name: string;
  arn?: string;
  createdAt?: number;
  modifiedAt?: number;
  status?: string;
  tags: Tags;
  /** The Kubernetes labels of its nodes. */
  labels?: Record<string, string>;
  template?: Reference;
  sizes?: Sizes;
  /** The Auto Scaling groups that EKS keeps for it. */
  groups: string[];
  health: (Failure & { resourceIds: string[] })[];
  /** Oldest first. */
  updates: Update[];
  /** How much of its history is in `updates`. */
  read: Read;
  /** Set when `updates` reaches only to this time, and CloudTrail shows that its loop has gone on since. */
  listedAt?: number;
}

export interface Refresh {
  id: string;
  status: string;
  /** When it started. One that is pending has no such time. */
  at?: number;
  endedAt?: number;
  /** For one with no start: when a scan first saw it. */
  firstSeenAt?: number;
  /** Its bake time and checkpoint delays together, in milliseconds. */
  plannedWait?: number;
  /** It leaves alone the instances that already match. */
  skipsMatching?: true;
  /** What it does about instances that are protected from scale-in: `Wait`, `Ignore` or `Refresh`. */
  protectedInstances?: string;
  /** What it does about instances on standby: `Wait`, `Ignore` or `Terminate`. */
  standbyInstances?: string;
  /** How many instances it has yet to replace. */
  instancesLeft?: number;
  reason?: string;
  /** The desired configuration, where it was given: its templates, and a hash of the rest of its mixed policy. */
  desired?: { references: Reference[]; policy?: string };
}

export interface Instance {
  id?: string;
  /** Such as `InService` or `Standby`. */
  state: string;
  /** It is protected from scale-in. */
  isProtected?: true;
  /** How much of the desired capacity it makes up, where the group weighs its instance types. */
  weight?: number;
  /** What it was launched from, always as a number. Absent when AWS does not say. */
  reference?: Reference;
}

/** A group as a run of scans saw it, unchanged. Most refreshes name no version, so this tells what they moved it from. */
export interface Setup {
  firstSeenAt: number;
  lastSeenAt: number;
  /** The group's references, each alias replaced by the number that it stood for. */
  launches: Reference[];
  /** The different versions that its instances ran. */
  runs: Reference[];
  policy?: string;
  subnets?: string;
}

/** An Auto Scaling group. */
export interface Group {
  name: string;
  arn?: string;
  createdAt?: number;
  /** Set only while it is being deleted. */
  status?: string;
  tags: Tags;
  references: Reference[];
  /** One for each different override, or else its one template. */
  launchOptions: LaunchOption[];
  sizes?: Sizes;
  /** The AWS service that operates it, and that refuses every other caller's writes. */
  operator?: string;
  /** Which checks can end an instance, such as `EC2` or `ELB,EBS`. */
  healthCheckType?: string;
  /** For how long after its launch an instance is spared those checks. */
  gracePeriodSeconds?: number;
  /** Absent when the record was saved without them. */
  instances?: Instance[];
  suspended?: { process: string; reason?: string }[];
  /** A hash of its mixed policy less the templates, as in a refresh. */
  policy?: string;
  /** A hash of its subnets. */
  subnets?: string;
  /** What scans have seen of it within the window, oldest first. */
  setups?: Setup[];
  /** Oldest first, and those that have not started last. */
  refreshes: Refresh[];
}

/** A change of a group's desired size, as the cause of an activity tells it. */
export interface Resize {
  at: number;
  from: number;
  to: number;
  /**
   * `update` is UpdateAutoScalingGroup, which deploy tools and EKS send. `set` is SetDesiredCapacity, which autoscalers
   * send. `policy` is a scaling policy, and `schedule` a scheduled action.
   */
  by: 'update' | 'set' | 'policy' | 'schedule' | 'other';
}

/** Something that an Auto Scaling group did, or tried to do. */
export interface Activity {
  id: string;
  group: string;
  at: number;
  /** `other` covers, for example, a move into a warm pool or to standby, and a scale-in that was blocked. */
  kind: 'launch' | 'termination' | 'other';
  status: string;
  /** AWS's message about the status. */
  message?: string;
  /** A launch that failed has none. */
  instanceId?: string;
  /** The instance went into a warm pool, came out of one or was ended in one. */
  warmPool?: true;
  /** Why it happened, in AWS's words. `endReason` and `resizes` are read from this. */
  cause?: string;
  /** What follows "taken out of service in response to", such as "an ELB system health check failure". */
  endReason?: string;
  /** Oldest first. Every activity that one resize led to repeats it. */
  resizes?: Resize[];
}

/** An EC2 fleet or a Spot fleet. */
export interface Fleet {
  id: string;
  /** It is active and of type `maintain`, so it replaces what it loses. Only such a fleet is a user for the rules. */
  isMaintained: boolean;
  /** It is active and of type `maintain` or `request`, so it may still launch instances. */
  isOpen: boolean;
  targetCapacity?: number;
  createdAt?: number;
  tags: Tags;
  launchOptions: LaunchOption[];
}

/** An EC2 instance that was launched from a template, whether it belongs to a group or not. */
export interface TemplateInstance {
  id: string;
  /** Each comes from a tag of its own, so saved input that was filtered may lack one of the two. */
  templateId?: string;
  version?: string;
}

/** Of AWS Batch. */
export interface ComputeEnvironment {
  name: string;
  arn?: string;
  /** Such as `VALID` or `INVALID`. */
  status?: string;
  statusReason?: string;
  /** `ENABLED` or `DISABLED`, as its owner set it. */
  state?: string;
  /** In vCPUs. */
  sizes?: Sizes;
  allocationStrategy?: string;
  tags: Tags;
  references: Reference[];
}

export interface Image {
  id: string;
  /** Only an `available` one launches. */
  state: string;
}

export interface KeyPair {
  name: string;
}

export interface SecurityGroup {
  id: string;
  name?: string;
  /** The account that owns it. */
  owner?: string;
  /** An earlier scan saw it, and the newest read does not. */
  isGone?: true;
}

/** What a call to CreateFleet asked for, and what came of it. */
export interface FleetCall {
  /** The first template that it names. */
  template?: { id?: string; name?: string };
  /** `unknown`: CloudTrail omitted the answer, or the fleet launches later, as all but `instant` ones do. */
  outcome: 'launched' | 'failed' | 'unknown';
  /** The call's own error, or those inside its answer, one for each code. Errors beside a launch are normal. */
  errors: Failure[];
}

/** A write to an audited resource, or a throttled call, as CloudTrail logged it. */
export interface TrailEvent {
  id: string;
  action: string;
  at: number;
  principal?: string;
  /** The tool that the role session's name gives away. */
  sessionTool?: Tool;
  userAgent?: string;
  /** The AWS service that made the call for the principal. */
  invokedBy?: string;
  /** What the call names. */
  subject?: { type: 'launch-template' | 'nodegroup' | 'auto-scaling-group'; id?: string; name?: string };
  /** The template version that it made or, for a node group, asked for. */
  version?: string;
  /** It asked a node group for a Kubernetes version or an AMI release, which tells an upgrade from a loop's calls. */
  asksForRelease?: true;
  /** What it set on an Auto Scaling group: its templates, and hashes of the rest of its mixed policy and of its subnets. */
  sets?: { references?: Reference[]; policy?: string; subnets?: string };
  /** The instance refresh that it started. */
  refreshId?: string;
  /** For UpdateAutoScalingGroup and ModifyLaunchTemplate: equal requests have equal hashes, whatever their client tokens. */
  requestHash?: string;
  /** It set nothing on an Auto Scaling group but sizes and scale-in protection, as autoscalers do. */
  setsOnlySizes?: true;
  /** The desired size that it set on an Auto Scaling group or a node group. */
  desiredSize?: number;
  /** For CreateFleet, which has no `subject`, since it changes none of the audited resources. */
  fleet?: FleetCall;
  /** Why it was refused. For a CreateFleet that succeeded but launched nothing, the first error in its answer. */
  failure?: Failure;
}

export interface Inventory {
  target: Target;
  now: number;
  templates: Template[];
  nodegroups: Nodegroup[];
  groups: Group[];
  fleets: Fleet[];
  spotFleets: Fleet[];
  computeEnvironments: ComputeEnvironment[];
  /** Read for `prune` and `snapshot`. No rule uses them, so a scan leaves this empty. */
  instances: TemplateInstance[];
  images: Image[];
  keyPairs: KeyPair[];
  securityGroups: SecurityGroup[];
  /** Oldest first. */
  activities: Activity[];
  /** Oldest first. */
  events: TrailEvent[];
  reads: Reads;
  /** The failed reads, in words. */
  gaps: Gap[];
  notes: string[];
}

/** Oldest first, and the same order whatever order the records came in. What has no time yet comes last. */
export const byTime = (a: { at?: number; id: string }, b: { at?: number; id: string }): number =>
  (a.at ?? Number.MAX_VALUE) - (b.at ?? Number.MAX_VALUE) || byText(a.id, b.id);

/** Whether an update or refresh has yet to end. */
export const isUnderway = ({ status }: { status: string }): boolean =>
  /InProgress|Pending|Baking|Cancelling/.test(status);
