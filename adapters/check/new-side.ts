/** Reads what would be applied: the plans, manifests and CloudFormation templates that the named paths hold. */
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { partition } from 'es-toolkit';
import { UserError } from '../../core/util/errors';
import { count, list } from '../../core/util/text';
import { type WrongKind, whyUnreadable } from '../files/limits';
import { isFolder } from '../files/paths';
import { STDIN } from '../files/read';
import { readPlan } from '../formats/terraform/plan';
import { Sources } from '../formats/terraform/sources';
import type { Members } from '../formats/values';
import { reportUnrunApps, withoutStaleOutput } from './cdk';
import { type DiskInput, isUnrelated, isWorthReading, mayBePlan } from './inputs';
import { isModuleFile } from './modules';
import { PlanInOtherForm, terraformSource } from './plan-files';
import { type Content, OtherYaml, recognize } from './recognize';
import { Roots } from './roots';
import { Side } from './side';

export interface NewSideOptions {
  /** The root module of the plans. */
  root?: string;
  /** Named files are treated like those found in a folder. */
  skipUnrelated?: boolean;
}

const cannotCheck = ({ label }: DiskInput, error: unknown) =>
  new UserError(`Cannot check ${label}: ${whyUnreadable(error)}`);

class Reader {
  readonly side = new Side();
  private readonly sources = new Sources();
  private readonly foldersWithPlans = new Set<string>();
  /** Files that cannot be judged. Whether that matters depends on the other files, so `finish` decides. */
  private readonly undecided: { input: DiskInput; error: WrongKind }[] = [];

  constructor(private readonly roots: Roots) {}

  /** A named file that cannot be used ends the check. One in a folder is a gap, unless it is of another kind. */
  async read(input: DiskInput): Promise<void> {
    try {
      await this.readFile(input);
    } catch (error) {
      if (input.isNamed ? error instanceof OtherYaml : error instanceof PlanInOtherForm)
        this.undecided.push({ input, error: error as WrongKind });
      else if (input.isNamed) throw cannotCheck(input, error);
      else if (!isUnrelated(input, error)) this.side.notRead(input, whyUnreadable(error));
    }
  }

  private async readFile(input: DiskInput): Promise<void> {
    const { name, path, isNamed, isIgnored, error } = input;
    if (error) throw error;
    if (isIgnored && !mayBePlan(input)) return;
    if (isModuleFile(name)) {
      if (isNamed) throw terraformSource();
      return this.roots.addSource(path, await input.text());
    }
    if (!isNamed && !isWorthReading(input)) return;
    const text = await input.text();
    let content: Content | undefined;
    try {
      content = recognize(name, text, isNamed);
    } finally {
      if (content?.kind !== 'plans') this.side.remember(input, text);
    }
    if (content.kind === 'plans') this.addPlans(input, content.documents);
    else this.side.add(input, content);
  }

  private addPlans(input: DiskInput, documents: Members[]): void {
    for (const document of documents) {
      const plan = readPlan(input.name, document, this.roots.addPlan(input, document), this.sources);
      this.side.found.plans.push(plan);
      for (const message of plan.unread) this.side.partNotRead(input, message);
    }
    this.foldersWithPlans.add(dirname(input.name));
    this.side.found.files += 1;
  }

  finish(): void {
    const { side, undecided } = this;
    const [otherYaml, otherPlans] = partition(undecided, ({ input }) => input.isNamed);
    if (otherYaml[0] && side.found.files === 0) throw cannotCheck(otherYaml[0].input, otherYaml[0].error);
    const names = otherYaml.map(({ input }) => input.name);
    if (names.length > 0)
      side.notes.push(`Skipped ${count(names.length, 'YAML file')} with no manifest or template: ${list(names, 20)}.`);
    for (const { input, error } of otherPlans)
      if (!this.foldersWithPlans.has(dirname(input.name)) && !this.roots.isPlanned(dirname(input.path)))
        side.notRead(input, error.message);
    this.roots.reportUnplanned(side);
  }
}

/** An empty folder is what a failed `cdk synth` or download leaves behind. */
function refuseEmptyFolders(paths: readonly string[]): void {
  const isEmpty = (path: string): boolean =>
    readdirSync(path, { withFileTypes: true }).every((entry) => entry.isDirectory() && isEmpty(join(path, entry.name)));
  const empty = paths.filter(isFolder).find(isEmpty);
  if (empty)
    throw new UserError(
      `Cannot check ${empty}: the folder holds no files. The command that should fill it may have failed.`,
    );
}

export async function readNewSide(
  paths: readonly string[],
  listed: DiskInput[],
  options: NewSideOptions,
): Promise<Side> {
  const failed = listed.find(({ isNamed, error }) => isNamed && error);
  if (failed) throw cannotCheck(failed, failed.error);
  refuseEmptyFolders(paths);
  const reader = new Reader(new Roots(paths, options.root));
  const inputs = await withoutStaleOutput(listed, reader.side);
  for (const input of inputs)
    await reader.read(options.skipUnrelated && input.path !== STDIN ? { ...input, isNamed: false } : input);
  reader.finish();
  await reportUnrunApps(
    inputs.filter(({ isIgnored }) => !isIgnored),
    reader.side,
  );
  return reader.side;
}
