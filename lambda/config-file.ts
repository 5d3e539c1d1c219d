import { existsSync, readFileSync, statSync } from 'node:fs';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import picomatch from 'picomatch';
import * as z from 'zod';
import { messageOf, UserError } from './errors';
import { RULE_IDS } from './findings/finding';
import { decodeText, MAX_NESTING, nestsTooDeep } from './json-file';
import { type Settings, settingsSchema } from './settings';
import { suggest } from './suggest';

export const CONFIG_FILE = 'ltaudit.config.json';
const MAX_BYTES = 5 * 2 ** 20;

/** Checks a config and fills in the defaults. `origin` says where it came from, for the error. */
export function parseSettings(config: unknown, origin = 'the settings'): Settings {
  const result = settingsSchema.safeParse(config);
  const problems = result.success
    ? unknownMuteRules(result.data)
    : result.error.issues.map(({ path, message }) => (path.length ? `${z.core.toDotPath(path)}: ${message}` : message));
  if (result.success && problems.length === 0) return result.data;
  throw new UserError(`Cannot use ${origin}:\n  ${problems.slice(0, 10).join('\n  ')}`);
}

const unknownMuteRules = ({ mute }: Settings): string[] =>
  mute.flatMap(({ rule }, index) =>
    rule && !RULE_IDS.some((id) => picomatch.isMatch(id, rule))
      ? [`mute[${index}].rule: No rule matches "${rule}". ${suggest(rule, RULE_IDS)}`]
      : [],
  );

/** Reads the given file, else `ltaudit.config.json` in the working folder, else gives the defaults. */
export function loadSettings(file?: string): Settings {
  if (file === undefined && !existsSync(CONFIG_FILE)) return parseSettings({});
  const path = file ?? CONFIG_FILE;
  try {
    return parseSettings(readConfig(path), path);
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(`Cannot read ${path}: ${messageOf(error)}`);
  }
}

/** People type this file, so comments and trailing commas are fine. */
function readConfig(path: string): unknown {
  if (statSync(path).size > MAX_BYTES) throw new Error('a config may be 5 MiB at most.');
  const text = decodeText(readFileSync(path));
  if (nestsTooDeep(text)) throw new Error(`it nests deeper than ${MAX_NESTING} levels.`);
  const errors: ParseError[] = [];
  const config: unknown = parse(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return config;
  const line = text.slice(0, first.offset).split('\n').length;
  throw new Error(`it is not JSON (${printParseErrorCode(first.error)} on line ${line}).`);
}
