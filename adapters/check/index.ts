/** Finds, recognizes and reads the input of `check`. */
import type { Declarations } from '../formats/changes';
import { type InputOptions, listInputs } from './inputs';
import { type NewSideOptions, readNewSide } from './new-side';

export async function readDeclarations(
  paths: readonly string[],
  options: InputOptions & NewSideOptions,
): Promise<{ after: Declarations; notes: string[] }> {
  const { found, notes } = await readNewSide(paths, listInputs(paths, options), options);
  return { after: found, notes };
}
