import { existsSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { STDIN } from './read';

export const isFolder = (path: string): boolean =>
  path !== STDIN && Boolean(statSync(path, { throwIfNoEntry: false })?.isDirectory());

/** Also true for a link to one. Reading anything else, such as a pipe, might never end. */
export function isRegularFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    return false;
  }
}

export const slashed = (path: string): string => path.split(sep).join('/');

/** Whether a path that `relative` returned leaves the folder that it starts from. */
export const leadsOutside = (path: string): boolean => path === '..' || path.startsWith(`..${sep}`) || isAbsolute(path);

export const isWithin = (path: string, folder: string): boolean => !leadsOutside(relative(folder, path));

/** How findings show a path: from the working folder if it lies below that, and otherwise as it was given. */
export const displayPath = (path: string): string =>
  path === STDIN ? path : slashed(isWithin(path, '.') ? relative('.', path) || '.' : path);

/** A folder and each folder above it, as absolute paths, the nearest first. */
export function foldersUpFrom(folder: string): string[] {
  const start = resolve(folder);
  return start === dirname(start) ? [start] : [start, ...foldersUpFrom(dirname(start))];
}

/** The top of the git work tree that holds a path. */
export const repositoryOf = (path: string): string | undefined =>
  foldersUpFrom(path).find((folder) => existsSync(join(folder, '.git')));

/** Turns a path from the working folder into one from the top of its repository. Any other path stays as it is. */
export function fromRepositoryRoot(): (file: string) => string {
  const own = repositoryOf('.');
  // Without git on the runner, actions/checkout unpacks an archive into the workspace.
  const workspace = process.env.GITHUB_WORKSPACE;
  return (file) => {
    const top = own && isWithin(file, own) ? own : (repositoryOf(file) ?? workspace);
    return file !== STDIN && top && isWithin(file, top) ? slashed(relative(top, file)) : file;
  };
}
