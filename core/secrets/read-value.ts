import { matchAt } from '../util/patterns';
import { isPassword, startsWithReference } from './values';

export interface Value {
  /** What is judged. The stretch that is masked can be longer. */
  text: string;
  quote: string;
  start: number;
  end: number;
}

const QUOTED = /"((?:[^"\\]|\\.){0,8192})"|'([^']{0,8192})'|\\"([^"\n]{0,8192})\\"/sy;
/** After a closing quote: the shell word continues, as in `'it'\''s'`. */
const WORD_CONTINUES = /\\'|"'"|\w/y;
const YAML_BLOCK = /[|>][+-]?\r?\n([ \t]+)\S.*(?:\r?\n\1.*)*/y;
const WORD = /\S*/y;
const LINE = /.*/y;

/** Safe to show, and worth showing in a diff. */
const FLAG = /^(?:true|false|yes|no|null)$/i;

/** The value at `start`, unless it is plainly no credential. In a settings file, a bare value can hold spaces. */
export function readValue(text: string, start: number, isSetting: boolean): Value | undefined {
  const opening = text.slice(start, start + 80);
  // In `echo "Token: " $TOKEN` the quote ends a string and starts none.
  if (/^(?:[({[]|["']?\s|$)/.test(opening) || startsWithReference(opening.replace(/^\\?"/, ''))) return undefined;

  if (/^(?:"""|''')/.test(opening)) {
    const closing = text.indexOf(opening.slice(0, 3), start + 3);
    const end = closing < 0 ? text.length : closing;
    return { text: text.slice(start + 3, end).trim(), quote: '', start: start + 3, end };
  }

  const quoted = matchAt(QUOTED, text, start);
  if (quoted && !matchAt(WORD_CONTINUES, text, start + quoted[0].length)) {
    const inner = quoted[1] ?? quoted[2] ?? quoted[3] ?? '';
    const quote = quoted[2] === undefined ? '"' : "'";
    if (!inner || FLAG.test(inner) || (startsWithReference(inner) && !isPassword(inner, quote))) return undefined;
    const innerStart = start + (quoted[0].length - inner.length) / 2;
    return { text: inner, quote, start: innerStart, end: innerStart + inner.length };
  }

  const block = matchAt(YAML_BLOCK, text, start)?.[0];
  if (block) return { text: block.slice(2).trim(), quote: '', start, end: start + block.length };

  const quotedLength = quoted?.[0].length ?? 0;
  const end = start + quotedLength + (matchAt(isSetting ? LINE : WORD, text, start + quotedLength)?.[0].length ?? 0);
  const raw = text.slice(start, end);
  if (FLAG.test(trimPunctuation(raw))) return undefined;
  return { text: trimPunctuation(raw.split(/\s#|[;&]/, 1)[0] ?? ''), quote: '', start, end };
}

/** Drops what closes the string, list or call around a value. */
function trimPunctuation(value: string): string {
  let end = value.length;
  while (/["',)}\\\s]/.test(value[end - 1] ?? '')) end--;
  return value.slice(0, end);
}
