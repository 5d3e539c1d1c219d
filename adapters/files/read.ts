/** Reads a file, a pipe or standard input as text, up to a limit. */
import { closeSync, createReadStream, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { decodeText } from '../../core/util/bytes';
import { errorMessage, thrown } from '../../core/util/errors';
import { TooLarge, Unreadable } from './limits';

export const STDIN = '-';
export const HEAD_BYTES = 4096;

/** What messages call a path. */
export const nameOf = (path: string): string => (path === STDIN ? 'standard input' : path);

const isGzipped = (bytes: Buffer): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** CloudTrail gzips its log files. A browser may unpack one and keep its name, so the name does not decide. */
export function toText(bytes: Buffer, limit: number): string {
  try {
    return decodeText(isGzipped(bytes) ? gunzipSync(bytes, { maxOutputLength: limit }) : bytes);
  } catch (error) {
    if (thrown(error).code === 'ERR_BUFFER_TOO_LARGE') throw new TooLarge(limit);
    throw new Unreadable(`it cannot be unpacked (${errorMessage(error)}). Fetch it again.`);
  }
}

async function collect(stream: AsyncIterable<Buffer>, limit: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > limit) throw new TooLarge(limit);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** For a regular file. */
export function readFileText(path: string, limit: number): string {
  if (statSync(path).size > limit) throw new TooLarge(limit);
  return toText(readFileSync(path), limit);
}

export async function readText(path: string, limit: number, stdin: AsyncIterable<Buffer>): Promise<string> {
  if (path !== STDIN && statSync(path).isFile()) return readFileText(path, limit);
  return toText(await collect(path === STDIN ? stdin : createReadStream(path), limit), limit);
}

/** The start of a regular file, to decide whether the rest is worth reading. */
export function readHead(path: string): string {
  const bytes = Buffer.alloc(HEAD_BYTES);
  const descriptor = openSync(path, 'r');
  try {
    return decodeText(bytes.subarray(0, readSync(descriptor, bytes)));
  } finally {
    closeSync(descriptor);
  }
}
