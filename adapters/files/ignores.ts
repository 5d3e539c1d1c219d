/** What `.gitignore` files and `--exclude` leave out of a named folder. */
import { dirname, join, relative, resolve } from 'node:path';
import { memoize } from 'es-toolkit';
import ignore, { type Ignore } from 'ignore';
import { MAX_TEXT_BYTES } from './limits';
import { foldersUpFrom, isRegularFile, isWithin, leadsOutside, repositoryOf, slashed } from './paths';
import { readFileText } from './read';

/** Patterns, and the folder that they start from. */
interface Rules {
  base: string;
  patterns: Ignore;
}

type Matches = (path: string, isFolder: boolean) => boolean;

const rulesFrom = (base: string, patterns: string | string[]): Rules => ({
  base,
  patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns),
});

function rulesInFile(base: string, name: string): Rules[] {
  const path = join(base, name);
  try {
    return isRegularFile(path) ? [rulesFrom(base, readFileText(path, MAX_TEXT_BYTES))] : [];
  } catch {
    // As in git, a file of patterns that cannot be read ignores nothing.
    return [];
  }
}

/** The last rules that mention the path decide, as deeper .gitignore files do. */
function matches(rules: readonly Rules[], path: string, isFolder: boolean): boolean {
  for (const { base, patterns } of rules.toReversed()) {
    const below = relative(base, path);
    if (below === '' || leadsOutside(below)) continue;
    const { ignored, unignored } = patterns.test(slashed(below) + (isFolder ? '/' : ''));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** What git's files above a named folder say. They do not count when they ignore that folder, as they often do `cdk.out`. */
function inheritedRules(folder: string): Rules[] {
  const top = repositoryOf(folder);
  if (!top) return [];
  const above = foldersUpFrom(folder)
    .filter((one) => isWithin(one, top))
    .slice(1);
  const rules = [
    ...rulesInFile(top, '.git/info/exclude'),
    ...above.reverse().flatMap((one) => rulesInFile(one, '.gitignore')),
  ];
  return matches(rules, folder, true) || matches(rules, join(folder, '*'), false) ? [] : rules;
}

/** For the paths below a named folder. */
export function ignoredByGit(named: string): Matches {
  const top = resolve(named);
  const rulesIn: (folder: string) => Rules[] = memoize((folder: string) => [
    ...(resolve(folder) === top ? inheritedRules(folder) : rulesIn(dirname(folder))),
    ...rulesInFile(folder, '.gitignore'),
  ]);
  return (path, isFolder) => matches(rulesIn(dirname(path)), path, isFolder);
}

/** A pattern may start from the working folder or from the named one. It may also be a path that leads into the latter. */
export function excludedBy(patterns: readonly string[], named: string): Matches {
  if (patterns.length === 0) return () => false;
  const typed = patterns.map((pattern) => slashed(pattern).replace(/^\.\//, '/'));
  const leadingIn = patterns
    .filter((pattern) => isWithin(pattern, named))
    .map((pattern) => `/${slashed(relative(named, pattern)) || '*'}`);
  const rules = [rulesFrom('.', typed), rulesFrom(named, [...typed, ...leadingIn])];
  return (path, isFolder) => matches(rules, path, isFolder);
}
