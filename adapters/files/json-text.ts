import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Deeper than anything AWS prints, which stays under 15. */
export const MAX_NESTING = 64;

/** UTF-8, or whatever a byte-order mark says. */
export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes, 'utf-8');

/** Looks at the text, so that a hostile file is refused before the parser builds it in memory. */
export function nestsTooDeep(text: string): boolean {
  const marks = /["[\]{}\\]/g;
  let depth = 0;
  let quoted = false;
  while (marks.test(text)) {
    const mark = text[marks.lastIndex - 1];
    if (mark === '\\') marks.lastIndex += 1;
    else if (mark === '"') quoted = !quoted;
    else if (!quoted) depth += mark === '[' || mark === '{' ? 1 : -1;
    if (depth > MAX_NESTING) return true;
  }
  return false;
}
