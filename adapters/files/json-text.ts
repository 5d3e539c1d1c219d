/** Looks at the brackets of JSON text without parsing it. */

/** Deeper than anything AWS prints, which stays under 15. */
export const MAX_NESTING = 64;

/** Where each outermost object or array ends. Undefined when the text nests deeper than the limit. */
export function endsOfValues(text: string): number[] | undefined {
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
  return ends;
}

/** Lets a hostile file be refused before the parser builds it in memory. */
export const nestsTooDeep = (text: string): boolean => !endsOfValues(text);

/** The text of each value, where several were printed in a row. What follows the last one stays with it. */
export const splitAt = (text: string, ends: readonly number[]): string[] =>
  ends.length < 2
    ? [text]
    : ends.map((end, index) => text.slice(ends[index - 1] ?? 0, index + 1 < ends.length ? end : undefined));
