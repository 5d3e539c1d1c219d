/** Attributes whose value comes from the clock or from chance. A plan does not name the functions that it calls. */
import type { Path } from '../../../core/changes/model';
import { isRecord } from '../../../core/util/collections';
import { asList, asMembers } from '../values';
import { isBlock } from './attributes';
import { contains, type PlanEntry, UNKNOWN } from './change';
import type { PlanContext } from './context';

/** Each attribute at or below this path, with its value. */
function attributesAt(path: Path, value: unknown): [Path, unknown][] {
  if (!isBlock(path.at(-1))) return [[path, value]];
  return asList(value).flatMap((block, index) =>
    Object.entries(asMembers(block)).flatMap(([name, member]) => attributesAt([...path, index, name], member)),
  );
}

const textOf = ([name]: Path, value: unknown): string =>
  name === 'user_data' && typeof value === 'string' ? Buffer.from(value, 'base64').toString() : JSON.stringify(value);

/** Among the top-level attributes and blocks with these names. */
export function impureAttributes(
  change: PlanEntry,
  names: string[],
  { configuration, timestamp }: PlanContext,
): Path[] {
  function isImpure([path, value]: [Path, unknown]): boolean {
    if (!value) return false;
    if (!contains(value, UNKNOWN)) return timestamp !== undefined && textOf(path, value).includes(timestamp);
    // Only an impure function is unknown without a reference.
    const expression = configuration.expression(change, path);
    return isRecord(expression) && Object.keys(expression).length === 0;
  }

  return names
    .flatMap((name) => attributesAt([name], change.after[name]))
    .filter(isImpure)
    .map(([path]) => path);
}
