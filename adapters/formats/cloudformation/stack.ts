/** Works out a CloudFormation template's functions as far as the file allows, and leaves placeholders for the rest. */
import { once, sumBy, uniq } from 'es-toolkit';
import { functionName } from '../../../core/changes/field';
import { scalarText } from '../../../core/changes/model';
import {
  hasPlaceholder,
  lookupPlaceholder,
  placeholder,
  reference,
  withoutLookups,
} from '../../../core/changes/placeholders';
import { isRecord } from '../../../core/util/collections';
import { hashValue } from '../../../core/util/hash';
import { asList, asMembers, at } from '../values';
import { REPLACED_BY } from './tables';

/** Far past the 16 KB of user data that EC2 takes. Functions inside functions could otherwise make text without end. */
const MOST_CHARACTERS = 200_000;
/** How long a chain of conditions or resources is followed. */
const MOST_STEPS = 50;
const UNVERSIONED_PARAMETER = /\{\{resolve:ssm(?:-secure)?:([^:{}]+)\}\}/g;

const asPlainText = (value: unknown): string => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));
const isKnown = (value: unknown): value is string => typeof value === 'string' && !hasPlaceholder(value);

function joinText(parts: string[], separator = ''): string {
  const length = sumBy(parts, (part) => part.length + separator.length);
  return length > MOST_CHARACTERS
    ? placeholder('a long text', [separator, uniq(parts), length])
    : parts.join(separator);
}

export class Stack {
  private readonly known = new Map<string, unknown>();
  private steps = 0;
  /** Differs exactly when there is something to deploy. */
  private readonly deploy = once(() => hashValue(this.document));

  constructor(private readonly document: unknown) {}

  /** CloudFormation passes every scalar on as text, so `2` and `'2'` are one value. `AWS::NoValue` is undefined. */
  resolve(value: unknown): unknown {
    if (Array.isArray(value)) return value.map((item) => this.resolve(item)).filter((item) => item !== undefined);
    if (!isRecord(value))
      return value === undefined || value === null ? undefined : this.withLookups(scalarText(value));
    const name = functionName(value);
    if (name) return this.call(name, value[name]);
    const members = Object.entries(value).map(([key, member]) => [key, this.resolve(member)]);
    return Object.fromEntries(members.filter(([, member]) => member !== undefined));
  }

  /** True or false where the file decides it, and otherwise a placeholder that changes with the condition. */
  condition(name: unknown): boolean | string {
    const decided = this.remember(`condition ${scalarText(name)}`, () =>
      this.test(at(this.document, 'Conditions', scalarText(name))),
    );
    return typeof decided === 'boolean' ? decided : placeholder(`if ${scalarText(name)}`, decided);
  }

  resource(name: unknown): unknown {
    return at(this.document, 'Resources', scalarText(name));
  }

  /** Also ends a cycle, which CloudFormation would refuse. */
  private remember(key: string, make: () => unknown): unknown {
    if (!this.known.has(key) && this.steps < MOST_STEPS) {
      this.known.set(key, undefined);
      this.steps += 1;
      this.known.set(key, make());
      this.steps -= 1;
    }
    return this.known.get(key);
  }

  private withLookups(text: string): string {
    return text.replace(UNVERSIONED_PARAMETER, (_, name) => lookupPlaceholder(`SSM ${name}`, this.deploy()));
  }

  private test(expression: unknown): unknown {
    const [name = '', operand] = Object.entries(asMembers(expression))[0] ?? [];
    if (name === 'Condition' || name === 'Fn::Condition') return this.condition(operand);
    if (name === 'Fn::Equals') {
      const [left, right] = asList(this.resolve(operand));
      return isKnown(left) && isKnown(right) ? left === right : [left, right];
    }
    const parts = asList(operand).map((part) => this.test(part));
    const decisive = name === 'Fn::Or';
    if (name === 'Fn::Not') return typeof parts[0] === 'boolean' ? !parts[0] : [name, parts];
    if (name !== 'Fn::And' && name !== 'Fn::Or') return typeof expression === 'boolean' ? expression : [expression];
    if (parts.includes(decisive)) return decisive;
    return parts.every((part) => part === !decisive) ? !decisive : [name, parts];
  }

