/** The expressions in a kro graph, such as `${schema.spec.image}` and `${template.status.latestVersion}`. */
import { mapValues } from 'es-toolkit';
import { placeholder } from '../../core/changes/placeholders';
import { isRecord } from '../../core/util/collections';
import { asText, at } from './values';

const EXPRESSION = /\$\{((?:[^{}]|\{[^{}]{0,500}\}){1,2000})\}/g;
const SCHEMA_FIELD = /\bschema((?:\.\??\w+)+)/g;

/** An expression may change with the defaults of the schema's fields that it reads. */
function defaultsIn(expression: string, schema: unknown): unknown[] {
  return Array.from(expression.matchAll(SCHEMA_FIELD), ([, path = '']) => {
    const steps = path.split(/\.\??/).slice(1);
    const declared = steps.map((_, depth) => at(schema, ...steps.slice(0, depth + 1))).findLast(Boolean);
    return asText(declared)?.match(/\bdefault=("[^"]*"|\S+)/)?.[1] ?? (isRecord(declared) ? declared : undefined);
  });
}

/** A copy of a value with a placeholder for each expression. */
export function withExpressions(value: unknown, schema: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => withExpressions(item, schema));
  if (isRecord(value)) return mapValues(value, (member) => withExpressions(member, schema));
  if (typeof value !== 'string') return value;
  return value.replace(EXPRESSION, (_, expression: string) => {
    const defaults = defaultsIn(expression, schema);
    const label =
      defaults.length === 1 && asText(defaults[0]) ? `${expression}, by default ${defaults[0]}` : expression;
    return placeholder(label, [expression, defaults]);
  });
}

/** The id of the resource and the field that a value is copied from, if it is one such expression and nothing more. */
export function copiedFrom(written: unknown): { id: string; field: string } | undefined {
  const [, id, field] = asText(written)?.match(/^\$\{ *(?:string\()?(?!schema\.)(\w+)\.([\w.?]+)\)? *\}$/) ?? [];
  return id && field ? { id, field: field.replaceAll('?', '') } : undefined;
}
