/** The files that the named paths stand for. */
import { type Dirent, existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { byText } from '../../core/util/collections';
import { errorMessage, thrown, UserError } from '../../core/util/errors';
import { formatNumber } from '../../core/util/text';
import { decodeText } from './json-text';
import { MAX_FILES } from './limits';

export interface Input {
  /** `-` is standard input. */
  path: string;
  isNamed: boolean;
  /** Why a folder could not be listed. */
  failure?: string;
}

/** Patterns, and the folder that they start from. */
interface Rules {
  base: string;
  patterns: Ignore;
}

const NEVER_ENTERED = new Set(['.git', 'node_modules', '.terraform']);

const slashed = (path: string): string => path.split(sep).join('/');

const isOutside = (path: string): boolean => path === '..' || path.startsWith(`..${sep}`) || isAbsolute(path);

const isWithin = (path: string, folder: string): boolean => !isOutside(relative(folder, path));

/** As a CI system wants it: from the working folder, where it lies below that. */
export const displayPath = (path: string): string =>
  path === '-' ? path : slashed(isWithin(path, '.') ? relative('.', path) || '.' : path);

export const describeFailure = (error: unknown): string =>
  thrown(error).code === 'ENOENT' ? 'there is no such file or folder.' : `${errorMessage(error)}.`;

const rulesFrom = (base: string, patterns: string | string[]): Rules => ({
  base,
  patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns),
});

function ignoreFile(base: string, name: string): Rules[] {
  const path = join(base, name);
  return existsSync(path) && statSync(path).isFile() ? [rulesFrom(base, decodeText(readFileSync(path)))] : [];
}

/** The last rules that speak of the path decide, as deeper .gitignore files do. */
function isIgnored(rules: readonly Rules[], path: string, isFolder: boolean): boolean {
  for (const { base, patterns } of rules.toReversed()) {
    const below = relative(base, path);
    if (below === '' || isOutside(below)) continue;
    const { ignored, unignored } = patterns.test(slashed(below) + (isFolder ? '/' : ''));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** What git's files above a named folder say. They do not count when they ignore that folder, as they often do `cdk.out`. */
function inheritedRules(folder: string): Rules[] {
  const rules: Rules[] = [];
  let top = resolve(folder);
  while (!existsSync(join(top, '.git'))) {
    if (top === dirname(top)) return [];
    top = dirname(top);
    rules.unshift(...ignoreFile(top, '.gitignore'));
  }
  rules.unshift(...ignoreFile(top, '.git/info/exclude'));
  return isIgnored(rules, folder, true) || isIgnored(rules, join(folder, '*'), false) ? [] : rules;
}

/** A link to a file is read. A link to a folder is not followed, as git does not. */
function isReadableFile(entry: Dirent, path: string): boolean {
  return entry.isFile() || (entry.isSymbolicLink() && existsSync(path) && statSync(path).isFile());
}

function* below(folder: string, inherited: Rules[], excludes: Rules[]): Generator<Input> {
  let entries: Dirent[];
  let rules: Rules[];
  try {
    entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => byText(a.name, b.name));
    rules = [...inherited, ...ignoreFile(folder, '.gitignore')];
  } catch (error) {
    return yield { path: folder, isNamed: false, failure: describeFailure(error) };
  }
  for (const entry of entries) {
    const path = join(folder, entry.name);
    const isFolder = entry.isDirectory();
    if (NEVER_ENTERED.has(entry.name) || isIgnored(rules, path, isFolder) || isIgnored(excludes, path, isFolder))
      continue;
    if (isFolder) yield* below(path, rules, excludes);
    else if (isReadableFile(entry, path)) yield { path, isNamed: false };
  }
}

function* expand(path: string, exclude: string[]): Generator<Input> {
  let isFolder: boolean;
  try {
    isFolder = path !== '-' && statSync(path).isDirectory();
  } catch (error) {
    throw new UserError(`Cannot check ${path}: ${describeFailure(error)}`);
  }
  if (!isFolder) return yield { path, isNamed: true };
  // A pattern may start from the working folder or from the named one. It may also be a path that leads into the latter.
  const typed = exclude.map((pattern) => slashed(pattern).replace(/^\.\//, '/'));
  const leadingIn = exclude
    .filter((pattern) => isWithin(pattern, path))
    .map((pattern) => `/${slashed(relative(path, pattern)) || '*'}`);
  yield* below(path, inheritedRules(path), [rulesFrom('.', typed), rulesFrom(path, [...typed, ...leadingIn])]);
}

/** Each file once, in a fixed order. */
export function listInputs(paths: readonly string[], exclude: string[]): Input[] {
  const inputs = new Map<string, Input>();
  for (const path of paths) {
    for (const input of expand(path, exclude)) {
      // A pipe, as in `check <(helm template .)`, has no real path.
      const isStream = input.path === '-' || (input.isNamed && !statSync(input.path).isFile());
      const real = isStream ? input.path : realpathSync.native(input.path);
      if (input.isNamed || !inputs.has(real)) inputs.set(real, input);
      if (inputs.size > MAX_FILES)
        throw new UserError(
          `There are more than ${formatNumber(MAX_FILES)} files. Name fewer folders, or use --exclude.`,
        );
    }
  }
  return [...inputs.values()];
}
