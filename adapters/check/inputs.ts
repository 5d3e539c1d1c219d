/** Which files `check` looks at. */
import { statSync } from 'node:fs';
import { memoize } from 'es-toolkit';
import { excludedBy, ignoredByGit } from '../files/ignores';
import { MAX_PLAN_BYTES } from '../files/limits';
import { readHead } from '../files/read';
import { type WalkedFile, walk } from '../files/walk';

const NEVER_ENTERED = new Set(['.git', 'node_modules', '.terraform']);
const DATA_OR_TEMPLATE = /\.(ya?ml|json|template|tpl|tmpl|gotmpl|tftpl|j2|jinja2?|erb|k|cue|jsonnet|libsonnet)$/i;
/** Notes and programs quote manifests, and backups hold stale ones. */
const NOT_INPUT = /\.(mdx?|rst|adoc|html|sh|py|go|[cm]?[jt]sx?|java|rb|rs|cs|snap|log|patch|diff|bak|orig|rej)$|~$/i;
const STARTS_AS_INPUT = /^\s*\{\s*"format_version"|^\s*"?(apiVersion|AWSTemplateFormatVersion|Resources)"?:/m;

/** For a file that was found in a folder. */
export function isWorthReading(path: string): boolean {
  if (NOT_INPUT.test(path)) return false;
  if (DATA_OR_TEMPLATE.test(path) && statSync(path).size <= MAX_PLAN_BYTES) return true;
  return STARTS_AS_INPUT.test(readHead(path));
}

/** A link to a file is read. A link to a folder is not followed, as git does not. */
export function listInputs(paths: readonly string[], exclude: readonly string[]): WalkedFile[] {
  const filtersFor = memoize((named: string) => [ignoredByGit(named), excludedBy(exclude, named)]);
  return walk(paths, (path, entry, named) => {
    if (NEVER_ENTERED.has(entry.name) || filtersFor(named).some((filter) => filter(path, entry.isDirectory())))
      return true;
    return entry.isSymbolicLink() && !leadsToFile(path);
  });
}

function leadsToFile(link: string): boolean {
  try {
    return statSync(link).isFile();
  } catch {
    return false;
  }
}