  private call(name: string, operand: unknown): unknown {
    const parts = [operand].flat();
    const [first, second, third] = parts;
    switch (name) {
      case 'Ref':
        return this.named(this.text(operand));
      case 'Fn::GetAtt':
        return this.named(parts.map((part) => asPlainText(this.resolve(part))).join('.'));
      case 'Fn::Sub':
        return this.substitute(this.text(first), asMembers(this.resolve(second)));
      case 'Fn::If':
        return this.choose(first, second, third);
      case 'Fn::FindInMap':
        return this.findInMap(asList(operand).map((part) => this.resolve(part)));
      case 'Fn::ImportValue':
        return placeholder(`import ${asPlainText(this.resolve(operand))}`, undefined);
      default:
        return this.compute(name, this.resolve(operand));
    }
  }

  /** With a transform, a function may stand where plain CloudFormation takes only text. */
  private text(operand: unknown): string {
    return isRecord(operand) ? asPlainText(this.resolve(operand)) : scalarText(operand);
  }

  private compute(name: string, operand: unknown): unknown {
    const [first, second] = asList(operand);
    if (name === 'Fn::Base64' && typeof operand === 'string')
      return /\{\{| #[\w-]{8}>/.test(operand) ? operand : Buffer.from(operand).toString('base64');
    if (name === 'Fn::Join' && Array.isArray(second)) return joinText(second.map(asPlainText), asPlainText(first));
    if (name === 'Fn::Split' && isKnown(first) && isKnown(second)) return second.split(first);
    if (name === 'Fn::Select' && isKnown(first) && Array.isArray(second)) return second[Number(first)];
    return joinText([placeholder(name, undefined), asPlainText(operand)]);
  }

  /** A parameter, a resource or one of its attributes. */
  private named(name: string): unknown {
    if (name === 'AWS::NoValue') return undefined;
    return this.remember(`name ${name}`, () => {
      const parameter = at(this.document, 'Parameters', name);
      if (!parameter) return reference(name, this.whatReplaces(this.resource(name.split('.')[0])));
      const preset = scalarText(at(parameter, 'Default'));
      const isShown = preset !== '' && scalarText(at(parameter, 'NoEcho')) !== 'true';
      return scalarText(at(parameter, 'Type')).startsWith('AWS::SSM::Parameter::Value')
        ? lookupPlaceholder(`SSM ${isShown ? preset : name}`, this.deploy())
        : placeholder(isShown ? `${name}, by default ${preset}` : name, preset);
    });
  }

  /** A resource that is replaced gets a new id, though it is named alike on both sides. */
  private whatReplaces(resource: unknown): unknown {
    const names = REPLACED_BY.get(scalarText(at(resource, 'Type'))) ?? [];
    return names.map((name) => this.resolve(at(resource, 'Properties', name)));
  }

  private substitute(text: string, variables: Record<string, unknown>): string {
    const parts = text.split(/\$\{([^{}]*)\}/).map((part, index) => {
      if (index % 2 === 0) return part;
      if (part.startsWith('!')) return `\${${part.slice(1)}}`;
      return asPlainText(Object.hasOwn(variables, part) ? variables[part] : this.named(part.trim()));
    });
    return this.withLookups(joinText(parts));
  }

  /** Texts stay readable, so that user data is searched in both branches. */
  private choose(name: unknown, whenTrue: unknown, whenFalse: unknown): unknown {
    const condition = this.condition(name);
    if (typeof condition === 'boolean') return this.resolve(condition ? whenTrue : whenFalse);
    const [yes, no] = [whenTrue, whenFalse].map((branch) => this.resolve(branch));
    const start = placeholder(`if ${scalarText(name)}`, [condition, withoutLookups([yes, no])]);
    return joinText([start, asPlainText(yes), '{{else}}', asPlainText(no)]);
  }

  /** A key that is not known, such as the region, may pick any entry at its level. */
  private findInMap([map, top, second, options]: unknown[]): unknown {
    const pick = (parents: unknown[], key: unknown) =>
      parents.flatMap((parent) => (isKnown(key) ? [at(parent, key)] : Object.values(asMembers(parent))));
    const keys = [map, top, second];
    const mappings = at(this.document, 'Mappings');
    const included = at(mappings, 'Fn::Transform') ?? at(mappings, scalarText(map), 'Fn::Transform');
    const entries = keys.reduce(pick, [mappings]);
    // An entry that the file does not have may be in what a transform includes.
    if (included && entries.every((one) => one === undefined))
      return placeholder(`from ${asPlainText(map)}`, [keys, options, included]);
    const candidates = entries.map((one) => one ?? at(options, 'DefaultValue'));
    if (keys.every(isKnown)) return this.resolve(candidates[0]);
    const shown = candidates.length <= 3 ? `: ${candidates.map(asPlainText).join(' or ')}` : '';
    return placeholder(`from ${asPlainText(map)}${shown}`, [keys, candidates]);
  }
}
