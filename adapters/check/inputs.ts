/** Which files `check` looks at. */
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { memoize } from 'es-toolkit';
import { groupBy } from '../../core/util/collections';
import { excludedBy, ignoredByGit } from '../files/ignores';
import { MAX_PLAN_BYTES, TooLarge, WrongKind } from '../files/limits';
import { displayPath, isRegularFile } from '../files/paths';
import { nameOf, readHead, readText } from '../files/read';
import { type WalkedFile, walk } from '../files/walk';
import { isNamedLikePlan } from './plan-files';
import { isCode } from './unrendered';

/** A file of either side, on disk or in git. */
export interface Input {
  /** Its path in findings. A file of the base has that of its counterpart. */
  name: string;
  /** What messages call it. */
  label: string;
  /** The user named it, so it cannot be skipped for being of another kind. */
  isNamed: boolean;
  /** Whether the start of its content passes a test, without reading more than is needed. */
  startsWith(pattern: RegExp): boolean;
  text(): Promise<string>;
}

export interface DiskInput extends Input, WalkedFile {
  /** Plans hold secrets, so git is nearly always told to ignore them. Of such a file, only a plan is read. */
  isIgnored: boolean;
}

export interface InputOptions {
  exclude?: string[];
  stdin: AsyncIterable<Buffer>;
}

/** Tools' own folders. The CDK copies code and images into `asset.HASH`. */
const NEVER_ENTERED = /^(\.git|node_modules|\.terraform|\.terragrunt-cache|asset\.[0-9a-f]{64}(\..*)?)$/;
const DATA_OR_TEMPLATE = /\.(ya?ml|json|template|tpl|tmpl|gotmpl|tftpl|j2|jinja2?|erb)$/i;
/** Notes and programs quote manifests, and backups hold stale ones. */
const NOT_INPUT = /\.(mdx?|rst|adoc|html|sh|py|go|[cm]?[jt]sx?|java|rb|rs|cs|snap|log|patch|diff|bak|orig|rej)$|~$/i;
const STARTS_AS_PLAN =
  /^\s*\{\s*"(format_version|terraform_version|planned_values|resource_changes|variables|applyable|checks|complete|configuration)"/;
const STARTS_AS_INPUT = new RegExp(
  `${STARTS_AS_PLAN.source}|^\\s*"?(apiVersion|AWSTemplateFormatVersion|Resources)"?:`,
  'm',
);

export const hasInputName = (name: string): boolean => isCode(name) || DATA_OR_TEMPLATE.test(name);

export const mayBePlan = (input: Input): boolean =>
  !NOT_INPUT.test(input.name) && (isNamedLikePlan(input.name) || input.startsWith(STARTS_AS_PLAN));

/** Whether a file that could not be used has nothing to do with nodes. */
export const isUnrelated = (input: Input, error: unknown): boolean =>
  error instanceof WrongKind || (error instanceof TooLarge && !input.startsWith(STARTS_AS_INPUT));

/** For a file that was found in a folder. */
export const isWorthReading = (input: Input): boolean =>
  hasInputName(input.name) ||
  (!NOT_INPUT.test(input.name) && (isNamedLikePlan(input.name) || input.startsWith(STARTS_AS_INPUT)));

/** What is left out below one named folder. The same is left out of the base. */
export function filterBelow(named: string, exclude: readonly string[] = []) {
  const [isIgnored, isExcluded] = [ignoredByGit(named), excludedBy(exclude, named)];
  // Git ignores `cdk.out` in every CDK app, and it is all that there is to check of one.
  const isCdkOutput = (path: string) => basename(path) === 'cdk.out' && existsSync(join(path, 'manifest.json'));
  const isInCdkOutput = (path: string) => /(^|[\\/])cdk\.out[\\/]/.test(path);
  return {
    isIgnored: (path: string): boolean => !isInCdkOutput(path) && isIgnored(path, false),
    skips: (path: string, isFolder: boolean): boolean =>
      NEVER_ENTERED.test(basename(path)) ||
      isExcluded(path, isFolder) ||
      (isFolder && isIgnored(path, true) && !isCdkOutput(path) && !isInCdkOutput(path)),
  };
}

function toInput(file: WalkedFile, isIgnored: boolean, stdin: AsyncIterable<Buffer>): DiskInput {
  const { path, foundIn, error } = file;
  const name = displayPath(path);
  return {
    ...file,
    name,
    label: nameOf(name),
    isNamed: !foundIn,
    isIgnored,
    startsWith: (pattern) => Boolean(error) || pattern.test(readHead(path)),
    text: () => (error ? Promise.reject(error) : readText(path, MAX_PLAN_BYTES, stdin)),
  };
}

/** A link to a file is read. A link to a folder is not followed, as git does not. */
export function listInputs(paths: readonly string[], { exclude, stdin }: InputOptions): DiskInput[] {
  const filterFor = memoize((named: string) => filterBelow(named, exclude));
  const files = walk(
    paths,
    (path, entry, named) =>
      filterFor(named).skips(path, entry.isDirectory()) || (entry.isSymbolicLink() && !isRegularFile(path)),
  );
  const ignored = new Set(files.filter(({ path, foundIn }) => foundIn && filterFor(foundIn).isIgnored(path)));
  // A named folder in which git ignores everything is a build's output, and the user means what is in it.
  for (const found of groupBy(files, ({ foundIn }) => foundIn).values())
    if (found.every((file) => ignored.has(file) || basename(file.path).startsWith('.')))
      for (const file of found) ignored.delete(file);
  return files.map((file) => toInput(file, ignored.has(file), stdin));
}
