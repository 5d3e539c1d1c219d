/** Lays out text for a terminal. Users' text passes through here, so that it cannot steer one. */
import type { styleText } from 'node:util';
import { compact } from 'es-toolkit';
import { wrapAnsi } from 'fast-wrap-ansi';
import { Recent } from '../core/util/recent';
import { toSafeLine } from '../core/util/text';

const WIDTH = 80;

/** Colours text, or leaves it as it is where there is no colour. */
export type Paint = (style: Parameters<typeof styleText>[0], text: string) => string;

/** Text, or a condition that did not hold. Like empty text, that is left out when parts are joined. */
export type Part = string | false | undefined;

export const joinLines = (...parts: (Part | Part[])[]): string => compact(parts.flat()).join('\n');
export const joinParagraphs = (...parts: (Part | Part[])[]): string => compact(parts.flat()).join('\n\n');

/** Breaks lines at spaces, but not inside a short `command`, so that it can be copied. `hard` also splits long words. */
export function breakLines(text: string, { width = WIDTH, hard = false } = {}): string {
  const tied = text.replace(/`[^`]*`/g, (code) => (code.length < width - 8 ? code.replaceAll(' ', '\u00a0') : code));
  return wrapAnsi(tied, width, { hard }).replaceAll('\u00a0', ' ');
}

/** Wrapping is slow, and a large report has the same finding and fix on many resources. */
const wrappedTexts = new Recent<string>();

/** Fits text into 80 columns. The first line starts with `label`, and the others are indented to line up with it. */
export function wrapped(text: string, label = ''): string {
  const width = WIDTH - label.length;
  const lines = wrappedTexts.get(`${width} ${text}`, () => breakLines(toSafeLine(text), { width, hard: true }));
  return label + lines.replaceAll('\n', `\n${' '.repeat(label.length)}`);
}

/** Writes the characters that steer a terminal or reorder text as `\u001b`. Tabs and line breaks stay. */
export const escapeControls = (text: string): string =>
  text.replace(
    /(?![\t\r\n])[\p{Cc}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** JSON by itself escapes only the first 32 control characters. */
export const json = (value: unknown): string => escapeControls(JSON.stringify(value, undefined, 2));
