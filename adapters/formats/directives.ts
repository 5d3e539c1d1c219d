/** Finds the `ltaudit:ignore` comments and annotations that belong to a resource. */
import { IGNORE_MARK } from '../../core/changes/acceptance';
import { countWhile } from '../../core/util/bisect';
import { isRecord } from '../../core/util/collections';

const COMMENT_LINE = /^\s*(#|\/\/|\/?\*)/;
const BLANK_OR_COMMENT = /^\s*(#|$)/;
const SEPARATOR = /^(---|\.\.\.)(\s|$)/;

const indent = (line = ''): number => line.search(/\S/);

export type Span = [start: number, end: number];

/** The spans are in order. */
export const isInSpans = (spans: readonly Span[], offset: number): boolean =>
  offset >= (spans[countWhile(spans, ([, end]) => end <= offset)]?.[0] ?? Number.POSITIVE_INFINITY);

/** The marked comments of one file. Lines count from 1. */
export class Comments {
  private readonly lines: string[] = [];
  private readonly separators: number[] = [];
  /** In the order of their lines. */
  private readonly marked: { line: number; text: string }[] = [];
  /** Marked comments between the end of a YAML document and the next `---`. Either resource may be meant, so neither gets them. */
  readonly strayLines: number[] = [];

  /** `isComment` tells whether the mark at this offset is in a comment, and not in a value. */
  constructor(text: string, isComment: (offset: number) => boolean) {
    if (!text.includes(IGNORE_MARK)) return;
    this.lines = ['', ...text.split('\n')];
    let [offset, hasContent] = [-1, false];
    for (const [number, line] of this.lines.entries()) {
      const column = line.indexOf(IGNORE_MARK);
      if (column >= 0 && isComment(offset + column))
        this.marked.push({ line: number, text: line.slice(column + IGNORE_MARK.length).replace(/\*\/.*/, '') });
      // The comments that open a file belong to its first document.
      if (hasContent && SEPARATOR.test(line)) this.addSeparator(number);
      hasContent ||= !BLANK_OR_COMMENT.test(line);
      offset += line.length + 1;
    }
  }

  private addSeparator(number: number): void {
    this.separators.push(number);
    for (let above = number - 1; above > 0 && BLANK_OR_COMMENT.test(this.lines[above] ?? ''); above -= 1) {
      const index = this.marksBefore(above);
      if (indent(this.lines[above]) > 0 || this.marked[index]?.line !== above) continue;
      this.marked.splice(index, 1);
      this.strayLines.push(above);
    }
  }

  private marksBefore(number: number): number {
    return countWhile(this.marked, ({ line }) => line < number);
  }

  /** From the comment lines directly above `first`, down to `last`. */
  between(first: number, last: number): string[] {
    let top = first;
    while (COMMENT_LINE.test(this.lines[top - 1] ?? '') && indent(this.lines[top - 1]) <= indent(this.lines[first]))
      top -= 1;
    return this.within(top, last);
  }

  private within(first: number, last: number): string[] {
    return this.marked.slice(this.marksBefore(first), this.marksBefore(last + 1)).map(({ text }) => text);
  }

  /** Of the YAML document that holds this line. */
  inDocument(line: number | undefined): string[] {
    if (!line) return [];
    const passed = countWhile(this.separators, (separator) => separator <= line);
    return this.within(this.separators[passed - 1] ?? 1, (this.separators[passed] ?? this.lines.length) - 1);
  }

  /** Of the YAML key or list item that starts on this line, with all that is indented below it. */
  inBlock(first: number | undefined): string[] {
    if (!first || this.marked.length === 0) return [];
    let last = first;
    for (let next = first + 1; next < this.lines.length; next += 1) {
      const line = this.lines[next] ?? '';
      if (indent(line) > indent(this.lines[first])) last = next;
      else if (!BLANK_OR_COMMENT.test(line)) break;
    }
    return this.between(first, last);
  }
}

/** One directive a line, a list of them, or a reason for each rule. */
function directivesIn(value: unknown): string[] {
  if (isRecord(value))
    return Object.entries(value).map(([rule, why]) => `${rule} ${typeof why === 'string' ? why : ''}`);
  return [value]
    .flat()
    .flatMap((text) => (typeof text === 'string' ? text.split('\n') : []))
    .flatMap((line) => line.replace(IGNORE_MARK, '').trim() || []);
}

/** From Kubernetes annotations, whose keys cannot hold a colon, or from CloudFormation's `Metadata`. */
export function annotatedDirectives(annotations: unknown): string[] {
  return Object.entries(isRecord(annotations) ? annotations : { note: annotations }).flatMap(([key, value]) => {
    if (key === 'ltaudit' && isRecord(value)) return directivesIn(value.ignore);
    const isMarked =
      /^ltaudit[\w.]*[/:.-]ignore$/.test(key) || (typeof value === 'string' && value.startsWith(IGNORE_MARK));
    return isMarked ? directivesIn(value) : [];
  });
}
