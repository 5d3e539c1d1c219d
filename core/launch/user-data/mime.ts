import { MAX_DEPTH, MAX_PARTS } from '../../secrets/limits';
import { matchAt } from '../../util/patterns';
import { type Headers, readHeaders } from './mime-headers';

/**
 * A document is cut into pieces that, in order, hold every byte of it but the boundaries' own text.
 * Text is latin1, one character a byte, so that nothing is lost in decoding.
 */
export type Piece =
  | { role: 'boundary'; depth: number }
  /** Headers, preamble, epilogue, and the dashes and line ends around a boundary. */
  | { role: 'frame'; text: string }
  | Body;

export interface Body {
  role: 'body';
  text: string;
  headers?: Headers;
  /** Counts from 1, through nested multiparts. */
  part?: number;
}

interface Delimiter {
  /** Where the boundary's own text starts and ends. */
  start: number;
  end: number;
  lineEnd: number;
  closes: boolean;
}

const frame = (text: string): Piece => ({ role: 'frame', text });

/** cloud-init's own test. Whatever fails it is one script, however much it looks like MIME. */
const isMime = (document: string): boolean => /mime-version:/i.test(document.slice(0, 4096));

/**
 * Splits only what every MIME reader would split alike, and leaves the rest whole, to be compared byte for byte.
 * Past the caps there is no result.
 */
export function splitDocument(document: string): Piece[] | undefined {
  if (!isMime(document)) return [{ role: 'body', text: document }];
  const pieces: Piece[] = [];
  let entities = 0;
  let bodies = 0;

  function add(entity: string, depth: number): boolean {
    if (depth > MAX_DEPTH || entities++ > MAX_PARTS) return false;
    const headers = readHeaders(entity);
    const body = entity.slice(headers?.text.length);
    const delimiters = headers?.boundary && findDelimiters(body, headers.boundary.value);
    if (!headers?.boundary || !delimiters) {
      const part = depth > 0 ? ++bodies : undefined;
      pieces.push(frame(headers?.text ?? ''), { role: 'body', text: body, headers, part });
      return true;
    }

    const boundary: Piece = { role: 'boundary', depth };
    pieces.push(frame(headers.text.slice(0, headers.boundary.start)), boundary);
    pieces.push(frame(headers.text.slice(headers.boundary.end)), frame(body.slice(0, delimiters[0]?.start)));
    return delimiters.every(({ end, lineEnd, closes }, index) => {
      pieces.push(boundary, frame(body.slice(end, closes ? undefined : lineEnd)));
      if (closes) return true;
      const next = delimiters[index + 1];
      const partEnd = next ? Math.max(lineEnd, startOfLineBreak(body, next.start - '--'.length)) : body.length;
      const withinCaps = add(body.slice(lineEnd, partEnd), depth + 1);
      pieces.push(frame(body.slice(partEnd, next?.start)));
      return withinCaps;
    });
  }

  return add(document, 0) ? pieces : undefined;
}

/** The line break before a delimiter belongs to the delimiter, not to the part. */
const startOfLineBreak = (text: string, lineStart: number): number =>
  lineStart - (text[lineStart - 2] === '\r' ? 2 : 1);

const ENDS_BOUNDARY = /--|\s|$/y;
const REST_OF_DELIMITER = /(--)?[ \t]*(?:\r?\n|$)/y;

function findDelimiters(body: string, boundary: string): Delimiter[] | undefined {
  const delimiters: Delimiter[] = [];
  for (const { index } of body.matchAll(/(?<![^\r\n])--/g)) {
    const start = index + '--'.length;
    const end = start + boundary.length;
    if (!body.startsWith(boundary, start) || !matchAt(ENDS_BOUNDARY, body, end)) continue;
    const rest = matchAt(REST_OF_DELIMITER, body, end);
    // Readers differ on a delimiter after a bare CR, with more text on its line, or after the closing one.
    if (!rest || body[index - 1] === '\r' || delimiters.at(-1)?.closes) return undefined;
    delimiters.push({ start, end, lineEnd: end + rest[0].length, closes: rest[1] !== undefined });
  }
  return delimiters[0]?.closes === false ? delimiters : undefined;
}
