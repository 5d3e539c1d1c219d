import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { STDIN } from './read';

export const slashed = (path: string): string => path.split(sep).join('/');

/** For what `relative` returns. */
export const leadsOutside = (path: string): boolean => path === '..' || path.startsWith(`..${sep}`) || isAbsolute(path);

export const isWithin = (path: string, folder: string): boolean => !leadsOutside(relative(folder, path));

/** From the working folder, where the path lies below that. */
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
