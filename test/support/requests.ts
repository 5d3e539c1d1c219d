/** Checks a printed AWS CLI command against the schema of its request, as the SDK has it from AWS's own model. */
import { NormalizedSchema } from '@smithy/core/schema';
import { pascalCase } from 'es-toolkit';
import { split } from 'shlex';

const CLIENTS = { autoscaling: 'auto-scaling' };
const GLOBAL_FLAGS = ['--region', '--profile', '--query', '--output', '--max-items'];

/** Where a structure's schema keeps the number of its required members, which come first. */
const REQUIRED_COUNT = 6;

function* valueErrors(value, schema, path: string) {
  if (schema.isStructSchema()) {
    if (typeof value !== 'object' || Array.isArray(value)) return yield `${path} is not an object`;
    const members = schema.getMemberSchemas();
    for (const name of Object.keys(members).slice(0, schema.getSchema()[REQUIRED_COUNT] ?? 0))
      if (!(name in value) && !members[name].isIdempotencyToken()) yield `${path}.${name} is required`;
    for (const [name, member] of Object.entries(value)) {
      if (members[name]) yield* valueErrors(member, members[name], `${path}.${name}`);
      else yield `${path}.${name} is not in the request`;
    }
  } else if (schema.isListSchema()) {
    if (!Array.isArray(value)) return yield `${path} is not a list`;
    for (const item of value) yield* valueErrors(item, schema.getValueSchema(), `${path}[]`);
  } else {
    const type = schema.isBooleanSchema() ? 'boolean' : schema.isNumericSchema() ? 'number' : 'string';
    if (typeof value !== type) yield `${path} is not a ${type}`;
  }
}

/** JSON, the CLI's `a=b,c=d` shorthand, or a plain value. */
function readValue(words: string[], schema) {
  const isComplex = schema.isStructSchema() || schema.isListSchema();
  if (isComplex && /^[[{]/.test(words[0])) return JSON.parse(words.join(' '));
  if (schema.isListSchema()) return words.map((word) => readValue([word], schema.getValueSchema()));
  if (words.length !== 1) return words;
  if (schema.isStructSchema()) return Object.fromEntries(words[0].split(',').map((pair) => pair.split('=')));
  return schema.isNumericSchema() && /^\d+$/.test(words[0]) ? Number(words[0]) : words[0];
}

/** Why the AWS CLI would refuse this command. Other programs' commands pass. */
export function requestErrors(command: string): string[] {
  const [program, service, action, ...words] = split(command);
  // shlex misreads a backslash beside a quoted quote. Such commands are tested in a real shell.
  if (program !== 'aws' || (command.includes(`'"'`) && command.includes('\\'))) return [];
  const operation = require(`@aws-sdk/client-${CLIENTS[service] ?? service}`)[`${pascalCase(action)}$`];
  if (!operation) return [`${command}: there is no such operation`];
  const schema = NormalizedSchema.of(operation[4]);
  const flags = [];
  for (const word of words) {
    const [, flag, attached] = word.match(/^(--[a-z-]+)(?:=(.*))?$/s) ?? [];
    if (flag) flags.push({ flag, values: attached === undefined ? [] : [attached] });
    else flags.at(-1).values.push(word);
  }
  const members = Object.entries(schema.getMemberSchemas());
  const request = flags
    .filter(({ flag }) => !GLOBAL_FLAGS.includes(flag))
    .map(({ flag, values }) => {
      const [name, member] = members.find(([other]) => other.toLowerCase() === flag.replaceAll('-', '')) ?? [flag];
      return [name, member && readValue(values, member)];
    });
  return [...valueErrors(Object.fromEntries(request), schema, 'request')].map((error) => `${command}: ${error}`);
}

/** A value for every member of a schema, as the fullest possible answer would hold. */
export function fullValue(reference) {
  const schema = NormalizedSchema.of(reference);
  if (schema.isListSchema()) return [fullValue(schema.getValueSchema())];
  if (schema.isStructSchema())
    return Object.fromEntries([...schema.structIterator()].map(([name, member]) => [name, fullValue(member)]));
  if (schema.isTimestampSchema()) return '2030-01-01T00:00:00Z';
  return schema.isBooleanSchema() ? true : schema.isNumericSchema() ? 1 : 'a';
}
