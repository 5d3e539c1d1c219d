/** JSON text from files, which may be invalid, nested without end, or several values in a row. */

/** Deeper than anything AWS prints, which stays under 15. */
export const MAX_NESTING = 64;

/** Undefined when the text is not JSON. The parser's message is dropped because it quotes the file. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * The text of each outermost object or array, found by its brackets alone. What follows the last one stays with it.
 * Undefined when the text nests deeper than the limit.
 */
export function splitValues(text: string): string[] | undefined {
  const marks = /["[\]{}\\]/g;
  const ends: number[] = [];
  let depth = 0;
  let quoted = false;
  while (marks.test(text)) {
    const mark = text[marks.lastIndex - 1];
    if (mark === '\\') marks.lastIndex += 1;
    else if (mark === '"') quoted = !quoted;
    else if (!quoted) {
      depth += mark === '[' || mark === '{' ? 1 : -1;
      if (depth > MAX_NESTING) return undefined;
      if (depth === 0) ends.push(marks.lastIndex);
    }
  }
  const starts = [0, ...ends.slice(0, -1)];
  return starts.map((start, index) => text.slice(start, starts[index + 1]));
}

/** Lets a hostile file be refused before the parser builds it in memory. */
export const nestsTooDeep = (text: string): boolean => !splitValues(text);
