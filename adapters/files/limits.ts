const MIB = 2 ** 20;

export const MAX_PLAN_BYTES = 256 * MIB;
/** A manifest or a CloudFormation template. Lines are not looked for in a larger `.tf` file. */
export const MAX_TEXT_BYTES = 32 * MIB;

export const MAX_FILES = 200_000;
/** Above the deepest CustomResourceDefinitions, which reach about 50. */
export const MAX_YAML_NESTING = 100;
/** How many values the aliases of one YAML file may stand for. */
export const MAX_ALIASED_VALUES = 1_000_000;

/** A file that cannot be checked. The message continues "Cannot check FILE: ", and quotes nothing from the file. */
export class Unreadable extends Error {}

/** A file of another kind than `check` reads. In a folder, it is passed over. */
export class WrongKind extends Unreadable {}

export const tooLarge = (limit: number): Unreadable => new Unreadable(`it is larger than ${limit / MIB} MiB.`);
