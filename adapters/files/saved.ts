import { createReadStream } from 'node:fs';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { byText } from '../../core/util/collections';
import { errorMessage, thrown, UserError } from '../../core/util/errors';
import { formatNumber } from '../../core/util/text';
import { Unrelated } from '../saved/diagnosis';
import { decodeText } from './json-text';

/** Twice a dump of 10,000 versions with 16 KB of user data each, so that it fits as UTF-16 too. */
export const MAX_FILE_BYTES = 500 * 2 ** 20;
const MAX_FILES = 200_000;

export interface SavedFile {
  /** What messages call it. */
  name: string;
  folder: string;
  /** It lay in a folder and was not named, so it may be about something else. */
  found?: boolean;
  /** One at a time is read, so that memory holds one. */
  text(): Promise<string>;
}

const tooLarge = (name: string) =>
  new UserError(
    `${name} is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB. Save each template's versions to a file of its own.`,
  );

const isGzipped = (bytes: Buffer): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** CloudTrail gzips its log files. A browser may unpack one and keep its name, so the name does not decide. */
function unpackedText(name: string, bytes: Buffer): string {
  try {
    return decodeText(isGzipped(bytes) ? gunzipSync(bytes, { maxOutputLength: MAX_FILE_BYTES }) : bytes);
  } catch (error) {
    if (thrown(error).code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(name);
    throw new UserError(`Cannot unpack ${name}: ${errorMessage(error)}. Fetch it again.`);
  }
}

async function collect(name: string, stream: AsyncIterable<Buffer>): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_FILE_BYTES) throw tooLarge(name);
    chunks.push(chunk);
  }
  return unpackedText(name, Buffer.concat(chunks));
}

const cannotRead = (path: string) => (error: unknown) => {
  const cause = thrown(error).code === 'ENOENT' ? 'there is no such file or folder' : errorMessage(error);
  throw new UserError(`Cannot read ${path}: ${cause}.`);
};

/** What no user thinks of as a folder's content, and so is passed over without a word. */
const CLUTTER = /^\.|^(__MACOSX|node_modules|Thumbs\.db|desktop\.ini|ltaudit\.config\.json)$/i;
/** Notes and scripts quote AWS output, backups hold stale output, and archives are large, so these are not opened. */
const NOT_INPUT = /(^|[\\/])README(\.txt)?$|\.(md|sh|ps1|py|html|csv|zip|tgz|tar|png|pdf|bak)$|(?<!\.json)\.gz$|~$/i;

/** The files that these paths name, in a fixed order. `-` is standard input, and a folder is searched to any depth. */
export async function savedFiles(paths: readonly string[], stdin: AsyncIterable<Buffer>): Promise<SavedFile[]> {
  const files: SavedFile[] = [];
  const seen = new Set<string>();

  async function visit(path: string, found: boolean): Promise<void> {
    const stats = await stat(path).catch(cannotRead(path));
    // A pipe, as in `--from <(aws …)`, has neither a size nor a real path.
    const real = stats.isFIFO() ? path : await realpath(path).catch(cannotRead(path));
    if (seen.has(real)) return;
    seen.add(real);
    if (seen.size > MAX_FILES)
      throw new UserError(
        `There are more than ${formatNumber(MAX_FILES)} files. Name only the folders that hold saved output.`,
      );
    const file = { name: path, folder: dirname(real), found };
    if (stats.isDirectory()) {
      const names = await readdir(path).catch(cannotRead(path));
      for (const name of names.filter((entry) => !CLUTTER.test(entry)).sort(byText))
        await visit(join(path, name), true);
    } else if (found && (NOT_INPUT.test(path) || !stats.isFile())) {
      files.push({ ...file, text: () => Promise.reject(new Unrelated(`${path} is not saved output.`)) });
    } else if (stats.isFile()) {
      if (stats.size > MAX_FILE_BYTES) throw tooLarge(path);
      files.push({ ...file, text: () => readFile(path).then((bytes) => unpackedText(path, bytes), cannotRead(path)) });
    } else files.push({ ...file, text: () => collect(path, createReadStream(path)) });
  }

  for (const path of new Set(paths)) {
    if (path === '-') files.push({ name: 'standard input', folder: '-', text: () => collect('standard input', stdin) });
    else await visit(path, false);
  }
  if (files.length === 0) throw new UserError(`There is no saved output in ${paths.join(', ')}.`);
  return files;
}
