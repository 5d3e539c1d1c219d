import { type Gunzip, gunzipSync } from 'node:zlib';
import { MAX_UNPACKED_BYTES } from './limits';

export const isGzip = (bytes: Buffer): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** Unpacks the gzip streams of one user data, which share one cap. */
export class Unzipper {
  private bytesLeft = MAX_UNPACKED_BYTES;

  /**
   * Bytes that are not gzip come back as they are. `whole` is false when something follows the stream. There is no
   * result for a stream that is damaged or past the cap.
   */
  unzip(bytes: Buffer): { content: Buffer; whole: boolean } | undefined {
    if (!isGzip(bytes)) return { content: bytes, whole: true };
    if (this.bytesLeft === 0) return undefined;
    try {
      // Node's types do not know that `info` changes what is returned.
      const { buffer, engine } = gunzipSync(bytes, { maxOutputLength: this.bytesLeft, info: true }) as unknown as {
        buffer: Buffer;
        engine: Gunzip;
      };
      this.bytesLeft -= buffer.length;
      // zlib skips trailing zeros and joins streams in silence. A stream ends with the size of its own content.
      const whole = engine.bytesWritten === bytes.length && bytes.readUInt32LE(bytes.length - 4) === buffer.length;
      return { content: buffer, whole };
    } catch {
      // A stream can fail at its last byte, so it may have cost all that was left.
      this.bytesLeft = 0;
      return undefined;
    }
  }
}
