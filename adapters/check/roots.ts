/** Which root module each plan belongs to, and which root modules make nodes that no plan covers. */
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { memoize } from 'es-toolkit';
import { groupBy } from '../../core/util/collections';
import { count, list } from '../../core/util/text';
import { MAX_TEXT_BYTES } from '../files/limits';
import { displayPath, foldersUpFrom, isFolder, isRegularFile } from '../files/paths';
import { readFileText, STDIN } from '../files/read';
import { localFolder, sourceFiles } from '../formats/terraform/sources';
import { asList, asMembers, at, type Members } from '../formats/values';
import type { DiskInput } from './inputs';
import { isUnit, type Module, moduleOfUnit, readModuleFile } from './modules';
import { MAKE_A_PLAN } from './plan-files';
import type { Side } from './side';

const PLAN_THE_UNITS = 'Run `terragrunt run --all --json-out-dir plans -- plan`, and check the folder `plans` too.';
const OR_EXCLUDE = 'To leave it unchecked, pass --exclude.';

const unitFile = (folder: string): string => join(folder, 'terragrunt.hcl');

export class Roots {
  /** By folder. `path` is its `terragrunt.hcl`, or else its first file that declares or calls something. */
  private readonly modules = new Map<string, Module & { path?: string; hasSource?: boolean }>();
  private readonly planned = new Set<string>();
  /** What each plan declares whose root module was not found. */
  private readonly rootless: Set<unknown>[] = [];
  private readonly isRootFolder = memoize(
    (folder: string) => sourceFiles(folder).length > 0 || existsSync(unitFile(folder)),
  );
  /** What lies directly in the named folders, by name. A shell pattern may name too many to try each for each plan. */
  private readonly namedEntries: Map<string, { folder: string }[]>;

  constructor(
    namedPaths: readonly string[],
    private readonly givenRoot?: string,
  ) {
    const entries = namedPaths
      .filter(isFolder)
      .flatMap((folder) => readdirSync(folder).map((name) => ({ folder, name })));
    this.namedEntries = groupBy(entries, ({ name }) => name);
  }

  addSource(path: string, text: string): void {
    const folder = resolve(dirname(path));
    const [module, added] = [this.modules.get(folder) ?? { declared: [], calls: [] }, readModuleFile(path, text)];
    this.modules.set(folder, module);
    module.declared.push(...added.declared);
    module.calls.push(...added.calls);
    module.isRoot ||= added.isRoot;
    module.isOpaque ||= added.isOpaque;
    module.hasSource ||= !isUnit(path);
    if (isUnit(path) && added.isRoot) module.path = path;
    else if (added.declared.length + added.calls.length > 0) module.path ??= path;
  }

  /** Plans are often saved in a tree of their own: `plans/prod/eks/tfplan.json` or `plans/prod.json`. */
  private mirroredRoot(plan: string): string | undefined {
    for (const path of [resolve(plan).replace(/(\.(tf)?plan)?\.json$/, ''), resolve(dirname(plan))]) {
      const steps = path.split(sep).slice(1);
      for (const [first, name] of steps.entries()) {
        const named = this.namedEntries.get(name) ?? [];
        const starts = [...foldersUpFrom(dirname(plan)), '.', ...named.map(({ folder }) => folder)];
        const root = starts.map((start) => resolve(start, ...steps.slice(first))).find((one) => this.isRootFolder(one));
        if (root) return root;
      }
    }
    return undefined;
  }

  /** Undefined where the working folder is the best guess. */
  private rootOf({ path, isNamed }: DiskInput): string | undefined {
    if (path === STDIN) return undefined;
    if (this.isRootFolder(dirname(path))) return dirname(path);
    return isNamed && sourceFiles('.').length > 0 ? undefined : this.mirroredRoot(path);
  }

  /** Notes a plan, and gives the folder with its root module's `.tf` files. */
  addPlan(input: DiskInput, plan: Members): string {
    const root = this.givenRoot ?? this.rootOf(input) ?? '.';
    const isFound = this.isRootFolder(root);
    const unit = unitFile(root);
    const module = (isRegularFile(unit) && moduleOfUnit(root, readFileText(unit, MAX_TEXT_BYTES))) || root;
    const declared = new Set<unknown>();
    this.addModule(at(plan, 'configuration', 'root_module'), isFound ? module : undefined, declared);
    if (isFound) this.planned.add(resolve(root));
    else this.rootless.push(declared);
    return module;
  }

