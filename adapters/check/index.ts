/** Finds, recognizes and reads the input of `check`: the new side, and the base if there is one. */
import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import type { ChangeSet } from '../../core/changes/change';
import { UserError } from '../../core/util/errors';
import { isWithin } from '../files/paths';
import { STDIN } from '../files/read';
import { readChanges } from '../formats/changes';
import { readBasePath } from './base';
import { Revision } from './git-base';
import { type DiskInput, type InputOptions, listInputs } from './inputs';
import { type NewSideOptions, readNewSide } from './new-side';

export interface CheckInput extends InputOptions, NewSideOptions {
  /** A file or folder with the old side. */
  base?: string;
  /** A git revision with the old side. */
  baseRef?: string;
}

/** A copy of the old files may lie inside the folder that is checked. It is then no part of the new side. */
function withoutBase(inputs: DiskInput[], paths: readonly string[], base: string | undefined): DiskInput[] {
  if (base === undefined) return inputs;
  if (paths.some((path) => relative(path, base) === ''))
    throw new UserError(
      base === STDIN
        ? 'Standard input can hold only one side. Save the other one to a file.'
        : `${base} would be compared with itself. Give --base the files as they were before the change.`,
    );
  return inputs.filter(({ path, foundIn }) => !foundIn || isWithin(foundIn, base) || !isWithin(path, base));
}

export async function readChangeSet(paths: readonly string[], options: CheckInput): Promise<ChangeSet> {
  const { base, baseRef } = options;
  const revision = baseRef === undefined ? undefined : new Revision(baseRef, paths);
  // A path that only the revision has is one that the change deletes.
  const present = paths.filter((path) => path === STDIN || existsSync(path) || !revision?.had(path));
  const inputs = withoutBase(listInputs(present, options), paths, base);
  const current = await readNewSide(present, inputs, options);
  const old =
    base === undefined
      ? await revision?.read(inputs, current, options)
      : await readBasePath(base, paths, current, options);
  const changeSet = readChanges(current.found, old?.found);
  return { ...changeSet, notes: [...changeSet.notes, ...current.notes] };
}
