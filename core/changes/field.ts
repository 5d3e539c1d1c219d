import { memoize } from 'es-toolkit';
import { isRecord } from '../util/collections';
import { dotted, isAlias, keysOnly, type Path, type Pitfall, type Wording } from './model';

/** A Composition patch that writes into a resource. */
export interface Patch {
  /** The target's keys, without list positions. */
  keys: string[];
  /** An optional patch leaves the base as it is when its source has no value. */
  required: boolean;
  /** It adds to the target, and keeps what is there. */
  merges?: boolean;
  /** The field of the composite resource or the environment that it copies. */
  source?: string;
}

/** `unless-patched`: true of the base, which an optional patch may replace. */
export type Certainty = 'sure' | 'unless-patched';

/** What an optional patch may replace is not sure, so it is only pointed out. */
const withCertainty = (wording: Wording, certainty: Certainty): Wording =>
  certainty === 'sure'
    ? wording
    : {
        ...wording,
        severity: 'info',
        title: `${wording.title} A patch may overwrite that, but it is optional, so this applies whenever its source has no value.`,
        fix: `${wording.fix} Or give the patch \`policy.fromFieldPath: Required\`.`,
      };

export const pitfallAt = ({ path }: { path: Path }, wording: Wording, certainty: Certainty = 'sure'): Pitfall => ({
  path,
  evidence: { field: dotted(path) },
  ...withCertainty(wording, certainty),
});

/** `subnetId`, `subnetID`, `SubnetId` and `subnet_id` are one setting. */
const plain = memoize((key: string): string => key.toLowerCase().replaceAll('_', ''));

/** The name of the CloudFormation function that this value calls, if it is a call. */
export function functionName(value: unknown): string | undefined {
  const [name, second] = isRecord(value) ? Object.keys(value) : [];
  return second === undefined && (name === 'Ref' || name?.startsWith('Fn::')) ? name : undefined;
}

const isPlaceholder = (value: unknown): boolean =>
  typeof value === 'string' && !isAlias(value) && /\$[{(A-Za-z_]|\{\{/.test(value);

/** A place in a declared resource, with what the file says about its value. The place need not exist. */
export class Field {
  constructor(
    /** What the file has here, before any patch or substitution. */
    readonly written: unknown,
    /** Those that write to this place, above it or below it. */
    private readonly patches: readonly Patch[] = [],
    readonly path: Path = [],
    /** How many keys the path has. Patches leave out list positions. */
    private readonly depth = 0,
    /** A parent is a function or a placeholder, so anything may be here. */
    private readonly hidden = false,
  ) {}

  /** Steps through one-item lists, which is how Terraform and older Crossplane APIs write a block. */
  get(...names: string[]): Field {
    return names.reduce((field: Field, name) => field.member(name), this);
  }

  private member(name: string): Field {
    const { written } = this;
    if (Array.isArray(written)) return this.child(0, written[0]).member(name);
    if (!isRecord(written)) return this.child(name, undefined);
    const wanted = plain(name);
    const key = Object.hasOwn(written, name) ? name : Object.keys(written).find((own) => plain(own) === wanted);
    return this.child(key ?? name, key && written[key]);
  }

  private child(step: string | number, written: unknown): Field {
    const { depth } = this;
    const isKey = typeof step === 'string';
    const patches = isKey ? this.patches.filter(({ keys }) => (keys[depth] ?? step) === step) : this.patches;
    return new Field(written, patches, [...this.path, step], depth + Number(isKey), this.hidden || this.isComputed);
  }

  /** The items of a list, or the members of an object. */
  children(): Field[] {
    const { written } = this;
    if (Array.isArray(written)) return written.map((item, index) => this.child(index, item));
    return isRecord(written) ? Object.entries(written).map(([key, value]) => this.child(key, value)) : [];
  }

  get name(): string {
    return keysOnly(this.path).at(-1) ?? '';
  }

  private get isComputed(): boolean {
    return functionName(this.written) !== undefined || isPlaceholder(this.written);
  }

  /** The patches that may put something else in place of what is written here. */
  get replacements(): Patch[] {
    return this.patches.filter(({ keys }) => keys.length <= this.depth);
  }

  get isPatchTarget(): boolean {
    return this.patches.some(({ keys }) => keys.length === this.depth);
  }

  /** The keys directly below this one that patches write to. */
  get patchedKeys(): string[] {
    return this.patches.flatMap(({ keys }) => keys[this.depth] ?? []);
  }

  /** Undefined when it is missing or not known. */
  get value(): unknown {
    return this.isComputed || this.patches.length > 0 ? undefined : this.written;
  }

  /** Whether what is written passes the test, and how sure it is to be what is applied. */
  holds(test: (written: unknown) => boolean, patches = this.patches): Certainty | undefined {
    if (!test(this.written) || patches.some(({ required }) => required)) return undefined;
    return patches.length > 0 ? 'unless-patched' : 'sure';
  }

  /** It surely has a value, known or not. */
  get isSet(): boolean {
    if (this.patches.some(({ keys, merges }) => keys.length < this.depth && !merges)) return false;
    if (this.patches.some(({ keys, required }) => keys.length >= this.depth && required)) return true;
    const { written } = this;
    const called = functionName(written);
    if (called) return called !== 'Fn::If' && !this.isNoValue;
    if (typeof written === 'object') return this.children().some((child) => child.isSet);
    return written !== undefined && written !== '';
  }

  get mayBeSet(): boolean {
    if (this.hidden || this.patches.length > 0) return true;
    if (this.isComputed) return !this.isNoValue;
    return typeof this.written === 'object' ? this.children().some((child) => child.mayBeSet) : this.isSet;
  }

  get isNoValue(): boolean {
    return isRecord(this.written) && this.written.Ref === 'AWS::NoValue';
  }
}
