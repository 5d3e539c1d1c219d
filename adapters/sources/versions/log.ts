import { version as sdkVersion } from '@aws-sdk/client-ec2/package.json';
import { HASH_SCHEME } from '../../../core/launch/digester';
import type { Tool } from '../../../core/model/finding';
import type { Launch, UserData, Version } from '../../../core/model/version';
import type { Kind, Memory } from '../../aws/memory/memory';
import { readValues, type StoredValue, ValueWriter } from '../../aws/memory/shared-values';

/** A paged read of the versions above `after`, which a later scan can take up where it stopped. */
export interface Pass {
  after: number;
  /** The template's latest number when the pass began. */
  upTo: number;
  startedAt: number;
  token?: string;
  seen: number[];
}

interface Packed {
  readTo: number;
  checkedAt: number;
  passes: VersionLog['passes'];
  values: StoredValue[];
  rows: Row[];
}

/** Number and time as the rise from the row before, then indexes into the values. A loop's rows are all alike. */
type Row = [
  number: number,
  at: number,
  by: number,
  launch: number,
  userData: number,
  sessionTool: number,
  description: number,
];

/** A newer SDK may see fields that this one dropped, so it is part of the scheme. */
export const VERSIONS: Kind<Packed> = { name: 'versions', scheme: `rows-4/${HASH_SCHEME}/sdk-${sdkVersion}` };

/** What is known of one template's versions. They never change, so only deletion can outdate it. */
export class VersionLog {
  /** By number. An object keeps whole-number keys in order, and in a fraction of the memory that a Map takes. */
  private readonly versions: Record<number, Version> = {};
  private inOrder?: Version[];
  size = 0;
  /** Every version up to this number has been read. */
  readTo = 0;
  /** When the last pass over all of them began. */
  checkedAt = 0;
  passes: { new?: Pass; all?: Pass } = {};

  constructor(
    private readonly id: string,
    private readonly memory: Memory,
  ) {
    const packed = memory.get(VERSIONS, id);
    if (!packed) return;
    ({ readTo: this.readTo, checkedAt: this.checkedAt, passes: this.passes } = packed);
    const values = readValues(packed.values);
    let [number, at] = [0, 0];
    for (const [rise, wait, by, launch, userData, sessionTool, description] of packed.rows) {
      number += rise;
      at += wait;
      this.add({
        number,
        at,
        by: values[by] as string | undefined,
        launch: values[launch] as Launch,
        userData: values[userData] as UserData | undefined,
        ...(sessionTool >= 0 && { sessionTool: values[sessionTool] as Tool }),
        ...(description >= 0 && { descriptionHash: values[description] as string }),
      });
    }
  }

  numbered(number: number): Version | undefined {
    return this.versions[number];
  }

  add(version: Version): void {
    if (!this.versions[version.number]) this.size += 1;
    this.versions[version.number] = version;
    this.inOrder = undefined;
  }

  /** The same list until a version comes or goes, so that what was worked out from it can be used again. */
  sorted(): Version[] {
    this.inOrder ??= Object.values(this.versions);
    return this.inOrder;
  }

  /** Forgets what a finished pass did not see. */
  finish({ after, upTo, startedAt, seen }: Pass): void {
    const present = new Set(seen);
    for (const { number, at } of this.sorted()) {
      const wasThereToSee = number > after && (number <= upTo || at < startedAt);
      if (!wasThereToSee || present.has(number)) continue;
      delete this.versions[number];
      this.size -= 1;
      this.inOrder = undefined;
    }
    // The latest number may fall when the latest version is deleted.
    this.readTo = Math.max(upTo, Math.min(this.readTo, this.sorted().at(-1)?.number ?? 0));
    if (after === 0) this.checkedAt = startedAt;
  }

  remember(): void {
    if (!this.memory.isKept || this.size === 0) return;
    const versions = this.sorted();
    const writer = new ValueWriter();
    const rows = versions.map(({ number, at, by, launch, userData, sessionTool, descriptionHash }, index): Row => {
      const before = versions[index - 1] ?? { number: 0, at: 0 };
      const [rise, wait] = [number - before.number, at - before.at];
      const indexes = [by, launch, userData, sessionTool, descriptionHash].map((value) => writer.add(value));
      return [rise, wait, ...indexes] as Row;
    });
    const { readTo, checkedAt, passes } = this;
    this.memory.set(VERSIONS, this.id, { readTo, checkedAt, passes, values: writer.values, rows });
  }
}
