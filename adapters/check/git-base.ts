/** The base for `--base-ref`: the same paths at a git revision. */
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, posix, relative, resolve } from 'node:path';
import { memoize, partition, uniq } from 'es-toolkit';
import { quote } from 'shlex';
import { decodeText } from '../../core/util/bytes';
import { UserError } from '../../core/util/errors';
import { list } from '../../core/util/text';
import { type GitEntry, Repository } from '../files/git';
import { MAX_FILES, MAX_PLAN_BYTES, tooManyFiles } from '../files/limits';
import { displayPath, leadsOutside, repositoryOf, slashed } from '../files/paths';
import { HEAD_BYTES, STDIN, toText } from '../files/read';
import { readBase } from './base';
import { type DiskInput, filterBelow, hasInputName, type Input, type InputOptions } from './inputs';
import { Side } from './side';

const GIVE_BASE = 'Build the old version too, and pass it with --base.';

/** Resolves links, even in the path of a file that the change deletes. */
const realPathOf = (path: string): string =>
  existsSync(path) ? realpathSync.native(path) : join(realPathOf(dirname(resolve(path))), basename(path));

function fetchCommand(repository: Repository, revision: string): string {
  const remotes = repository.remotes();
  const [name = revision] = revision.replace(/^refs\/(heads|remotes)\//, '').split(/[~^@]/);
  const ofRemote = remotes.find((one) => name.startsWith(`${one}/`));
  const remote = ofRemote ?? (remotes.includes('origin') ? 'origin' : (remotes[0] ?? 'origin'));
  if (/[~^]/.test(revision) && repository.findTree(name)) return `git fetch --unshallow ${quote(remote)}`;
  const depth = repository.isShallow() && !/[~^]/.test(revision) ? '--depth=1 ' : '';
  const source = ofRemote ? name.slice(remote.length + 1) : name;
  const refspec = /^[0-9a-f]{7,64}$/.test(name) ? name : `${source}:${ofRemote ? `refs/remotes/${name}` : name}`;
  return `git fetch ${depth}${quote(remote)} ${quote(refspec)}`;
}

export class Revision {
  private readonly repository: Repository;
  private readonly tree: string;

  /** Fails at once when the revision is missing, before any file is read. */
  constructor(
    private readonly name: string,
    private readonly paths: readonly string[],
  ) {
    const top = [...paths.filter((path) => path !== STDIN), '.']
      .map((path) => repositoryOf(realPathOf(path)))
      .find(Boolean);
    if (!top)
      throw new UserError(`--base-ref needs a git repository, and ${list(paths)} is in none. Pass --base instead.`);
    if (name.includes('..'))
      throw new UserError(
        '--base-ref takes one revision, not a range. For a pull request, pass "$(git merge-base origin/main HEAD)".',
      );
    this.repository = new Repository(top);
    const tree = this.repository.findTree(name);
    if (!tree)
      throw new UserError(
        `This clone has no revision ${name}. CI systems often fetch only the newest commit. Fetch it with:\n  ${fetchCommand(this.repository, name)}`,
      );
    this.tree = tree;
  }

  /** From the top of the repository. Undefined for a path outside it. */
  private gitPath(realPath: string): string | undefined {
    const path = relative(this.repository.top, realPath);
    return leadsOutside(path) ? undefined : slashed(path);
  }

  /** Whether a path that is gone was there at this revision. Then the change deletes what it declared. */
  had(path: string): boolean {
    const gitPath = this.gitPath(realPathOf(path));
    return gitPath !== undefined && this.repository.list(this.tree, [gitPath]).length > 0;
  }

  /** The files with resources, by their path in git. A file that git cannot track is a gap, so that it does not pass for new. */
  private findInGit(inputs: DiskInput[], current: Side, base: Side): Map<string, DiskInput> {
    const isInRepository = memoize((folder: string) => repositoryOf(folder) === this.repository.top);
    const files = inputs
      .filter(({ name }) => current.files.get(name)?.isManifest)
      .map((input) => {
        const path = input.path !== STDIN && isInRepository(dirname(input.realPath)) && this.gitPath(input.realPath);
        return { input, path: path || undefined, holdsResources: current.holdsResources(input.name) };
      });
    const ignored = this.repository.ignored(files.flatMap(({ path }) => path ?? []));
    const [inGit, others] = partition(files, ({ path }) => path !== undefined && !ignored.has(path));
    const withResources = others.filter(({ holdsResources }) => holdsResources);
    // Generated files that hold no group now may have held one before, so the first of them is a gap.
    const output = others.filter(({ input, path }) => path || input.isNamed).slice(0, 1);
    for (const { input, path } of withResources.length > 0 ? withResources : output) {
      const why = path ? `Git ignores ${input.label}` : `The repository does not hold ${input.label}`;
      base.gap({ file: input.name }, `${why}, so --base-ref cannot show what it was before. ${GIVE_BASE}`);
    }
    return new Map(inGit.flatMap(({ input, path, holdsResources }) => (path && holdsResources ? [[path, input]] : [])));
  }

  /** The entries at and below the named paths, by their names on the new side. What is left out there is left out here. */
  private listNamed(exclude: InputOptions['exclude']): Map<string, GitEntry> {
    const named = new Map(
      this.paths.filter((path) => path !== STDIN).map((path) => [this.gitPath(realPathOf(path)), path]),
    );
    const filterFor = memoize((folder: string) => filterBelow(folder, exclude));
    // Where each folder of the revision is on the new side, unless it is left out or was not named.
    const place: (gitPath: string) => { path: string; named: string } | undefined = memoize((gitPath: string) => {
      const path = named.get(gitPath);
      return path === undefined ? below(gitPath, true) : { path, named: path };
    });
    function below(gitPath: string, isFolder: boolean) {
      const parent = gitPath === '' ? undefined : place(posix.dirname(gitPath).replace(/^\.$/, ''));
      const path = parent && join(parent.path, posix.basename(gitPath));
      return path && !filterFor(parent.named).skips(path, isFolder) ? { path, named: parent.named } : undefined;
    }
    const entries = new Map<string, GitEntry>();
    const gitPaths = [...named.keys()].filter((path) => path !== undefined);
    for (const entry of gitPaths.length > 0 ? this.repository.list(this.tree, gitPaths) : []) {
      const path = named.get(entry.path) ?? below(entry.path, false)?.path;
      if (path && entry.type !== 'submodule') entries.set(displayPath(path), entry);
    }
    if (entries.size > MAX_FILES) throw tooManyFiles();
    return entries;
  }

  /** A file that was renamed, or that is reached through a link, has its old side under another path. */
  private follow(entries: Map<string, GitEntry>, declaring: Map<string, DiskInput>): void {
    const lost = [...declaring].filter(([, { name }]) => entries.get(name)?.type !== 'file');
    if (lost.length === 0) return;
    const renames = this.repository.renames(this.tree);
    const oldPaths = lost.map(([path, { name }]): [string, string] => {
      const link = entries.get(name);
      const target =
        link && posix.join(posix.dirname(link.path), this.repository.reader([], MAX_PLAN_BYTES)(link).toString());
      return [name, target ?? renames.get(path) ?? path];
    });
    const found = new Map(
      this.repository.list(this.tree, uniq(oldPaths.map(([, path]) => path))).map((entry) => [entry.path, entry]),
    );
    const names = new Map([...entries].map(([name, { path }]) => [path, name]));
    for (const [name, path] of oldPaths) {
      const [entry, oldName] = [found.get(path), names.get(path)];
      if (!entry) continue;
      // The new side reads a file once, however many names it has, and so must the base.
      if (oldName && oldName !== name && declaring.get(path)?.name !== oldName) entries.delete(oldName);
      entries.set(name, entry);
    }
  }

  async read(inputs: DiskInput[], current: Side, { exclude }: InputOptions): Promise<Side> {
    const base = new Side();
    const declaring = this.findInGit(inputs, current, base);
    const entries = this.listNamed(exclude);
    this.follow(entries, declaring);
    // What the new side has and skipped, such as an image or a plan, is skipped here without being fetched from git.
    const present = new Map(inputs.map((input) => [input.name, input]));
    const wanted = [...entries].filter(([name, { type }]) => {
      if (type === 'link') return current.holdsResources(name);
      const input = present.get(name);
      return !input || current.files.has(name) || (hasInputName(name) && !input.isIgnored);
    });
    const bytesOf = this.repository.reader(
      wanted.map(([, entry]) => entry),
      MAX_PLAN_BYTES,
    );
    const toInput = ([name, entry]: [string, GitEntry]): Input => ({
      name,
      label: `${name} at ${this.name}`,
      isNamed: false,
      startsWith: (pattern) =>
        entry.size <= MAX_PLAN_BYTES
          ? pattern.test(decodeText(bytesOf(entry).subarray(0, HEAD_BYTES)))
          : hasInputName(name),
      text: async () => toText(bytesOf(entry), MAX_PLAN_BYTES),
    });
    return readBase(wanted.map(toInput), current, base);
  }
}
