import type { Tool } from './finding';

/** Launch data as plain JSON. It is untyped because a field newer than this code must be compared too. */
export type LaunchData = Record<string, unknown>;

/** Where a credential is. It holds no text from the user data. */
export interface Secret {
  kind: string;
  /** From 1, in the unpacked body of `part` if there is one. A secret in an encoded blob has the blob's first line. */
  line: number;
  /** The MIME part, from 1. */
  part?: number;
}

export interface UserDataDigest {
  /** Equal for equal base64 text. */
  exact: string;
  /** Equal when the content is, once it is unpacked and whatever its MIME boundaries. */
  hash: string;
  /** Gzipped as a whole, which not every reader undoes. Snapshots from ltaudit 0.1.0 do not say. */
  packed?: boolean;
  secrets: Secret[];
  /** False when some of it could not be opened, so that it may hold more secrets. */
  searched: boolean;
  /** One for each of `secrets`, to notice when a credential is replaced or added. No output or snapshot holds them. */
  fingerprints?: string[];
}

/** Launch data less its user data. Versions that spell it alike share one, so a loop costs a few numbers a version. */
export interface Launch {
  data: LaunchData;
  /** The hash of the data as it was written. */
  exact: string;
  /** The hash of its canonical form. */
  hash: string;
  /** The same for a node group's template, where that differs. */
  eksHash?: string;
  /** `data` holds its tag values and interface descriptions, and not their hashes. */
  hasText?: boolean;
}

export interface UserData extends UserDataDigest {
  /** The base64 text. Only commands that show it keep it, and they store nothing. */
  text?: string;
}

/** Launch data that can be compared, whether EC2 stores it or a file only declares it. */
export interface Content {
  launch: Launch;
  userData?: UserData;
  /** The fields whose value is not known yet, as in a plan. They are left out of `launch` and `userData`. */
  unknown?: string[];
}

export interface Version extends Content {
  number: number;
  at: number;
  /** The role or user that wrote it. */
  by?: string;
  /** A short hash of its description, which is not launch data but makes some tools write a version. */
  descriptionHash?: string;
  /** The role session's name, which is often a person's. Only commands that store nothing keep it. */
  session?: string;
  /** The tool that the session's name gives away. */
  sessionTool?: Tool;
}
