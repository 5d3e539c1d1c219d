/** YAML, and so JSON, with the line of each key. */
import { CORE_SCHEMA, loadAll, type State, Type, types, YAMLException } from 'js-yaml';
import { IGNORE_MARK } from '../../core/changes/acceptance';
import type { Path } from '../../core/changes/model';
import { formatNumber } from '../../core/util/text';
import { MAX_ALIASED_VALUES, MAX_YAML_NESTING, Unreadable } from '../files/limits';
import type { Span } from './directives';
import { at } from './values';

declare module 'js-yaml' {
  const types: Record<'merge' | 'binary', Type>;
  interface LoadOptions {
    maxDepth?: number;
    maxTotalMergeKeys?: number;
  }
}

/** CloudFormation's short tags become their long forms. A `!Sub` with nothing to substitute is its text. */
function longForm(data: unknown, tag = ''): unknown {
  const name = tag.slice(1);
  if (name === 'Sub' && typeof data === 'string' && !data.includes('${')) return data;
  return { [name === 'Ref' ? name : `Fn::${name}`]: data };
}

const SCHEMA = CORE_SCHEMA.extend({
  implicit: [types.merge],
  explicit: [
    types.binary,
    ...(['scalar', 'sequence', 'mapping'] as const).map(
      (kind) => new Type('!', { kind, multi: true, construct: longForm }),
    ),
  ],
});

/** The text could not be parsed, or is past a limit. */
export class InvalidYaml extends Unreadable {}

/** Its braces are outside any quoted value, so it is text for a template engine. */
export class TemplateText extends Error {}

/** Tells a Go template's action from `{{resolve:ssm:…}}` and other braces that are meant as they stand. */
const GO_ACTION = /\{\{-?\s*([.$]|(include|template|tpl|if|range|with|default|required|printf|toYaml)\s)/;
const COLON = /[ \t]*:/y;
/** What may come before a node's first character: space, comments, a tag or an anchor. */
const LEAD_IN = /(?:\s+|#.*|[!&]\S*)*/y;

/** A value that is being read. */
interface Open {
  start: number;
  /** How many values it holds, those behind aliases included. */
  size: number;
  keys?: Map<string, number>;
}

/** A long text counts as several values. */
const textSize = (text: string): number => 1 + Math.floor(text.length / 100);

/** The line of each key in the objects of a parsed file. */
class KeyLines {
  constructor(private readonly objects: Map<unknown, Open>) {}

  /** The line of the path's last key, else of the nearest key above it that the file has. */
  lineAt(start: unknown, path: Path): number | undefined {
    let [value, line]: [unknown, number | undefined] = [start, undefined];
    for (const step of path) {
      line = this.objects.get(value)?.keys?.get(String(step)) ?? line;
      value = at(value, step);
    }
    return line;
  }

  /** The line of an object's first key. */
  firstLine(value: unknown): number | undefined {
    return this.objects.get(value)?.keys?.values().next().value;
  }

  /** The lines within one value, so that the rest of the file can be let go. */
  within(top: unknown): KeyLines {
    const kept = new Map<unknown, Open>();
    const keep = (value: unknown): void => {
      const known = typeof value === 'object' && value && !kept.has(value) && this.objects.get(value);
      if (!known) return;
      kept.set(value, known);
      for (const part of Object.values(value)) keep(part);
    };
    keep(top);
    return new KeyLines(kept);
  }
}

export class YamlFile {
  readonly documents: unknown[];
  /** Where a value, and no comment, holds the ignore mark. */
  readonly markedValues: Span[] = [];
  private readonly seen = new Map<unknown, Open>();
  readonly lines = new KeyLines(this.seen);
  private readonly open: Open[] = [];
  private aliased = 0;

  constructor(text: string) {
    try {
      this.documents = loadAll(text, undefined, {
        schema: SCHEMA,
        // Of two equal keys the last one counts, as it does for kubectl and CloudFormation.
        json: true,
        maxDepth: MAX_YAML_NESTING,
        maxTotalMergeKeys: MAX_ALIASED_VALUES,
        listener: (event, state) =>
          event === 'open' ? this.open.push({ start: state.position, size: 1 }) : this.close(state),
      });
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      if (error.reason.includes('maxDepth')) throw new InvalidYaml(`it nests deeper than ${MAX_YAML_NESTING} levels.`);
      // The rest of a reason may quote the file.
      const reason = error.reason.replace(/ ?["!<:;].*/s, '');
      throw new InvalidYaml(`it is not valid YAML or JSON (${reason} on line ${(error.mark?.line ?? 0) + 1}).`);
    }
  }

  private close(state: State): void {
    const node = this.open.pop();
    const parent = this.open.at(-1);
    if (!node) return;
    const { result, input, position, line } = state;
    if (!state.kind && node.size === 1 && input[firstCharacter(input, node)] === '*') this.closeAlias(result, node);
    else if (typeof result === 'string' && state.kind) this.closeText(result, node, state);
    else if (typeof result === 'object' && result) this.closeCollection(result, node, input);
    if (!parent) return;
    parent.size += node.size;
    COLON.lastIndex = position;
    if (typeof result !== 'string' || !COLON.test(input)) return;
    parent.keys ??= new Map();
    if (result === 'kind' && this.open.length === 1 && parent.keys.has(result))
      throw new InvalidYaml(`"kind" is given a second time on line ${line + 1}. Put --- between two resources.`);
    parent.keys.set(result, line + 1);
  }

  private closeText(text: string, node: Open, { input, position }: State): void {
    node.size = textSize(text);
    const isMarked = text.includes(IGNORE_MARK);
    if (!isMarked && !text.includes('{{')) return;
    const start = firstCharacter(input, node);
    if (isMarked) this.markedValues.push([start, position]);
    if (!`"'|>`.includes(input.charAt(start)) && GO_ACTION.test(text)) throw new TemplateText();
  }

  private closeCollection(value: object, node: Open, input: string): void {
    if (this.seen.has(value)) return;
    if (!node.keys && input.startsWith('{{', firstCharacter(input, node))) throw new TemplateText();
    this.seen.set(value, node);
  }

  private closeAlias(value: unknown, node: Open): void {
    // An alias inside its own anchor has not been seen, and has no end.
    if (typeof value === 'object' && value) node.size = this.seen.get(value)?.size ?? Number.POSITIVE_INFINITY;
    else node.size = textSize(String(value));
    this.aliased += node.size;
    if (this.aliased > MAX_ALIASED_VALUES)
      throw new InvalidYaml(`its aliases stand for more than ${formatNumber(MAX_ALIASED_VALUES)} values.`);
  }
}

function firstCharacter(input: string, { start }: Open): number {
  LEAD_IN.lastIndex = start;
  LEAD_IN.test(input);
  return LEAD_IN.lastIndex;
}
