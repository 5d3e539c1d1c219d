/**
 * The outline of a `.tf` file: its blocks and attributes, and their lines. Expressions are skipped and not parsed, so
 * no syntax inside one can hide the blocks after it.
 */

import type { Path } from '../../../core/changes/model';
import { countWhile } from '../../../core/util/bisect';
import { matchAt } from '../../../core/util/patterns';
import { Comments, isInSpans, type Span } from '../directives';

export interface Block {
  /** The line of the path's last name, else of the nearest block above it that the file has. */
  lineAt(path: Path): number;
  directives(): string[];
  text(): string;
  /** The value of one of its own attributes, if that is a quoted string. */
  literal(name: string): string | undefined;
}

/** A block or an attribute. A block's name includes its labels, as in `module.eks`. */
interface Item {
  name: string;
  start: number;
  end: number;
  items: Item[];
}

const HEADING = /[ \t]*([\w-]+(?:[ \t]+(?:"[^"\n]*"|[\w-]+)){0,2})[ \t]*[={]/y;
const QUOTED_VALUE = /[^=\n]*=[ \t]*"((?:\$\{[^}\n]*\}|[^"\n])*)"/y;
const CODE_MARK = /#.*|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|<<-?([\w-]+)\n|["{}()[\]\n]/g;
const STRING_MARK = /\\.|\$\$\{|%%\{|[$%]\{|["\n]/g;

function scan(text: string): { items: Item[]; comments: Span[] } {
  const file: Item = { name: '', start: 0, end: text.length, items: [] };
  const open: (Item | 'string' | 'bracket')[] = [];
  const comments: Span[] = [];
  let offset = 0;
  let startsStatement = true;
  while (offset < text.length) {
    const inside = open.at(-1) ?? file;
    const heading: RegExpExecArray | null = startsStatement ? matchAt(HEADING, text, offset) : null;
    if (heading && typeof inside === 'object') {
      const [whole, words = '']: RegExpExecArray = heading;
      const item = { name: words.replaceAll('"', '').replace(/\s+/g, '.'), start: offset, end: offset, items: [] };
      inside.items.push(item);
      startsStatement = whole.endsWith('{');
      if (startsStatement) open.push(item);
      offset += whole.length;
      continue;
    }
    const found = matchAt(inside === 'string' ? STRING_MARK : CODE_MARK, text, offset);
    if (!found) break;
    const [mark, heredoc] = found;
    offset = found.index + mark.length;
    startsStatement = mark === '\n' || (startsStatement && mark.startsWith('/*'));
    if (inside === 'string') {
      if (mark === '"' || mark === '\n') open.pop();
      else if (/^[$%]\{/.test(mark)) open.push('bracket');
    } else if (heredoc)
      offset = matchAt(new RegExp(`^[ \\t]*${heredoc}[ \\t]*$`, 'gm'), text, offset)?.index ?? text.length;
    else if (/^[#/]/.test(mark)) comments.push([found.index, offset]);
    else if ('"{(['.includes(mark)) open.push(mark === '"' ? 'string' : 'bracket');
    else if (mark !== '\n' && open.pop() && typeof inside === 'object') inside.end = found.index;
  }
  return { items: file.items, comments };
}

/** A dynamic block stands for the blocks that it makes, and holds their members in `content`. */
function follow(top: Item, path: Path): Item {
  let found = top;
  for (const [depth, step] of path.entries()) {
    if (typeof step === 'number') continue;
    const holder = found.name.startsWith('dynamic.') ? found.items.find(({ name }) => name === 'content') : found;
    const candidates = holder?.items.filter(({ name }) => name === step || name === `dynamic.${step}`) ?? [];
    const next = candidates[Number(path[depth + 1]) || 0] ?? candidates.at(-1);
    if (!next) break;
    found = next;
  }
  return found;
}

/** The top-level blocks with their names, such as `resource.aws_launch_template.workers`. A name may repeat. */
export function outline(source: string): [string, Block][] {
  const text = source.replace(/\r\n?/g, '\n');
  const { items, comments: spans } = scan(text);
  const comments = new Comments(text, (offset) => isInSpans(spans, offset));
  const lineBreaks = Array.from(text.matchAll(/\n/g), ({ index }) => index);
  const line = (offset: number) => 1 + countWhile(lineBreaks, (lineBreak) => lineBreak < offset);
  return items.map((item) => [
    item.name,
    {
      lineAt: (path) => line(follow(item, path).start),
      text: () => text.slice(item.start, item.end),
      literal(name) {
        const attribute = item.items.find((one) => one.name === name);
        return attribute && matchAt(QUOTED_VALUE, text, attribute.start)?.[1];
      },
      directives: () => comments.between(line(item.start), line(item.end)),
    },
  ]);
}
