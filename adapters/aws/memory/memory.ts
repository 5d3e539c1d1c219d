import { gunzipSync, gzipSync } from 'node:zlib';
import type { Target } from '../../../core/model/finding';
import { hashBytes } from '../../../core/util/hash';
import { SECOND } from '../../../core/util/time';

/** Raise it when an entry's shape changes, and migrate the older ones in `get`. */
const MEMORY_FORMAT = 1;

/** Far above the largest entry, a template of 10,000 different versions. */
const MAX_ENTRY_BYTES = 256 * 2 ** 20;

/** About the most reading that is lost when a scan is killed. */
const SAVE_EVERY = 20 * SECOND;

/**
 * Where entries are kept between scans: the table, or a folder. Slots are short and safe as file names. A scan saves
 * many times, one after the other.
 */
export interface MemoryStore {
  load(): Promise<Map<string, Uint8Array>>;
  save(written: Map<string, Uint8Array>, deleted: string[]): Promise<void>;
}

/** A kind of entry. An entry that was made under another scheme is ignored, which costs a re-read. */
export interface Kind<T> {
  name: string;
  scheme: string;
  /** Brings an entry that an earlier release stored up to date. Nothing means that it has to be read again. */
  migrate?(stored: T): T | undefined;
}

/**
 * What earlier scans of one target have read. Each entry stands alone and names what it is, and gzip's checksum covers
 * it, so one that is damaged, foreign or half saved is simply not there.
 */
export class Memory {
  /** What the store does not have yet. */
  private readonly unsaved = new Map<string, Uint8Array>();
  private readonly deleted = new Set<string>();
  private readonly wereSet = new Set<string>();
  /** The hash of each entry's text as it was last read or set, so that only what changed is written. */
  private readonly textHashes = new Map<string, string>();
  private saving: Promise<unknown> = Promise.resolve();
  private nextSaveAt: number;

  private constructor(
    private readonly target: Target,
    private readonly entries: Map<string, Uint8Array>,
    private readonly store: MemoryStore | undefined,
    private readonly saveEvery: number,
  ) {
    this.nextSaveAt = performance.now() + saveEvery;
  }

  /** With no store, nothing is remembered. */
  static async open(target: Target, store?: MemoryStore, saveEvery = SAVE_EVERY): Promise<Memory> {
    return new Memory(target, (await store?.load()) ?? new Map(), store, saveEvery);
  }

  get isKept(): boolean {
    return this.store !== undefined;
  }

  /** A long read should `set` what it has so far when this is true. */
  get isSaveDue(): boolean {
    return performance.now() >= this.nextSaveAt;
  }

  /** Gives what earlier scans left, whatever this one has set. */
  get<T>(kind: Kind<T>, key: string): T | undefined {
    const slot = slotFor(kind, key);
    const bytes = this.entries.get(slot);
    if (!bytes) return undefined;
    try {
      const text = gunzipSync(bytes, { maxOutputLength: MAX_ENTRY_BYTES }).toString();
      const { format, label, value } = JSON.parse(text) as { format: number; label: string; value: T };
      if (!this.wereSet.has(slot)) this.textHashes.set(slot, hashBytes(text));
      if (format !== MEMORY_FORMAT || label !== this.label(kind, key)) return undefined;
      return kind.migrate ? kind.migrate(value) : value;
    } catch {
      return undefined;
    }
  }

  /** Now and then this also saves, in the background. What fails there is left for the next save. */
  set<T>(kind: Kind<T>, key: string, value: T): void {
    if (!this.store) return;
    const slot = slotFor(kind, key);
    const text = JSON.stringify({ format: MEMORY_FORMAT, label: this.label(kind, key), value });
    const hash = hashBytes(text);
    // A copy, since zlib's small results are views of 16 KB buffers.
    if (this.textHashes.get(slot) !== hash) this.unsaved.set(slot, Uint8Array.from(gzipSync(text)));
    this.textHashes.set(slot, hash);
    this.wereSet.add(slot);
    if (this.isSaveDue) this.save().catch(() => undefined);
  }

  /** Forgets the entries of resources that no longer exist. */
  keepOnly(kind: Kind<unknown>, keys: string[]): void {
    const kept = new Set(keys.map((key) => slotFor(kind, key)));
    for (const slot of this.entries.keys())
      if (slot.startsWith(`${kind.name}.`) && !kept.has(slot)) this.deleted.add(slot);
  }

  /** Saves what is left, once the saves before it have ended. */
  save(): Promise<void> {
    this.nextSaveAt = Number.POSITIVE_INFINITY;
    const saved = this.saving.then(() => this.write());
    this.saving = saved.catch(() => undefined);
    return saved;
  }

  private async write(): Promise<void> {
    const written = new Map(this.unsaved);
    const deleted = [...this.deleted].filter((slot) => !this.wereSet.has(slot));
    for (const slot of deleted) this.textHashes.delete(slot);
    try {
      await this.store?.save(written, deleted);
    } finally {
      this.nextSaveAt = performance.now() + this.saveEvery;
    }
    for (const [slot, bytes] of written) if (this.unsaved.get(slot) === bytes) this.unsaved.delete(slot);
    for (const slot of deleted) this.deleted.delete(slot);
  }

  private label({ name, scheme }: Kind<unknown>, key: string): string {
    return [this.target.account, this.target.region, name, scheme, key].join(' ');
  }
}

const slotFor = ({ name }: Kind<unknown>, key: string): string => `${name}.${hashBytes(key)}`;
