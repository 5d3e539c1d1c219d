/** A Terraform or OpenTofu plan, reduced to what its apply does to templates and groups. */
import type { UserDataDigest } from '../../launch/user-data/digest';
import type { Content } from '../../launch/version';
import type { Path, Subject } from '../model';

export type Action = 'create' | 'update' | 'replace' | 'delete' | 'keep';

export interface UserDataText {
  base64: string;
  digest(): UserDataDigest;
}

/** The launch settings of one version. */
export interface Settings {
  /** Less the user data, which is slow to digest and seldom edited. */
  content: Content;
  userData?: UserDataText;
  /** The same in the provider's names. */
  attributes: unknown;
  spell(field: string): Spelling;
}

/** A field of launch data as the plan's author knows it. */
export interface Spelling {
  /** Such as `block_device_mappings[/dev/xvda].ebs.volume_size`. Of a sensitive attribute, only its name. */
  name: string;
  path: Path;
  sensitive: boolean;
}

export interface PlannedTemplate extends Subject {
  action: Action;
  /** The latest version before the apply. */
  latest?: number;
  /** The versions whose settings the plan holds: the latest, and an older one when drift shows it. */
  stored: Map<number, Settings>;
  before?: Settings;
  after?: Settings;
  /** Whether the apply writes a version. `maybe`: only unknown values could differ. */
  writes: 'yes' | 'maybe' | 'no';
  /** The plan shows these as unknown, which says nothing about whether a version is written. */
  unknownNumbers: ('latest' | 'default')[];
  defaultBefore?: number;
  defaultAfter?: number | 'newest';
  /** The top-level attributes that differ, or may. */
  edited: string[];
  emptyBlocks: Path[];
  /** Attributes whose value comes from the clock or from chance. */
  impure: Path[];
}

export interface Choice {
  /** Undefined when another state holds it, or the plan does not say which it is. */
  template?: PlannedTemplate;
  /** Undefined when it is not known yet. No version at all is `$Default`. */
  version?: number | '$Latest' | '$Default';
}

/** A place where a group names a template. */
export interface Reference {
  /** Of its `version`. */
  path: Path;
  before?: Choice;
  after?: Choice;
  /** The plan shows another template or version here, or an unknown one. */
  changes: boolean;
  /** Where the configuration takes the version from. Locals and dynamic blocks hide that. */
  follows: 'latest' | 'default' | 'constant' | 'other' | 'hidden';
}

export interface PlannedGroup extends Subject {
  action: Action;
  references: Reference[];
  /** The desired size before the apply. Undefined when it is sensitive, or does not count instances. */
  nodes?: number;
  /** The apply lowers a desired size that something else has raised. */
  sizeReset?: { path: Path; from?: number; to?: number };
  /** An Auto Scaling group's `instance_refresh`. */
  refresh?: { skipsMatching: boolean };
  /** Edits, other than of the template, that replace the nodes by themselves. */
  rollingEdits: string[];
  /** It is replaced, or one of those edits has a known value. */
  rollsSurely: boolean;
  /** Edits that start no roll, but give one a purpose. */
  carriedEdits: string[];
  /** A node group's settings that the configuration gives, before and after. What the provider computes is left out. */
  configured: { before: unknown; after: unknown };
}

export interface Plan {
  file: string;
  templates: PlannedTemplate[];
  groups: PlannedGroup[];
}

export const isNodegroup = ({ resource }: PlannedGroup): boolean => resource.type === 'nodegroup';

export const isNew = ({ action }: { action: Action }): boolean => action === 'create' || action === 'replace';
