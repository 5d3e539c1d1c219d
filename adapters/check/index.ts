/** Reads the plans, manifests and CloudFormation templates that the named paths hold. */
import { dirname } from 'node:path';
import type { Location } from '../../core/changes/model';
import type { Declarations } from '../../core/changes/report';
import { UserError } from '../../core/util/errors';
import { MAX_PLAN_BYTES, WrongKind, whyUnreadable } from '../files/limits';
import { displayPath } from '../files/paths';
import { nameOf, readText } from '../files/read';
import { readPlan } from '../formats/terraform/plan';
import { isTerraformSource, rootFor, Sources } from '../formats/terraform/sources';
import { isWorthReading, listInputs } from './inputs';
import { MAKE_A_PLAN, recognize } from './recognize';
import { Coverage } from './roots';

export interface ReadOptions {
  /** The root module of the plans. */
  root?: string;
  exclude?: string[];
  /** Named files are treated like those found in a folder. */
  skipUnrelated?: boolean;
  stdin: AsyncIterable<Buffer>;
}

const RENDER_IT = 'it is template text. Check what it renders, as in `helm template CHART | ltaudit check -`.';

interface Input {
  path: string;
  isNamed: boolean;
  error?: unknown;
}

class Reader {
  readonly found: Declarations = { files: 0, plans: [], manifests: [], providers: [], gaps: [], foreign: new Set() };
  readonly coverage = new Coverage();
  private readonly sources = new Sources();

  constructor(private readonly options: ReadOptions) {}

  gap(location: Location, message: string): void {
    this.found.gaps.push({ source: 'file', reason: 'failed', message, location });
  }

  /** A named file that cannot be used ends the check. One in a folder is a gap, unless it is of another kind. */
  async read(input: Input): Promise<void> {
    const file = displayPath(input.path);
    try {
      if (input.error) throw input.error;
      await this.readFile(input, file);
    } catch (error) {
      const cause = whyUnreadable(error);
      if (input.isNamed) throw new UserError(`Cannot check ${nameOf(file)}: ${cause}`);
      if (!(error instanceof WrongKind)) this.gap({ file }, `${file} was not read: ${cause}`);
    }
  }

  private async readFile({ path, isNamed }: Input, file: string): Promise<void> {
    const { found, options } = this;
    if (isTerraformSource(path)) {
      if (isNamed) throw new WrongKind(`it is Terraform source, which does not show what would change. ${MAKE_A_PLAN}`);
      return this.coverage.addSource(path, await readText(path, MAX_PLAN_BYTES, options.stdin));
    }
    if (!isNamed && !isWorthReading(path)) return;
    const content = recognize(file, await readText(path, MAX_PLAN_BYTES, options.stdin), isNamed);
    if (content.kind === 'template') return this.gap({ file }, `${nameOf(file)} was not read: ${RENDER_IT}`);
    if (content.kind === 'plan') {
      const root = options.root ?? rootFor(path, isNamed);
      const { plan, configuration, deferred } = readPlan(file, content.document, root, this.sources);
      found.plans.push(plan);
      this.coverage.addPlan(path === '-' ? [root] : [root, dirname(path)], configuration);
      if (deferred)
        this.gap({ file }, `${nameOf(file)} defers some templates or groups to a later plan. Check that one too.`);
    } else if (content.kind === 'manifests') {
      for (const manifest of content.file.manifests) found.manifests.push(manifest);
      for (const provider of content.file.providers) found.providers.push(provider);
      for (const kind of content.file.foreign) found.foreign.add(kind);
      for (const { line, message } of content.file.unread)
        this.gap({ file, line }, `Part of ${nameOf(file)} was not read. ${message}`);
    }
    found.files += 1;
  }
}

export async function readDeclarations(paths: readonly string[], options: ReadOptions): Promise<Declarations> {
  const reader = new Reader(options);
  for (const input of listInputs(paths, options.exclude ?? []))
    await reader.read({
      ...input,
      isNamed: !input.foundIn && (!options.skipUnrelated || input.path === '-' || !!input.error),
    });
  for (const path of reader.coverage.unplanned()) {
    const message = `The .tf files in ${displayPath(dirname(path))} declare templates or groups, and no plan of them was given. ${MAKE_A_PLAN} Or accept this with --exclude.`;
    reader.gap({ file: displayPath(path) }, message);
  }
  return reader.found;
}
