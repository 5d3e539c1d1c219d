/** The files that the named paths stand for. */
import { type Dirent, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { byText } from '../../core/util/collections';
import { UserError } from '../../core/util/errors';
import { MAX_FILES, tooManyFiles } from './limits';
import { STDIN } from './read';

export interface WalkedFile {
  /** `-` is standard input. */
  path: string;
  /** With links resolved. A pipe, as in `<(helm template .)`, has only its own path. */
  realPath: string;
  /** The folder that the user named, if the file was found below one. */
  foundIn?: string;
  /** Why the path could not be opened, or the folder not be listed. */
  error?: unknown;
}

/** Whether to leave out an entry of a folder, with all that is below it. `foundIn` is the folder that the user named. */
export type Skip = (path: string, entry: Dirent, foundIn: string) => boolean;

/** Each file once, in a fixed order. A file that is both named and found counts as named. */
export function walk(paths: readonly string[], skip: Skip): WalkedFile[] {
  const files = new Map<string, WalkedFile>();

  function add(file: WalkedFile): void {
    if (!file.foundIn || !files.has(file.realPath)) files.set(file.realPath, file);
    if (files.size > MAX_FILES) throw tooManyFiles();
  }

  /** `entered` keeps links from leading in circles. */
  function enter(folder: string, realFolder: string, foundIn: string, entered: Set<string>): void {
    if (entered.has(realFolder)) return;
    entered.add(realFolder);
    for (const entry of readdirSync(folder, { withFileTypes: true }).sort((a, b) => byText(a.name, b.name))) {
      const path = join(folder, entry.name);
      if (skip(path, entry, foundIn)) continue;
      if (entry.isFile()) add({ path, realPath: join(realFolder, entry.name), foundIn });
      else visit(path, foundIn, entered);
    }
  }

  function visit(path: string, foundIn: string | undefined, entered: Set<string>): void {
    try {
      const stats = path === STDIN ? undefined : statSync(path);
      if (stats?.isDirectory()) enter(path, realpathSync.native(path), foundIn ?? path, entered);
      else if (stats?.isFile()) add({ path, realPath: realpathSync.native(path), foundIn });
      // A pipe or a device that only lies in a folder might never end.
      else if (!foundIn) add({ path, realPath: path });
    } catch (error) {
      if (error instanceof UserError) throw error;
      add({ path, realPath: path, foundIn, error });
    }
  }

  for (const path of paths) visit(path, undefined, new Set());
  return [...files.values()];
}
