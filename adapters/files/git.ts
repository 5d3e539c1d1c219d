/** Reads the files of a git revision. It changes neither the work tree nor the index. */
import { spawnSync } from 'node:child_process';
import { chunk } from 'es-toolkit';
import { thrown, UserError } from '../../core/util/errors';
import { clip } from '../../core/util/text';
import { MAX_FILES, TooLarge, tooManyFiles, Unreadable } from './limits';

export interface GitEntry {
  /** From the top of the repository. */
  path: string;
  type: 'file' | 'link' | 'submodule';
  id: string;
  /** NaN where a partial clone lacks the content. */
  size: number;
}

const TYPES: Record<string, GitEntry['type']> = { '120000': 'link', '160000': 'submodule' };
/** One process reads this much, since starting one for each file would take most of the time. */
const BATCH_BYTES = 8 * 2 ** 20;
/** Well within the length of a command line on Windows. */
const PATHS_PER_CALL = 100;

export class Repository {
  constructor(readonly top: string) {}

  private run(args: string[], input?: string) {
    // Git must not wait for a password or write its index.
    const env = { ...process.env, GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0' };
    const result = spawnSync('git', args, { cwd: this.top, env, input, maxBuffer: Number.POSITIVE_INFINITY });
    if (thrown(result.error).code === 'ENOENT')
      throw new UserError('--base-ref needs git, which is not installed. Install it, or pass --base.');
    return result;
  }

  /** `git check-ignore` and `git rev-parse --quiet` end with 1 for "none". */
  private output(args: string[], input?: string): string {
    const { status, stdout, stderr } = this.run(args, input);
    if (status === 0 || (status === 1 && stderr.length === 0)) return stdout.toString();
    throw new UserError(`git could not read the repository in ${this.top}: ${clip(stderr.toString().trim(), 500)}`);
  }

  private records(args: string[], input?: string): string[] {
    return this.output(args, input).split('\0').filter(Boolean);
  }

  /** The id of a revision's tree, or undefined where this clone lacks the revision. */
  findTree(revision: string): string | undefined {
    // This throws where git refuses the repository, which must not pass for a missing revision.
    this.output(['rev-parse', '--git-dir']);
    const { status, stdout } = this.run(['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{tree}`]);
    return status === 0 ? stdout.toString().trim() : undefined;
  }

  remotes(): string[] {
    return this.output(['remote']).split('\n').filter(Boolean);
  }

  isShallow(): boolean {
    return this.output(['rev-parse', '--is-shallow-repository']).trim() === 'true';
  }

  /** The files at and below these paths. An empty path is the whole tree. */
  list(tree: string, paths: readonly string[]): GitEntry[] {
    const wanted = paths.includes('') || paths.length > PATHS_PER_CALL ? [] : paths;
    const records = this.records(['--literal-pathspecs', 'ls-tree', '-r', '-z', '--long', tree, '--', ...wanted]);
    if (wanted.length > 0 && records.length > MAX_FILES) throw tooManyFiles();
    return records.map((record) => {
      const tab = record.indexOf('\t');
      const [mode = '', , id = '', size] = record.slice(0, tab).split(/ +/);
      return { path: record.slice(tab + 1), type: TYPES[mode] ?? 'file', id, size: Number(size) };
    });
  }

  /** Those of the paths that git ignores. */
  ignored(paths: readonly string[]): Set<string> {
    if (paths.length === 0) return new Set();
    const input = paths.map((path) => `./${path}`).join('\0');
    return new Set(this.records(['check-ignore', '-z', '--stdin'], input).map((path) => path.slice(2)));
  }

  /** The old path of each tracked file that has been renamed since, by its new path. */
  renames(tree: string): Map<string, string> {
    const words = this.records(['diff-index', '--cached', '-M', '--diff-filter=R', '--name-status', '-z', tree]);
    return new Map(chunk(words, 3).map(([, from = '', to = '']) => [to, from]));
  }

  /** Reads any of the entries. It is fast when they are asked for in their order, and holds one batch at a time. */
  reader(entries: readonly GitEntry[], limit: number): (entry: GitEntry) => Buffer {
    const positions = new Map(entries.map((entry, index) => [entry, index]));
    let batch = new Map<string, Buffer>();
    return (entry) => {
      if (entry.size > limit) throw new TooLarge(limit);
      if (!batch.has(entry.id) && entry.size >= 0) {
        const ids = [entry.id];
        let room = BATCH_BYTES - entry.size;
        for (const { id, size } of entries.slice((positions.get(entry) ?? entries.length) + 1)) {
          room -= size;
          if (room < 0 || Number.isNaN(size)) break;
          ids.push(id);
        }
        batch = this.contents(ids);
      }
      const bytes = batch.get(entry.id);
      if (!bytes) throw new Unreadable('this clone lacks its content. Fetch the revision without --filter.');
      return bytes;
    };
  }

  /** Git prints each as `ID blob SIZE`, the content and a line break, or as `ID missing`. */
  private contents(ids: string[]): Map<string, Buffer> {
    const { stdout } = this.run(['cat-file', '--batch'], `${ids.join('\n')}\n`);
    const contents = new Map<string, Buffer>();
    for (let offset = 0, end = stdout.indexOf('\n'); end >= 0; end = stdout.indexOf('\n', offset)) {
      const [id = '', , size] = stdout.toString('latin1', offset, end).split(' ');
      offset = size === undefined ? end + 1 : end + Number(size) + 2;
      if (size !== undefined && offset <= stdout.length) contents.set(id, stdout.subarray(end + 1, offset - 1));
    }
    return contents;
  }
}
