import type { Unzipper } from '../../secrets/gzip';
import { replaceMatches } from '../../secrets/mask';
import { readText } from '../../secrets/read-text';
import { search } from '../../secrets/search';
import { type OpenPiece, unpack } from './unpack';

/**
 * User data as text to read or diff. It masks more than is reported: join tokens, and whatever may be a credential.
 * MIME boundaries get fixed names, so that a diff does not show them.
 */
export function maskedText(base64: string): string {
  const { pieces, unread, unzipper } = unpack(base64);
  const text = pieces.map((piece) => show(piece, unzipper)).join('');
  return unread ? `${text}${text && '\n'}[not shown: ${unread}]\n` : text;
}

function show(piece: OpenPiece, unzipper: Unzipper): string {
  if (piece.role === 'boundary') return `BOUNDARY-${piece.depth + 1}`;
  const bytes = piece.role === 'body' ? piece.content : Buffer.from(piece.text, 'latin1');
  const text = readText(bytes, unzipper);
  if (text === undefined) return `[not shown: ${bytes.length} packed bytes that could not be opened]\n`;
  if (isBinary(text)) return `[not shown: ${bytes.length} bytes of binary data]\n`;
  return escapeControls(replaceMatches(text, search(text, { unzipper, masking: true }).matches));
}

/** A script may have a few accents in another encoding, which decode to U+FFFD. */
const isBinary = (text: string): boolean => text.includes('\0') || text.split('\ufffd').length - 1 > text.length / 10;

/** The text goes to a terminal, where an escape sequence or a bare CR could hide a line. */
const escapeControls = (text: string): string =>
  text.replace(/(?!\t|\r?\n)\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);
