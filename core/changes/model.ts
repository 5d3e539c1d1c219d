/** A resource that a file declares, a place in it, and what a rule has to say about it. */
import type { Finding, Resource } from '../model/finding';
import type { Tags } from '../model/inventory';
import type { CheckedTool } from './tools';

/** The keys and list positions that lead from a resource to one of its settings, in the file's own names. */
export type Path = (string | number)[];

export type Location = NonNullable<Finding['location']>;

/** A template or group that a file declares. */
export interface Subject {
  resource: Resource;
  tool: CheckedTool;
  account?: string;
  region?: string;
  tags: Tags;
  /** The file of its plan, when several plans are checked. They may share one module, and so addresses and lines. */
  plan?: string;
  /** The line of the path's last key or, when that is missing, of its nearest parent. */
  locate(path: Path): Location;
  /** What follows `ltaudit:ignore` in each comment or annotation on it. */
  directives(): string[];
}

export type Wording = Pick<Finding, 'rule' | 'severity' | 'title' | 'fix' | 'outlook'>;

/** What is wrong at one place in a resource. */
export interface Pitfall extends Wording {
  /** The key that the fix changes or drops. */
  path: Path;
  evidence?: Finding['evidence'];
}

export const keysOnly = (path: Path): string[] => path.filter((step) => typeof step === 'string');

export const dotted = (path: Path): string => keysOnly(path).join('.');

/** The parts of a field of launch data, such as `BlockDeviceMappings[/dev/xvda].Ebs.VolumeSize`. */
export const stepsOf = (field: string) =>
  Array.from(field.matchAll(/([^.[]+)(?:\[(.*?)\](?=\.|$))?/gs), ([, member = '', key]) => ({ member, key }));

export const isAlias = (version: unknown): version is '$Latest' | '$Default' =>
  version === '$Latest' || version === '$Default';

/** A text, number or boolean as text. Empty for anything else, since a file may have an object in any place. */
export const scalarText = (value: unknown): string =>
  ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : '';

export const words = (text: string): string[] => text.trim().split(/\s+/);
