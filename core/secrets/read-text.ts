import { decodeText } from '../util/bytes';
import { isGzip, type Unzipper } from './gzip';

/** zip, xz, bzip2 and zstd, in hexadecimal. */
const OTHER_ARCHIVE = /^(?:504b0304|fd377a58|425a683[1-9]|28b52ffd)/;

/** The text in some bytes, gzipped or not. There is none if they are packed in a way that cannot be opened. */
export function readText(bytes: Buffer, unzipper: Unzipper): string | undefined {
  const opened = unzipper.unzip(bytes);
  if (!opened?.whole) return undefined;
  const { content } = opened;
  if (isGzip(content) || OTHER_ARCHIVE.test(content.toString('hex', 0, 4))) return undefined;
  return decodeText(content);
}
