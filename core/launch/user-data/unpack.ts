import { isGzip, Unzipper } from '../../secrets/gzip';
import { MAX_UNPACKED_BYTES } from '../../secrets/limits';
import { type Body, type Piece, splitDocument } from './mime';

/** A body comes with its `content`, freed of its transfer encoding. */
export type OpenPiece = Exclude<Piece, Body> | OpenBody;

interface OpenBody extends Body {
  content: Buffer;
  /** The instance gets `content` out of a gzip stream, so how `text` packs it does not matter. */
  unzipped?: true;
}

export interface Unpacked {
  pieces: OpenPiece[];
  /** The pieces stand for every byte, so two user data can be compared by them. */
  faithful: boolean;
  /** Why some or all of the user data is not in the pieces, or not opened there. */
  unread?: string;
  /** What is left of the cap, for blobs inside the pieces. */
  unzipper: Unzipper;
}

/** The types whose parts cloud-init unpacks: DECOMP_TYPES in its user_data.py. */
const GZIP_TYPE = /^application\/(?:gzip|gzipped|(?:x-)?gzip-compressed|x-compress|x-compressed|x-gunzip|x-gzip)$/;

/** Opens user data as cloud-init does: base64, one layer of gzip, then MIME. */
export function unpack(base64: string): Unpacked {
  const unzipper = new Unzipper();
  const unreadable = (unread: string, pieces: OpenPiece[] = []) => ({ pieces, faithful: false, unread, unzipper });

  const bytes = Buffer.from(base64, 'base64');
  const roundTrips = bytes.toString('base64') === base64;
  if (bytes.length > MAX_UNPACKED_BYTES) return unreadable('past the cap on size');
  if (!roundTrips && !/^[\w+/-]*=*$/.test(base64.replace(/\s/g, ''))) return unreadable('not base64');

  const opened = unzipper.unzip(bytes);
  if (!opened) return unreadable('damaged gzip, or past the cap on size');
  const split = splitDocument(opened.content.toString('latin1'));
  if (!split) return unreadable('past the cap on MIME parts or their nesting');

  const pieces = split.map((piece) => (piece.role === 'body' ? openBody(piece, unzipper) : piece));
  if (!opened.whole) return unreadable('bytes after the gzip stream', pieces);
  return { pieces, faithful: roundTrips, unzipper };
}

function openBody(body: Body, unzipper: Unzipper): OpenBody {
  const { text, headers } = body;
  // A script under a wrong base64 header would decode to noise, and its secrets with it.
  if (headers?.encoding !== 'base64' || /[^\w+/=\s]/.test(text)) {
    const decoded = headers?.encoding === 'quoted-printable' ? unquote(text) : text;
    return { ...body, content: Buffer.from(decoded, 'latin1') };
  }

  const content = Buffer.from(text, 'base64');
  const lineBreak = headers.text.endsWith('\r\n') ? '\r\n' : '\n';
  const roundTrips = text.replaceAll(lineBreak, '') === content.toString('base64');
  const opened = GZIP_TYPE.test(headers.type) && isGzip(content) && roundTrips ? unzipper.unzip(content) : undefined;
  return opened?.whole ? { ...body, content: opened.content, unzipped: true } : { ...body, content };
}

const unquote = (text: string): string =>
  text.replace(/=(?:\r?\n|([0-9a-f]{2}))/gi, (_, hex?: string) => (hex ? String.fromCharCode(parseInt(hex, 16)) : ''));