  isPlanned(folder: string): boolean {
    return this.planned.has(resolve(folder));
  }

  private addModule(module: unknown, folder: string | undefined, declared: Set<unknown>): void {
    if (folder) this.planned.add(resolve(folder));
    for (const resource of asList(at(module, 'resources'))) declared.add(at(resource, 'address'));
    for (const call of Object.values(asMembers(at(module, 'module_calls'))).map(asMembers)) {
      const inner = localFolder(folder ?? '.', call);
      if (inner) this.addModule(call.module, folder && inner, declared);
      else declared.add(call.source);
    }
  }

  /** What a module declares, by itself and through the local modules that it calls. */
  private declaredFrom(root: string): string[] {
    const folders = new Set([root]);
    // A set's iterator also visits what is added meanwhile.
    for (const folder of folders) for (const call of this.moduleIn(folder).calls) folders.add(call);
    return [...folders].flatMap((folder) => this.moduleIn(folder).declared);
  }

  /** A module that is called may lie outside the folders that were named. */
  private readonly moduleIn = memoize((folder: string): Module => {
    const walked = this.modules.get(folder);
    if (walked) return walked;
    const files = sourceFiles(folder).flatMap((path) => {
      try {
        return readModuleFile(path, readFileText(path, MAX_TEXT_BYTES));
      } catch {
        return { declared: [path], calls: [] };
      }
    });
    return { declared: files.flatMap(({ declared }) => declared), calls: files.flatMap(({ calls }) => calls) };
  });

  /** Each plan whose root module was not found covers one that fits it. With fewer plans than such modules, one has none. */
  private hasRootlessPlan(declared: string[], roots: { declared: string[] }[]): boolean {
    const fits = (addresses: string[], plan: Set<unknown>) => addresses.every((one) => plan.has(one));
    const plans = this.rootless.filter((plan) => fits(declared, plan));
    const rivals = roots.filter((other) => plans.some((plan) => fits(other.declared, plan)));
    return plans.length > 0 && plans.length >= rivals.length;
  }

  /** A module that is called is planned with its caller. */
  reportUnplanned(side: Side): void {
    const called = new Set([...this.modules].flatMap(([folder, { calls }]) => calls.filter((call) => call !== folder)));
    const roots = [...this.modules]
      .filter(([folder, { isRoot }]) => (isRoot || !called.has(folder)) && !this.planned.has(folder))
      .flatMap(([folder, { path, isOpaque, hasSource }]) =>
        path ? { file: displayPath(path), declared: this.declaredFrom(folder), isOpaque: isOpaque && !hasSource } : [],
      );
    const withNodes = roots.filter(({ declared }) => declared.length > 0);
    // Many root modules declare the same, so each list is looked at once.
    const isCovered = memoize((declared: string[]) => this.hasRootlessPlan(declared, withNodes), {
      getCacheKey: JSON.stringify,
    });
    for (const { file } of withNodes.filter(({ declared }) => !isCovered(declared))) {
      const [what, advice] = isUnit(file)
        ? ['Terragrunt unit', PLAN_THE_UNITS]
        : ['Terraform root module', MAKE_A_PLAN];
      side.gap(
        { file },
        `The ${what} in ${dirname(file)} declares launch templates or groups, and no plan of it was given. ${advice} ${OR_EXCLUDE}`,
      );
    }
    const opaque = roots.filter(({ declared, isOpaque }) => isOpaque && declared.length === 0).map(({ file }) => file);
    if (opaque[0] && opaque.length > this.rootless.length)
      side.gap(
        { file: opaque[0] },
        `No plan was given for ${count(opaque.length, 'Terragrunt unit')} whose module is not among the files: ${list(opaque.map(dirname))}. ${PLAN_THE_UNITS} ${OR_EXCLUDE}`,
      );
  }
}
