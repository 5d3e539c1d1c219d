import { matchAt } from '../util/patterns';

export interface Blob {
  start: number;
  end: number;
  bytes: Buffer;
}

const SHORTEST = 16;
const FIRST_LINE = /[A-Za-z\d+/]+={0,2}/y;
const IS_BASE64 = Uint8Array.from({ length: 128 }, (_, code) => Number(/[A-Za-z\d+/]/.test(String.fromCharCode(code))));
/** After a line break, real or written as `\n`: base64 with nothing but the end of its string or command after it. */
const NEXT_LINE = /(?:\\?\r?\n|(?:\\r)?\\n)[ \t]*([A-Za-z\d+/]+={0,2}|={1,2})(?=["'\\]|[ \t]*(?:[\r\n|)>]|$))/y;
/** Encoders wrap at 60 columns or more, so a shorter line is a blob's last. */
const MIN_WRAPPED_LINE = 40;

/**
 * The next run of 16 or more base64 characters. It looks backwards from where one would end, and so skips most of a
 * script; a regular expression that reads every character took a seventh of the whole search.
 */
function nextRun(text: string, from: number): RegExpExecArray | null {
  let start = from;
  for (let index = start + SHORTEST - 1; index < text.length; ) {
    if (!IS_BASE64[text.charCodeAt(index)]) {
      start = index + 1;
      index += SHORTEST;
    } else if (index-- === start) return matchAt(FIRST_LINE, text, start);
  }
  return null;
}

/** Every run of text that could be base64, wrapped and indented ones too. */
export function* findBlobs(text: string): Generator<Blob> {
  let end = 0;
  for (let first = nextRun(text, end); first; first = nextRun(text, end)) {
    let line = first[0];
    let base64 = line;
    end = first.index + line.length;
    while (line.length >= MIN_WRAPPED_LINE && !line.endsWith('=')) {
      const next = matchAt(NEXT_LINE, text, end);
      line = next?.[1] ?? '';
      // The word that ends a here-document is no part of the blob.
      if (!next || /^(?:EO[A-Z]{1,3}|END)$/.test(line)) break;
      base64 += line;
      end += next[0].length;
    }
    yield { start: first.index, end, bytes: Buffer.from(base64, 'base64') };
  }
}
