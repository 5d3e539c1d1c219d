import { toolOfSession } from '../model/principal';
import type { Content, Launch, LaunchData, UserData, UserDataDigest, Version } from '../model/version';
import { maskSecrets } from '../secrets/mask';
import { LaunchPool } from './launch-pool';
import { digestUserData, exactHash, USER_DATA_SCHEME } from './user-data/digest';

/** Names how hashes are made. Raise the number with any change to fields.ts, canonical.ts or launch-pool.ts. */
export const HASH_SCHEME = `launch-2/${USER_DATA_SCHEME}`;

/** A version as AWS gives it. In a snapshot the user data has been digested already. */
export interface VersionRecord extends Pick<Version, 'number' | 'at' | 'by' | 'session' | 'descriptionHash'> {
  data: LaunchData;
  digested?: UserDataDigest;
}

/** Turns records into versions that hold no user data and no free text, unless `keepText` asks for both. */
export class Digester {
  private readonly launches: LaunchPool;
  private readonly userData = new Map<string, UserData>();
  /** The user data whose text has not been seen. */
  private readonly onlyInSnapshot = new WeakSet<UserData>();
  private readonly writers = new Map<string, string>();
  private last?: { data: LaunchData; fromSnapshot: boolean; content: Content };

  constructor(private readonly keepText = false) {
    this.launches = new LaunchPool(keepText);
  }

  /** A snapshot's free text is hashed already, and must not be hashed again. */
  digest(record: VersionRecord, { fromSnapshot = false } = {}): Version {
    const { number, at, data, digested } = record;
    // The versions of a loop come off a page sharing their objects, which need not be hashed again.
    if (data !== this.last?.data) {
      const { last } = this;
      const isSameLaunch =
        last?.fromSnapshot === fromSnapshot && last.content.userData && sharesAllButUserData(last.data, data);
      const content = this.describe(data, fromSnapshot, isSameLaunch ? last.content.launch : undefined);
      this.last = { data, fromSnapshot, content };
    }
    const { launch, userData = digested && this.adopt(digested) } = this.last.content;
    const version: Version = { number, at, by: this.writer(record.by), launch, userData };
    const sessionTool = toolOfSession(record.session);
    if (sessionTool) version.sessionTool = sessionTool;
    if (record.descriptionHash) version.descriptionHash = record.descriptionHash;
    return this.keepText ? { ...version, session: record.session && maskSecrets(record.session) } : version;
  }

  private describe(data: LaunchData, isHashed: boolean, launch?: Launch): Content {
    const { UserData: text, ...rest } = data;
    if (typeof text !== 'string' || text === '') return { launch: this.launches.add(data, isHashed) };
    return { launch: launch ?? this.launches.add(rest, isHashed), userData: this.describeUserData(text) };
  }

  /** The text gives a fuller digest than a snapshot holds, so it also updates the versions that came from a snapshot. */
  private describeUserData(text: string): UserData {
    const exact = exactHash(text);
    const known = this.userData.get(exact);
    if (known && !this.onlyInSnapshot.delete(known)) return known;
    const digest: UserData = digestUserData(text, exact);
    if (this.keepText) digest.text = text;
    if (known) return Object.assign(known, digest);
    this.userData.set(exact, digest);
    return digest;
  }

  private adopt(digested: UserDataDigest): UserData {
    const known = this.userData.get(digested.exact);
    if (known) return known.packed === undefined ? Object.assign(known, digested) : known;
    this.userData.set(digested.exact, digested);
    this.onlyInSnapshot.add(digested);
    return digested;
  }

  /** One masked copy of each name. A slice of a response would keep all of the response alive. */
  private writer(name: string | undefined): string | undefined {
    if (name && !this.writers.has(name)) {
      const copy = structuredClone(name);
      this.writers.set(copy, maskSecrets(copy));
    }
    return name && this.writers.get(name);
  }
}

function sharesAllButUserData(a: LaunchData, b: LaunchData): boolean {
  const isShared = (name: string) => name === 'UserData' || a[name] === b[name];
  return Object.keys(a).every(isShared) && Object.keys(b).every(isShared);
}
