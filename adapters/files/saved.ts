/** The files that `--from` names. */
import { dirname } from 'node:path';
import { UserError } from '../../core/util/errors';
import { Unrelated } from '../saved/diagnosis';
import { MAX_SAVED_BYTES, TooLarge, whyUnreadable } from './limits';
import { nameOf, readText, STDIN } from './read';
import { type WalkedFile, walk } from './walk';

export interface SavedFile {
  /** What messages call it. */
  name: string;
  folder: string;
  /** It was found in a folder and not named, so it may be about something else. */
  found?: boolean;
  /** Files are read one at a time, so that memory holds only one. */
  text(): Promise<string>;
}

/** What no user thinks of as a folder's content, and so is skipped silently. */
const CLUTTER = /^\.|^(__MACOSX|node_modules|Thumbs\.db|desktop\.ini|ltaudit\.config\.json)$/i;
/** Notes and scripts quote AWS output, backups hold stale output, and archives are large, so these are not opened. */
const NOT_INPUT = /(^|[\\/])README(\.txt)?$|\.(md|sh|ps1|py|html|csv|zip|tgz|tar|png|pdf|bak)$|(?<!\.json)\.gz$|~$/i;

function cannotRead(path: string, error: unknown): never {
  const advice = error instanceof TooLarge ? " Save each template's versions to a file of its own." : '';
  throw new UserError(`Cannot read ${nameOf(path)}: ${whyUnreadable(error)}${advice}`);
}

function savedFile({ path, realPath, foundIn, error }: WalkedFile, stdin: AsyncIterable<Buffer>): SavedFile {
  if (error) cannotRead(path, error);
  async function text(): Promise<string> {
    if (foundIn && NOT_INPUT.test(path)) throw new Unrelated(`${path} is not saved output.`);
    return readText(path, MAX_SAVED_BYTES, stdin).catch((cause: unknown) => cannotRead(path, cause));
  }
  return { name: nameOf(path), folder: path === STDIN ? path : dirname(realPath), found: Boolean(foundIn), text };
}

/** In a fixed order. `-` is standard input, and a folder is searched to any depth. */
export async function savedFiles(paths: readonly string[], stdin: AsyncIterable<Buffer>): Promise<SavedFile[]> {
  const files = walk(paths, (_, { name }) => CLUTTER.test(name)).map((file) => savedFile(file, stdin));
  if (files.length === 0) throw new UserError(`There is no saved output in ${paths.join(', ')}.`);
  return files;
}
