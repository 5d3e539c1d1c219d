/** Finds a planned resource in the `.tf` files of its root module, and of the local modules that this calls. */

import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { memoize } from 'es-toolkit';
import type { Location, Path } from '../../../core/changes/model';
import { byText } from '../../../core/util/collections';
import { MAX_TEXT_BYTES } from '../../files/limits';
import { displayPath } from '../../files/paths';
import { readFileText } from '../../files/read';
import { asText } from '../values';
import type { Configuration } from './configuration';
import type { PlanEntry } from './entries';
import { type Block, outline } from './hcl';

export const isTerraformSource = (path: string): boolean => /\.(tf|tofu)(\.json)?$/.test(path);

/** The folder of a module call, unless the module is remote. */
export function localFolder(from: string, call: Record<string, unknown>): string | undefined {
  const source = asText(call.source);
  return source && /^\.\.?([\\/]|$)/.test(source) ? join(from, source) : undefined;
}

/** None where the folder cannot be read: the findings then go without lines. */
export function sourceFiles(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => isTerraformSource(name) && !name.startsWith('.'))
      .sort(byText)
      .map((name) => join(folder, name));
  } catch {
    return [];
  }
}

interface Placed {
  file: string;
  block: Block;
}

/** Only files that may declare a template, a group, a manifest or a module call are parsed. */
const WORTH_PARSING =
  /\b(module|aws_launch_template|aws_eks_node_group|aws_autoscaling_group|kube\w+_manifest|helm_release)"?\s/;

function blocksIn(path: string): [string, Placed][] {
  try {
    if (path.endsWith('.json') || !statSync(path).isFile()) return [];
    const text = readFileText(path, MAX_TEXT_BYTES);
    if (!WORTH_PARSING.test(text)) return [];
    const file = displayPath(path);
    return outline(text).map(([heading, block]) => [heading, { file, block }]);
  } catch {
    return [];
  }
}

function blocksInFolder(folder: string): Map<string, Placed> {
  // An override file repeats a block that is declared elsewhere, so it is read first and loses.
  const isOverride = (path: string) => Number(/override\.\w+$/.test(path));
  const files = sourceFiles(folder).sort((a, b) => isOverride(b) - isOverride(a));
  return new Map(files.flatMap(blocksIn));
}

interface Declaration {
  locate(path: Path): Location | undefined;
  /** Of the resource's block, and of the module calls that lead to it. */
  directives(): string[];
}

/** Ways in which a map can get keys that no `.tf` file spells. */
const KEYS_FROM_ELSEWHERE = /\b(yamldecode|jsondecode|terraform_remote_state|tfe_outputs)\b/;

/** A file that cannot be read may mention anything. */
function folderMayMention(folder: string, name: string): boolean {
  try {
    return sourceFiles(folder)
      .map((path) => readFileText(path, MAX_TEXT_BYTES))
      .some((text) => text.includes(name) || KEYS_FROM_ELSEWHERE.test(text));
  } catch {
    return true;
  }
}

export class Sources {
  private readonly blocksOf = memoize(blocksInFolder);
  private readonly searchFor = memoize((name: string) => memoize((folder: string) => folderMayMention(folder, name)));

  /** False only when the files that lead to this module's call are all there, and none of them can give it the name. */
  mayMention(root: string, module: string, name: string, configuration: Configuration): boolean {
    let folder: string | undefined = root;
    for (const step of configuration.calls(module)) {
      if (folder === undefined || !this.blocksOf(folder).has(`module.${step.name}`)) return true;
      if (this.searchFor(name)(folder)) return true;
      folder = localFolder(folder, step.call);
    }
    return module === '';
  }

  find(root: string, { module, type, name }: PlanEntry, configuration: Configuration): Declaration {
    const callers: Placed[] = [];
    let folder: string | undefined = root;
    for (const step of configuration.calls(module)) {
      const caller: Placed | undefined = this.blocksOf(folder).get(`module.${step.name}`);
      if (caller) callers.push(caller);
      folder = caller && localFolder(folder, step.call);
      if (folder === undefined) break;
    }
    const own = folder === undefined ? undefined : this.blocksOf(folder).get(`resource.${type}.${name}`);
    const nearest = own ?? callers.at(-1);
    return {
      locate: (path) => nearest && { file: nearest.file, line: nearest.block.lineAt(own ? path : []) },
      directives: () => [...callers, ...(own ? [own] : [])].flatMap(({ block }) => block.directives()),
    };
  }
}
