/** Reads the base: the old side of manifests and CloudFormation templates. A plan holds its own. */
import { existsSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { UserError } from '../../core/util/errors';
import { hashBytes } from '../../core/util/hash';
import { whyUnreadable } from '../files/limits';
import { displayPath, isFolder, leadsOutside } from '../files/paths';
import { STDIN } from '../files/read';
import { withoutStaleOutput } from './cdk';
import { type Input, type InputOptions, isUnrelated, isWorthReading, listInputs } from './inputs';
import { isModuleFile } from './modules';
import { isNamedLikePlan } from './plan-files';
import { OtherYaml, recognize } from './recognize';
import { Side } from './side';

/** A file that declares resources now is expected to have been readable before, as is one that the user named. */
async function readBaseFile(input: Input, base: Side, current: Side): Promise<void> {
  const { name, isNamed } = input;
  const counterpart = current.files.get(name);
  const mustBeUsable = isNamed || current.holdsResources(name);
  try {
    if (!mustBeUsable && (isModuleFile(name) || isNamedLikePlan(name) || !isWorthReading(input))) return;
    const text = await input.text();
    // Most files are unchanged, and need not be parsed again. If one is a gap, the new side has said so.
    if (counterpart?.digest === hashBytes(text)) return base.addUnchanged(counterpart);
    const content = recognize(name, text, mustBeUsable);
    if (content.kind !== 'plans') base.add(input, content);
    else if (current.holdsResources(name))
      base.notRead(input, 'it is a plan, which cannot be the base of manifests or a template.');
  } catch (error) {
    const hadNoResources = error instanceof OtherYaml && !isNamed;
    if ((mustBeUsable && !hadNoResources) || !isUnrelated(input, error)) base.notRead(input, whyUnreadable(error));
  }
}

export async function readBase(inputs: Input[], current: Side, base = new Side()): Promise<Side> {
  for (const input of await withoutStaleOutput(inputs, base)) await readBaseFile(input, base, current);
  return base;
}

/**
 * Each path to read as the base, with the path on the new side that it stands for. A folder may be an older copy of
 * the one folder that is checked, or an older checkout that has the same paths below it.
 */
function counterparts(base: string, paths: readonly string[]): [old: string, current?: string][] {
  const [only] = paths.length === 1 ? paths : [];
  if (!isFolder(base)) return [[base, only && (isFolder(only) ? join(only, basename(base)) : only)]];
  const mirrored = paths.flatMap((path): [string, string][] => {
    const below = relative('.', path);
    const candidates = [!leadsOutside(below) && path !== STDIN && below, !isFolder(path) && basename(path)];
    // The CDK's output folder has a file that is named cdk.out too.
    const found = candidates.find(
      (one) => one && existsSync(join(base, one)) && isFolder(join(base, one)) === isFolder(path),
    );
    return found ? [[join(base, found), path]] : [];
  });
  return mirrored.length > 0 ? mirrored : [[base, only && isFolder(only) ? only : undefined]];
}

/** For `--base`. */
export async function readBasePath(
  path: string,
  paths: readonly string[],
  current: Side,
  options: InputOptions,
): Promise<Side> {
  if (path !== STDIN && !existsSync(path))
    throw new UserError(`Cannot read the base ${path}: there is no such file or folder.`);
  const inputs = counterparts(path, paths).flatMap(([old, counterpart]) =>
    listInputs([old], options)
      .filter(({ isIgnored }) => !isIgnored)
      .map((input) => ({
        ...input,
        name: counterpart
          ? displayPath(input.foundIn ? join(counterpart, relative(old, input.path)) : counterpart)
          : input.name,
        label: `The base file ${input.label}`,
        isNamed: input.path === path,
      })),
  );
  const base = await readBase(inputs, current);
  // An empty folder or a mistaken one would make every resource look new.
  if (base.found.files + base.found.gaps.length === 0 && current.found.manifests.length > 0)
    base.gap(
      { file: displayPath(path) },
      `The base ${path} holds no manifest or template, so nothing was compared. Give the same files as they were before the change.`,
    );
  return base;
}
