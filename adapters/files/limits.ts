/** The limits on what ltaudit reads from files, and the errors for a file that it cannot use. */
import { errorMessage, thrown, UserError } from '../../core/util/errors';
import { formatNumber } from '../../core/util/text';

const MIB = 2 ** 20;

/** Twice a dump of 10,000 versions with 16 KB of user data each, so that it fits as UTF-16 too. */
export const MAX_SAVED_BYTES = 500 * MIB;
export const MAX_PLAN_BYTES = 256 * MIB;
/** A manifest or a CloudFormation template. Lines are not looked for in a larger `.tf` file. */
export const MAX_TEXT_BYTES = 32 * MIB;

export const MAX_FILES = 200_000;
/** Above the deepest CustomResourceDefinitions, which reach about 50. */
export const MAX_YAML_NESTING = 100;
/** How many values the aliases of one YAML file may stand for. */
export const MAX_ALIASED_VALUES = 1_000_000;

export const tooManyFiles = (): UserError =>
  new UserError(`There are more than ${formatNumber(MAX_FILES)} files. Name only the folders that hold the input.`);

/** A file that cannot be used. The message continues "Cannot read FILE: ", and quotes nothing from the file. */
export class Unreadable extends Error {}

/** A file of another kind than the command reads. In a folder, it is skipped. */
export class WrongKind extends Unreadable {}

export class TooLarge extends Unreadable {
  constructor(limit: number) {
    super(`it is larger than ${limit / MIB} MiB.`);
  }
}

/** Why a file or folder could not be read, as the end of a sentence. Any other error is a bug, and is thrown again. */
export function whyUnreadable(error: unknown): string {
  if (error instanceof Unreadable) return error.message;
  const { code } = thrown(error);
  if (!code) throw error;
  return code === 'ENOENT' ? 'there is no such file or folder.' : `${errorMessage(error)}.`;
}
