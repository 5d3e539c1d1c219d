import { matchAt } from '../util/patterns';
import type { Match } from './match';

const BEGIN = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
const END = /-----END [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
/** Key material soon after the first line, which a script that only looks for that line does not have. */
const KEY_MATERIAL = /^[^$`]{0,200}?(?<![A-Za-z\d+/])(?=[a-z\d+/]{0,39}[A-Z])(?![Xx]{9})[A-Za-z\d+/]{40}/;

/** secretlint passes over short, encrypted and PGP keys, those written line by line, and those without an end. */
export function privateKeyMatches(text: string): Match[] {
  const matches: Match[] = [];
  let from = 0;
  for (let begin = matchAt(BEGIN, text, from); begin; begin = matchAt(BEGIN, text, from)) {
    from = begin.index + begin[0].length;
    if (!KEY_MATERIAL.test(text.slice(from, from + 240))) continue;
    const end = matchAt(END, text, from);
    from = end ? end.index + end[0].length : text.length;
    matches.push({ kind: 'private key', start: begin.index, end: from, reported: true });
  }
  return matches;
}
