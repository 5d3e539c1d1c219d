/** A plan's `configuration`: which references an attribute has. It holds no operators, locals or dynamic blocks. */
import { memoize, uniqBy } from 'es-toolkit';
import { type Path, scalarText } from '../../../core/changes/model';
import { groupBy, isRecord } from '../../../core/util/collections';
import { perObject } from '../../../core/util/per-object';
import { asList, asMembers, asText, at, type Members } from '../values';
import type { PlanEntry } from './entries';

/** Where a value may come from. */
export type Origin =
  | { kind: 'null' | 'other' | 'hidden' }
  /** A function of constants has no `value`. */
  | { kind: 'constant'; value?: unknown }
  /** `address` has an instance key only where the reference does. */
  | { kind: 'template'; address: string; attribute?: string };

const KEY = /\[(?:\d+|"(?:[^"\\]|\\.)*")\]/.source;
const MODULE_STEP = new RegExp(`module\\.([^.[]+)(?:${KEY})?`, 'g');
const TEMPLATE = new RegExp(`^(aws_launch_template\\.[^.[]+(?:${KEY})?)(?:\\.(\\w+))?`);
const OUTPUT = new RegExp(`^(module\\.[^.[]+(?:${KEY})?)\\.([^.[]+)$`);
const HIDDEN: Origin[] = [{ kind: 'hidden' }];
/** An expression with more is taken as hidden, since every group that uses it would have to go through them all. */
const MOST_ORIGINS = 100;

/** The module calls that lead to a module instance, outermost first. */
const moduleSteps = (address: string): { name: string; step: string }[] =>
  [...address.matchAll(MODULE_STEP)].map(([step, name = '']) => ({ name, step }));

export const outerModule = (address: string): string =>
  moduleSteps(address)
    .slice(0, -1)
    .map(({ step }) => step)
    .join('.');

export const within = (module: string, address: string): string => (module ? `${module}.${address}` : address);

const constant = (value: unknown): Origin[] => [(value ?? '') === '' ? { kind: 'null' } : { kind: 'constant', value }];

/** A constant may be a large map, and many module instances may share it. */
const originKey = perObject((origin: Origin) => JSON.stringify(origin));

export class Configuration {
  private readonly resourcesOf = memoize((module: unknown) =>
    groupBy(asList(at(module, 'resources')), (resource) => scalarText(at(resource, 'address'))),
  );
  /** For each expression, its origins in each module instance. Every group of a module may lead to the same one. */
  private readonly followed = perObject((_expression: Members) => new Map<string, Origin[]>());

  constructor(private readonly plan: Members) {}

  /** The call of each module on the way to this one. */
  readonly calls = memoize((module: string): { name: string; call: Members }[] => {
    let parent = this.root;
    return moduleSteps(module).map(({ name }) => {
      const call = asMembers(at(parent, 'module_calls', name));
      parent = call.module;
      return { name, call };
    });
  });

  get root(): unknown {
    return at(this.plan, 'configuration', 'root_module');
  }

  module(address: string): unknown {
    return address ? this.calls(address).at(-1)?.call.module : this.root;
  }

  /** The expressions of the block at this path. Undefined when it is not shown, or is mixed with dynamic ones. */
  private block({ module, type, name, after }: PlanEntry, path: Path): Members | undefined {
    const resource = this.resourcesOf(this.module(module)).get(`${type}.${name}`)?.[0];
    let [block, value]: unknown[] = [resource && (at(resource, 'expressions') ?? {}), after];
    for (const step of path) {
      if (typeof step === 'number' && asList(block).length !== asList(value).length) return undefined;
      [block, value] = [at(block, step), at(value, step)];
    }
    return isRecord(block) ? block : undefined;
  }

  expression(entry: PlanEntry, path: Path): unknown {
    return at(this.block(entry, path.slice(0, -1)), ...path.slice(-1));
  }

  /** Its block is shown, and does not have it. */
  omits(entry: PlanEntry, path: Path): boolean {
    const block = this.block(entry, path.slice(0, -1));
    return block !== undefined && at(block, ...path.slice(-1)) === undefined;
  }

  origins(entry: PlanEntry, path: Path): Origin[] {
    return this.omits(entry, path) ? constant(null) : this.follow(this.expression(entry, path), entry.module);
  }

  private follow(expression: unknown, module: string): Origin[] {
    if (!isRecord(expression)) return HIDDEN;
    const known = this.followed(expression);
    if (!known.has(module)) {
      // Stands in meanwhile, so that a cycle ends.
      known.set(module, HIDDEN);
      known.set(module, this.trace(expression, module));
    }
    return known.get(module) ?? HIDDEN;
  }

  private trace(expression: Members, module: string): Origin[] {
    if ('constant_value' in expression) return constant(expression.constant_value);
    const references = asList(expression.references).flatMap((reference) => asText(reference) ?? []);
    if (references.length === 0) return [{ kind: 'constant' }];
    // Each reference is followed by its shorter forms: `a.b.id`, then `a.b`.
    const whole = references.filter(
      (one, index) => !['.', '['].some((next) => references[index - 1]?.startsWith(one + next)),
    );
    const origins = whole.flatMap((reference) => this.resolve(reference, module));
    const distinct = uniqBy(origins, originKey);
    return distinct.length > MOST_ORIGINS ? HIDDEN : distinct;
  }

  private resolve(reference: string, module: string): Origin[] {
    const [, template, attribute] = reference.match(TEMPLATE) ?? [];
    if (template) return [{ kind: 'template', address: within(module, template), attribute }];
    const [, call, output] = reference.match(OUTPUT) ?? [];
    if (call && output) {
      const inner = within(module, call);
      return this.follow(at(this.module(inner), 'outputs', output, 'expression'), inner);
    }
    const [, variable, member] = reference.match(/^var\.([^.[]+)(.+)?/) ?? [];
    if (variable && member === undefined) return this.variable(variable, module);
    return /^(var|local|each|count|module)\./.test(reference) ? HIDDEN : [{ kind: 'other' }];
  }

  /** Where the value of one of a module's variables comes from. */
  variable(name: string, module: string): Origin[] {
    if (!module) return constant(at(this.plan, 'variables', name, 'value'));
    const passed = at(this.calls(module).at(-1)?.call, 'expressions', name);
    if (passed === undefined) return constant(at(this.module(module), 'variables', name, 'default'));
    return this.follow(passed, outerModule(module));
  }
}
