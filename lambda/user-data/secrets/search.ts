import { MAX_DEPTH } from '../caps';
import type { Unzipper } from '../gzip';
import { readText } from '../read-text';
import { assignmentMatches } from './assignments';
import { findBlobs } from './blobs';
import { commandMatches } from './commands';
import { libraryMatches } from './library';
import type { Match } from './match';
import { privateKeyMatches } from './private-keys';

export interface Search {
  /** In the order of the text. They can overlap, but each secret is reported once. */
  matches: Match[];
  /** False if a blob could not be opened. */
  complete: boolean;
}

/** Too short for any pattern, as the dashes and line ends between MIME parts are. */
const MIN_LENGTH = 8;

/** Finds the credentials in a text and in the base64 blobs inside it. */
export function search(text: string, unzipper: Unzipper, depth = 0): Search {
  if (text.length < MIN_LENGTH) return { matches: [], complete: true };
  const blobs = searchBlobs(text, unzipper, depth);
  // The more exact a finder's kinds, the earlier it comes.
  const matches = reportOnce(text.length, [
    libraryMatches(text),
    privateKeyMatches(text),
    blobs.matches,
    commandMatches(text),
    assignmentMatches(text),
  ]);
  return { matches: matches.sort((a, b) => a.start - b.start), complete: blobs.complete };
}

/** A match inside a blob covers the whole blob. */
function searchBlobs(text: string, unzipper: Unzipper, depth: number): Search {
  const matches: Match[] = [];
  let complete = true;
  for (const { start, end, bytes } of findBlobs(text)) {
    const content = readText(bytes, unzipper);
    // Paths, hashes and certificates decode to noise.
    if (content !== undefined && !/[\t-~]{12}/.test(content)) continue;
    const inner = content !== undefined && depth < MAX_DEPTH ? search(content, unzipper, depth + 1) : undefined;
    for (const match of inner?.matches ?? []) matches.push({ ...match, start, end });
    if (inner?.complete) continue;
    complete = false;
    matches.push({ kind: 'blob that could not be searched', start, end, reported: false });
  }
  return { matches, complete };
}

/** Keeps every match for masking, but reports none that overlaps one reported by an earlier finder. */
function reportOnce(length: number, byFinder: Match[][]): Match[] {
  if (!byFinder.some((matches) => matches.some((match) => match.reported))) return byFinder.flat();
  const taken = new Uint8Array(length);
  const isFree = ({ start, end }: Match) => !taken.subarray(start, end).includes(1);
  return byFinder.flatMap((matches) => {
    // The matches from one blob share its range, which is looked at once however many they are.
    const free = new Map<number, boolean>();
    return matches.map((match) => {
      if (!match.reported) return match;
      if (!free.has(match.start)) {
        free.set(match.start, isFree(match));
        taken.fill(1, match.start, match.end);
      }
      return { ...match, reported: free.get(match.start) === true };
    });
  });
}
