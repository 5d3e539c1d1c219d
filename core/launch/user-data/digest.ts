import type { Secret, UserDataDigest } from '../../model/version';
import { isGzip } from '../../secrets/gzip';
import { LIBRARY_VERSION } from '../../secrets/library';
import { MAX_SECRETS } from '../../secrets/limits';
import { credential } from '../../secrets/match';
import { readText } from '../../secrets/read-text';
import { search } from '../../secrets/search';
import { hashBytes } from '../../util/hash';
import { type OpenPiece, type Unpacked, unpack } from './unpack';

/**
 * Raise the number with any change to what is hashed or found, so that remembered digests are made again. A snapshot's
 * cannot be, so `exact` and `hash` must keep their values: make any new distinction in a new member, as `packed` does.
 */
export const USER_DATA_SCHEME = `user-data-4+secretlint-${LIBRARY_VERSION}`;

/** Several times as fast on long text as `hashValue`, whose sorting of keys is not needed here. */
const hashJson = (value: unknown): string => hashBytes(JSON.stringify(value));

export const exactHash = (base64: string): string => hashJson(base64);

export function digestUserData(base64: string, exact = exactHash(base64)): UserDataDigest {
  const packed = isGzip(Buffer.from(base64.slice(0, 4), 'base64'));
  try {
    const unpacked = unpack(base64);
    const hash = unpacked.faithful ? hashJson(unpacked.pieces.map(comparedForm)) : exact;
    return { exact, hash, packed, ...findSecrets(unpacked) };
  } catch {
    // The error is dropped because its message could quote the user data.
    return { exact, hash: exact, packed, secrets: [], searched: false };
  }
}

function comparedForm(piece: OpenPiece): unknown {
  if (piece.role === 'boundary') return piece.depth;
  if (piece.role === 'frame') return piece.text;
  if (!piece.unzipped) return [piece.text];
  const trailingLines = piece.text.slice(piece.text.trimEnd().length);
  return [piece.content.toString('latin1'), trailingLines];
}

function findSecrets({ pieces, unread, unzipper }: Unpacked): Omit<UserDataDigest, 'exact' | 'hash'> {
  const secrets: Secret[] = [];
  const fingerprints: string[] = [];
  let searched = unread === undefined;
  let documentLine = 1;
  for (const piece of pieces) {
    if (piece.role === 'boundary') continue;
    const opened = piece.role === 'body' ? readText(piece.content, unzipper) : piece.text;
    const text = opened ?? '';
    const { matches, complete } = search(text, { unzipper, masking: false });
    // Text with NULs is binary, or UTF-16 with no byte-order mark, and no pattern can match in it.
    if (opened === undefined || text.includes('\0') || !complete) searched = false;

    const part = piece.role === 'body' ? piece.part : undefined;
    let line = part ? 1 : documentLine;
    let counted = 0;
    for (const match of matches.filter(({ reported }) => reported).slice(0, MAX_SECRETS - secrets.length)) {
      const { kind, start } = match;
      line += countLineBreaks(text.slice(counted, start));
      counted = start;
      secrets.push(part ? { kind, line, part } : { kind, line });
      fingerprints.push(fingerprint(credential(match, text)));
    }
    if (pieces.length > 1) documentLine += countLineBreaks(piece.text);
  }
  return { secrets, searched, ...(secrets.length > 0 && { fingerprints }) };
}

/**
 * Only 18 bits of a hash. That tells a template's few credentials apart, but so many passwords share each fingerprint
 * that it does not confirm a guess. Quotes and spacing are left out, so that a reformatted script holds the same one.
 */
const fingerprint = (secret: string): string => hashBytes(secret.replace(/[\s"';]/g, '')).slice(0, 3);

const countLineBreaks = (text: string): number => text.split('\n').length - 1;
