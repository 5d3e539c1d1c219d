/** Which root modules declare templates or groups that no plan speaks for. */
import { dirname, resolve } from 'node:path';
import { RESOURCE_TYPES } from '../formats/terraform/change';
import type { Configuration } from '../formats/terraform/configuration';
import { localFolder, sourceFiles } from '../formats/terraform/sources';
import { asList, asMembers, at } from '../formats/values';

const TYPES = [...RESOURCE_TYPES.keys()].join('|');
const DECLARATION = new RegExp(`^[ \\t]*resource[ \\t]+"?(${TYPES})"?[ \\t]+"?([\\w-]+)`, 'gm');
const JSON_DECLARATION = new RegExp(`"(${TYPES})"\\s*:\\s*\\{\\s*"([\\w-]+)"`, 'g');
/** Registry modules that are known to declare them. */
const REMOTE_DECLARATION =
  /^[ \t]*source[ \t]*=[ \t]*"(terraform-aws-modules\/(?:eks|autoscaling)\/aws(?:\/\/[\w/-]+-node-group)?)"/gm;
const LOCAL_SOURCE = /(?<!(?:#|\/\/) *)\bsource"?[ \t]*[=:][ \t]*"(\.\.?\/[^"\n]*)"/g;
const BLOCK_COMMENT = /^[ \t]*\/\*[\s\S]*?(\*\/|(?![\s\S]))/gm;

interface Module {
  /** Its first file that declares a template or a group, or calls a local module. */
  path?: string;
  /** The address of each, or the source of the remote module that declares it. */
  declared: string[];
  /** The folders of the local modules that it calls. */
  calls: string[];
}

export class Coverage {
  private readonly modules = new Map<string, Module>();
  private readonly planned = new Set<string>();
  /** What is declared in plans whose root module was not found. */
  private readonly withoutRoot = new Set<unknown>();

  addSource(path: string, source: string): void {
    const text = source.replace(BLOCK_COMMENT, '');
    const folder = resolve(dirname(path));
    const module = this.modules.get(folder) ?? { declared: [], calls: [] };
    this.modules.set(folder, module);
    for (const [, call = ''] of text.matchAll(LOCAL_SOURCE)) module.calls.push(resolve(folder, call));
    for (const [, type, name] of text.matchAll(path.endsWith('.json') ? JSON_DECLARATION : DECLARATION))
      module.declared.push(`${type}.${name}`);
    for (const [, remote = ''] of text.matchAll(REMOTE_DECLARATION)) module.declared.push(remote);
    if (module.declared.length + module.calls.length > 0) module.path ??= path;
  }

  /** `candidates` are the folders that may be its root module. */
  addPlan(candidates: string[], { root }: Configuration): void {
    const roots = candidates.filter((folder) => sourceFiles(folder).length > 0);
    if (roots.length === 0) this.addModule(root, undefined);
    for (const folder of roots) this.addModule(root, folder);
  }

  private addModule(module: unknown, folder: string | undefined): void {
    if (folder) this.planned.add(resolve(folder));
    else for (const resource of asList(at(module, 'resources'))) this.withoutRoot.add(at(resource, 'address'));
    for (const call of Object.values(asMembers(at(module, 'module_calls'))).map(asMembers)) {
      const inner = localFolder(folder ?? '.', call);
      if (inner) this.addModule(call.module, folder && inner);
      else if (!folder) this.withoutRoot.add(call.source);
    }
  }

  /** What a module declares, by itself and through the local modules that it calls. */
  private declaredFrom(root: string): string[] {
    const folders = new Set([root]);
    // A set's iterator also visits what is added meanwhile.
    for (const folder of folders) for (const call of this.modules.get(folder)?.calls ?? []) folders.add(call);
    return [...folders].flatMap((folder) => this.modules.get(folder)?.declared ?? []);
  }

  /** One file of each root module that lacks a plan. A module that is called is planned with its caller. */
  unplanned(): string[] {
    const called = new Set([...this.modules.values()].flatMap(({ calls }) => calls));
    return [...this.modules]
      .filter(([folder]) => !called.has(folder) && !this.planned.has(folder))
      .filter(([folder]) => this.declaredFrom(folder).some((one) => !this.withoutRoot.has(one)))
      .flatMap(([, { path }]) => path ?? []);
  }
}
