/**
 * A launch template or a group before and after an edit, in terms that are the same for every tool. The readers in
 * adapters/formats make these, and the rules in effects/ judge them.
 */

import type { Gap } from '../model/report';
import type { Content, UserDataDigest } from '../model/version';
import type { Edit } from './edits';
import type { Certainty, Field } from './field';
import type { Location, Path, Pitfall, Subject } from './model';
import type { ToolTraits } from './tools';

/** A resource with no old side to compare it with is `keep`. */
export type Action = 'create' | 'update' | 'replace' | 'delete' | 'keep';

/** How to find a resource in an account. CloudFormation's logical id stands in where it makes up the name. */
export interface AccountName {
  id?: string;
  /** A node group's is `cluster/group`. */
  name?: string;
  logicalId?: string;
}

interface ResourceChange extends Subject {
  traits: ToolTraits;
  action: Action;
  /** The fields that differ, or may, with what the tool does about each. Ignored ones are left out. */
  edits: Edit[];
  /** The mistakes that only its tool knows, which its reader has found. */
  pitfalls: Pitfall[];
  /** The path of a name that the file fixes, and that is the same on both sides. A replacement cannot share it. */
  fixedName?: Path;
  /** `action` is `replace`, and the old resource is deleted before the new one exists. */
  deletesFirst?: boolean;
  /** The old side's name, when the tool takes this for a new resource and deletes the old one. */
  renamedFrom?: string;
  inAccount?: AccountName;
  /** The same object on this resource in `ChangeSet.base`, and on no other. */
  pairId?: object;
}

/** Finds a top-level setting, whatever the tool's spelling: `diskSize` also finds `disk_size` and `DiskSize`. */
export type Lookup = (name: string) => Field;

/** A field of launch data as the file's author knows it. */
export interface Spelling {
  /** Such as `block_device_mappings[/dev/xvda].ebs.volume_size`. A sensitive field's has no keys. */
  name: string;
  path: Path;
  sensitive: boolean;
}

/** The launch data of one version of a template. */
export interface LaunchSettings {
  /** In EC2's names. A file's user data is kept apart, because it is slow to digest and seldom edited. */
  readonly content: Content;
  readonly userData?: { base64: string; digest(): UserDataDigest };
  /** Some values are placeholders, so it cannot be compared with what an account stores. */
  readonly hasPlaceholders?: boolean;
  setting: Lookup;
  spell(field: string): Spelling;
}

export interface TemplateChange extends ResourceChange {
  kind: 'template';
  before?: LaunchSettings;
  after?: LaunchSettings;
  /** Whether the edit writes a version. `maybe`: only values that are not known yet could differ. */
  writes: 'yes' | 'maybe' | 'no';
  /** The latest version before the edit. A manifest does not give it. */
  latest?: number;
  /** The versions whose launch data is known, by number. */
  stored: Map<number, LaunchSettings>;
  /** `latest`: the default is always the latest version. */
  defaultBefore?: number | 'latest';
  /** `newest`: the version that the edit writes, or else the latest. */
  defaultAfter?: number | 'newest' | 'same';
  /** Terraform shows the latest or the default number as unknown, which does not mean that it writes a version. */
  hasUnknownNumbers?: boolean;
  /** Terraform writes the version without showing its number, so groups move to it only at the next apply. */
  groupsMoveLater?: boolean;
  /** Blocks that send nothing, and so never match what is stored. */
  emptyBlocks: { path: Path; certainty?: Certainty }[];
  /** Fields whose value comes from the clock or from chance. */
  impure: Path[];
}

/** The template and version that a group asks for. */
export interface Choice {
  /** Undefined when the template is declared elsewhere, or the files do not say which it is. */
  template?: TemplateChange;
  inAccount?: AccountName;
  /**
   * `latest` and `default`: the tool fills in that number from the template. The two aliases reach AWS as they are, and
   * no version at all is `$Default`. Undefined when it is not known yet.
   */
  version?: number | 'latest' | 'default' | '$Latest' | '$Default';
}

/** A place where a group names a template. */
export interface Link {
  /** Of its version. */
  path: Path;
  before?: Choice;
  after?: Choice;
  /** The group may get another template or version here. */
  changes: boolean;
  /** That is only because the version is looked up again at each deploy. */
  isOnlyLookedUp?: boolean;
  /** Where the file takes the version from. Terraform's locals and dynamic blocks hide that. */
  follows: 'latest' | 'default' | 'constant' | 'other' | 'hidden';
  /** What the tool makes of an alias here, when that is a problem. */
  alias?: { effect: 'loops' | 'refused' | 'starts-no-refresh'; certainty?: Certainty };
}

/** How a group replaces its running nodes when it gets new launch settings. */
export interface Rollout {
  /** It also does so when only the spelling of the version changes. */
  evenIfSame?: boolean;
  /** The tool replaces the whole group to do it. */
  replacesGroup?: boolean;
  /** The group has it only under a condition that is not known yet. */
  isConditional?: boolean;
  /** A sentence on how fast the nodes are replaced. */
  pace?: string;
}

/** What keeps an edit from the running nodes, and how to remove it. */
export interface Obstacle {
  why: string;
  fix: string;
}

/** Any resource that owns nodes: an Auto Scaling group, a node group, a machine pool or a NodePool. */
export interface GroupChange extends ResourceChange {
  kind: 'group';
  links: Link[];
  /** Undefined when running nodes stay as they are, and only later launches get new settings. */
  rollout?: Rollout;
  /** Why it has no rollout, where the file turns that off. */
  heldBack?: Obstacle;
  /** The desired size before the edit. Undefined when it is unknown or sensitive, or does not count instances. */
  nodes?: number;
  /** The maximum size, for a group that has no desired size. */
  maxNodes?: number;
  /** The path of a size that the edit takes to zero. */
  emptied?: Path;
  /** `action` is `delete`, and nothing makes the tool wait until it has created this other group. */
  swappedFor?: string;
  /** The settings that the file gives a node group, which EKS may refuse together. `before` comes only from a plan. */
  eksSettings?: { before?: Lookup; after: Lookup };
}

export type Change = TemplateChange | GroupChange;

export type Outcome = 'replaced' | 'replacedLater' | 'mayBeReplaced' | 'removed' | 'leftBehind';

/** One thing that is wrong with a resource. The remarks of one rule on one resource make a finding. */
export interface Remark extends Pitfall {
  subject: Change;
  /** The total in which the group's nodes count. */
  outcome?: Outcome;
  /** Only a value that is looked up again at each deploy could cause this roll. */
  isFromLookup?: boolean;
}

export type FileGap = Gap & { location: Location };

/** All that the given files would change. */
export interface ChangeSet {
  changes: Change[];
  /** The old side's resources by themselves, to tell which findings it had already. */
  base(): Change[];
  /** There is a plan or a base. Without either, nothing is known about what is replaced. */
  comparesSides: boolean;
  /** How many resources are in manifests or templates for which no base was given. */
  uncompared: number;
  files: number;
  gaps: FileGap[];
  notes: string[];
}

export const isTemplate = (change: Change): change is TemplateChange => change.kind === 'template';

export const isGroup = (change: Change): change is GroupChange => change.kind === 'group';

export const isNodegroup = ({ resource }: Subject): boolean => resource.type === 'nodegroup';

export const isNew = ({ action }: { action: Action }): boolean => action === 'create' || action === 'replace';
