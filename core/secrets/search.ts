import { once } from 'es-toolkit';
import { decodeText } from '../util/bytes';
import { assignmentMatches } from './assignments';
import { findBlobs } from './blobs';
import { commandMatches } from './commands';
import type { Unzipper } from './gzip';
import { libraryMatches } from './library';
import { MAX_DEPTH } from './limits';
import { credential, type Match } from './match';
import { privateKeyMatches } from './private-keys';
import { readText } from './read-text';

interface Options {
  unzipper: Unzipper;
  /** Also look for what is masked but never reported. */
  masking: boolean;
}

interface Search {
  /** In the order of the text. They can overlap, but each secret is reported once. */
  matches: Match[];
  /** False if a blob could not be opened. */
  complete: boolean;
}

/** Too short for any pattern, as the dashes and line ends between MIME parts are. */
const MIN_LENGTH = 8;

/** A cluster's public CA is the commonest blob, and most of the script that holds it. */
const CERTIFICATE = /^-----BEGIN CERTIFICATE-----[A-Za-z\d+/=\s]+-----END CERTIFICATE-----\s*$/;

/** PowerShell's `-EncodedCommand`, which may be cut short, and .NET's "Unicode" are UTF-16LE with no byte-order mark. */
const DECODES_UTF_16 =
  /\s[-/]EncodedCommand\b|\b(?:powershell|pwsh)\b[^\n]{0,200}?\s["']?[-/]e(?:c|n[a-z]{0,11})?\b|::Unicode\b/i;

/** Finds the credentials in a text and in the base64 blobs inside it. */
export function search(text: string, options: Options, depth = 0): Search {
  if (text.length < MIN_LENGTH) return { matches: [], complete: true };
  const { inBlobs, complete } = searchBlobs(text, options, depth);
  const alone = (matches: Match[]) => matches.map((match) => [match]);
  // The more exact a finder's kinds, the earlier it comes.
  const matches = reportOnce(text.length, [
    ...alone(libraryMatches(text)),
    ...alone(privateKeyMatches(text)),
    ...inBlobs,
    ...alone(commandMatches(text, options.masking)),
    ...alone(assignmentMatches(text)),
  ]);
  return { matches: matches.sort((a, b) => a.start - b.start), complete };
}

/** The matches of each blob. Each covers the whole blob. */
function searchBlobs(text: string, options: Options, depth: number): { inBlobs: Match[][]; complete: boolean } {
  const inBlobs: Match[][] = [];
  let complete = true;
  const decodesUtf16 = once(() => DECODES_UTF_16.test(text));
  for (const { start, end, bytes } of findBlobs(text)) {
    const plain = readText(bytes, options.unzipper);
    // Such a script can hold other blobs too, and a variable can hide which one it decodes, so both ways are searched.
    for (const content of plain?.includes('\0') && decodesUtf16() ? [plain, decodeText(bytes, 'utf-16le')] : [plain]) {
      // Paths and hashes decode to noise.
      if (content !== undefined && (!/[\t-~]{12}/.test(content) || CERTIFICATE.test(content))) continue;
      const inner = content !== undefined && depth < MAX_DEPTH ? search(content, options, depth + 1) : undefined;
      if (content && inner)
        inBlobs.push(inner.matches.map((match) => ({ ...match, decoded: credential(match, content), start, end })));
      if (inner?.complete) continue;
      complete = false;
      inBlobs.push([{ kind: 'blob that could not be searched', start, end, reported: false }]);
    }
  }
  return { inBlobs, complete };
}

/**
 * The matches of one group cover the same text. Where a group overlaps an earlier one that is reported, its matches are
 * still masked, but not reported again.
 */
function reportOnce(length: number, groups: Match[][]): Match[] {
  let taken: Uint8Array | undefined;
  return groups.flatMap((group) => {
    const first = group.find((match) => match.reported);
    if (!first) return group;
    taken ??= new Uint8Array(length);
    const range = taken.subarray(first.start, first.end);
    if (range.includes(1)) return group.map((match) => ({ ...match, reported: false }));
    range.fill(1);
    return group;
  });
}
