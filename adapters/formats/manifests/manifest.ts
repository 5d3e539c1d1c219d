/**
 * One side of a resource in a Kubernetes manifest or a CloudFormation template. Each kind has a reader, which says in
 * ltaudit's terms what the resource declares. The two sides are then compared in the same way for every tool.
 */
import type {
  AccountName,
  Choice,
  GroupChange,
  LaunchSettings,
  Link,
  Lookup,
  TemplateChange,
} from '../../../core/changes/change';
import type { Edit, FieldTable, Treatment } from '../../../core/changes/edits';
import type { Field } from '../../../core/changes/field';
import type { Path, Pitfall, Subject } from '../../../core/changes/model';
import type { Resource } from '../../../core/model/finding';
import type { Members } from '../values';

export interface Manifest extends Subject {
  file: string;
  /** The same on both sides for one resource, whichever file it is in. */
  identity: string;
  /** Where the identity holds the file's name: the rest of it, by which the resource is found in a renamed file. */
  identityInFile?: string;
  /** Both are empty for CloudFormation. */
  apiVersion: string;
  kind: string;
  /** Its namespace, or the Composition or kro graph that holds it. */
  scope?: string;
  root: Field;
  /** `spec.forProvider`, `spec` or `Properties`. */
  settings: Field;
  /** The settings as plain data, with a placeholder wherever a patch or an expression gives the value. */
  applied(): Members;
  /** All that `applied` is worked out from. Where these are equal on both sides, the work is spared. */
  sources: object[];
  /** The fields that a Composition's patches copy out of it, by where they copy them to. */
  published?: Map<string, string>;
  /** Whether the plan that applies it marks a value at or below this path as sensitive. */
  isSensitive?(path: Path): boolean;
  /** What its controller is allowed to do. Neither, when it only observes or is paused. */
  creates: boolean;
  updates: boolean;
  /** A resource that only other resources' readers look at has none. */
  read?: Reader;
}

/** A kind of Kubernetes resource that `check` reads. */
export interface Kind extends Pick<Manifest, 'tool' | 'read'> {
  type: Resource['type'];
}

/** One tool's kinds. Each is named with its API group, since other providers use the same kinds. */
export type Kinds = Record<`${string}/${string}`, Omit<Kind, 'tool'>>;

/** A Crossplane `Provider` among the files: its package's name, and a release such as `v1.17.3`. */
export interface Provider {
  name: string;
  release: string;
}

/** All resources of the old side, or of the new. Use `perObject` to index them. */
export interface Side {
  manifests: readonly Manifest[];
  providers: readonly Provider[];
}

/** Gives nothing for a resource that is judged as a part of another. */
export type Reader = (manifest: Manifest, side: Side) => DeclaredTemplate | DeclaredGroup | undefined;

interface Declared {
  table: FieldTable;
  /** The data that the table is about, with placeholders for what is not known yet. Called only when there is a base. */
  values(): Members;
  /** Where a field of `values` is in the resource. By default, under its settings. */
  pathOf?(path: Path): Path;
  /** Other resources whose settings are among its values, by their key there. */
  parts?: Record<string, Manifest | undefined>;
  /** Fields that only refer to its parts by name, so that they change with its own name. */
  namesOfParts?: string[];
  pitfalls?: Pitfall[];
  /** A name that the file fixes. `value` is equal on both sides when a replacement would need the same name. */
  fixedName?(): { path: Path; value: unknown } | undefined;
  /** Its stack or cluster, and its subnets. A removed resource and an added one with the same place may be a rename. */
  place?(): unknown[] | undefined;
  /** It stays in AWS when it is taken out of the files. */
  isRetained?: boolean;
  inAccount?: AccountName;
}

export interface DeclaredTemplate extends Declared {
  kind: 'template';
  launch: LaunchSettings;
  /** `latest`: the tool makes each new version the default. */
  defaultVersion?: number | 'latest';
  emptyBlocks?: TemplateChange['emptyBlocks'];
}

export interface DeclaredLink extends Pick<Link, 'path' | 'alias'>, Pick<Choice, 'version' | 'inAccount'> {
  /** Where the same side declares it. */
  template?: Manifest;
  /** How the file names the template and its version, to notice an edit of what is not known yet. */
  written(): { template: unknown; version: unknown };
}

export interface DeclaredGroup extends Declared, Pick<GroupChange, 'rollout' | 'heldBack'> {
  kind: 'group';
  links: DeclaredLink[];
  /** What the tool does when the group gets another template, unless that is the same as for a new version. */
  otherTemplate?: Treatment;
  /** `path` is that of the size which gives the count. `max` is for a group that has no desired size. */
  size?: { path: Path; nodes?: number; max?: number };
  /** For a node group whose settings have the names that EKS gives them. */
  eksSettings?: Lookup;
  /** Edits that the tool refuses only in combination. `movesVersion`: the group surely gets another template version. */
  refusedTogether?(oldValues: Members, movesVersion: boolean): Edit[];
}

export const mayWrite = ({ creates, updates }: Manifest): boolean => creates || updates;

export const annotation = ({ root }: Pick<Manifest, 'root'>, name: string): Field =>
  root.get('metadata', 'annotations', name);
