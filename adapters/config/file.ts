import { existsSync, readFileSync, statSync } from 'node:fs';
import { lowerCase } from 'es-toolkit';
import { type JSONVisitor, parse, printParseErrorCode, visit } from 'jsonc-parser';
import * as z from 'zod';
import { RULE_IDS } from '../../core/model/finding';
import { globMatcher } from '../../core/model/mutes';
import { type Settings, settingsSchema } from '../../core/model/settings';
import { decodeText } from '../../core/util/bytes';
import { errorMessage, thrown, UserError } from '../../core/util/errors';
import { suggest } from '../../core/util/suggest';
import { MAX_NESTING, nestsTooDeep } from '../files/json-text';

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
    rule && !RULE_IDS.some(globMatcher(rule))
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
    if (error instanceof UserError) throw error;
    const cause = thrown(error).code === 'ENOENT' ? 'there is no such file.' : errorMessage(error);
    throw new UserError(`Cannot read ${path}: ${cause}`);
  }
}

/** People type this file, so comments and trailing commas are fine. */
function parseConfig(text: string): unknown {
  const options = { allowTrailingComma: true };
  const open: Set<string>[] = [];
  const checks: JSONVisitor = {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    // A parser keeps the last of two equal keys, which would drop a whole list of mutes without a word.
    onObjectProperty(key, _offset, _length, line) {
      if (open.at(-1)?.has(key)) throw new Error(`"${key}" is given a second time on line ${line + 1}.`);
      open.at(-1)?.add(key);
    },
    onError(error, _offset, _length, line) {
      throw new Error(`it is not JSON (${lowerCase(printParseErrorCode(error))} on line ${line + 1}).`);
    },
  };
  visit(text, checks, options);
  return parse(text, [], options);
}

function readConfig(path: string): unknown {
  const stats = statSync(path);
  if (stats.isDirectory()) throw new Error('it is a folder.');
  if (stats.size > MAX_BYTES) throw new Error('a config may be 5 MiB at most.');
  const text = decodeText(readFileSync(path));
  if (text.trim() === '') throw new Error('it is empty. Write {} for the defaults.');
  if (nestsTooDeep(text)) throw new Error(`it nests deeper than ${MAX_NESTING} levels.`);
  return parseConfig(text);
}
