/** How a group in a stack names its template and version. */
import { stringify } from 'safe-stable-stringify';
import type { Choice } from '../../../core/changes/change';
import type { Field } from '../../../core/changes/field';
import { isAlias, type Pitfall } from '../../../core/changes/model';
import { TRAITS } from '../../../core/changes/tools';
import { groupBy } from '../../../core/util/collections';
import { perObject } from '../../../core/util/per-object';
import type { DeclaredLink, Manifest } from '../manifests/manifest';
import { asNumber, asText, at } from '../values';
import { referenceIn } from './resources';
import type { Stack } from './stack';

/** A stack with the launch templates that it declares, by logical id. */
export interface Scope {
  stack: Stack;
  templates: Map<string | undefined, Manifest>;
}

/** The values that a field may have: itself, or the branches of its `Fn::If` that can be taken. */
export function alternatives(field: Field, stack: Stack): Field[] {
  if (!at(field.written, 'Fn::If')) return field.written && !field.isNoValue ? [field] : [];
  const [name, ...branches] = field.get('Fn::If').children();
  const condition = stack.condition(name?.written);
  return branches.filter((_, index) => condition !== (index === 1)).flatMap((branch) => alternatives(branch, stack));
}

const nameKey = (name: Field, stack: Stack): string | undefined => stringify(stack.resolve(name.written));

const templatesByName = perObject(({ stack, templates }: Scope) =>
  groupBy(templates.values(), ({ settings }) => nameKey(settings.get('LaunchTemplateName'), stack)),
);

function findTemplate(id: Field, name: Field, scope: Scope): Manifest | undefined {
  const byId = scope.templates.get(referenceIn(id.written).id);
  const key = nameKey(name, scope.stack);
  return byId ?? (key === undefined ? undefined : templatesByName(scope).get(key)?.[0]);
}

function readVersion(version: Field, template: Manifest | undefined, stack: Stack): Choice['version'] {
  const { id, attribute } = referenceIn(version.written);
  const isOwn = template !== undefined && id === template.resource.name;
  if (isOwn && attribute === 'LatestVersionNumber') return 'latest';
  if (isOwn && attribute === 'DefaultVersionNumber') return 'default';
  const value = stack.resolve(version.written) ?? '$Default';
  return isAlias(value) ? value : asNumber(value);
}

/** `prefix` starts the names of the id and name properties in this block. */
export function readLinks(block: Field, prefix: '' | 'LaunchTemplate', scope: Scope): DeclaredLink[] {
  const { stack, templates } = scope;
  return alternatives(block, stack).flatMap((one) => {
    const [id, name, given] = [one.get(`${prefix}Id`), one.get(`${prefix}Name`), one.get('Version')];
    const versions = alternatives(given, stack);
    return (versions.length > 0 ? versions : [given]).map((version): DeclaredLink => {
      const template = findTemplate(id, name, scope) ?? templates.get(referenceIn(version.written).id);
      const chosen = readVersion(version, template, stack);
      return {
        path: version.path,
        template,
        inAccount: { id: asText(id.value), name: asText(name.value) },
        version: chosen,
        alias: prefix && version.isSet ? { effect: 'refused' } : undefined,
        written: () => ({
          template: stack.resolve([id.written, name.written]),
          // The attribute's text also holds the template's logical id.
          version: chosen ?? stack.resolve(version.written),
        }),
      };
    });
  });
}

/** CloudFormation never moves a template's default, so it stays at 1. */
export function* frozenVersion({ path, template, version }: DeclaredLink, isNodegroup: boolean): Generator<Pitfall> {
  if (!template) return;
  const { name } = template.resource;
  const how = new Map<Choice['version'], string | false>([
    ['default', `follows the default version of ${name}, which CloudFormation never moves`],
    ['$Default', isNodegroup && `names no Version, so it stays on version 1 of ${name}`],
    [1, isNodegroup && `is pinned to version 1 of ${name}`],
  ]).get(version);
  if (!how) return;
  yield {
    rule: 'stale-version',
    severity: 'low',
    path,
    title: `It ${how}, and edits to that template never reach its nodes.`,
    fix: `${TRAITS.cloudformation.followLatest(name)} Leave it if the pin is deliberate, or eksctl manages the upgrades.`,
    evidence: { template: name },
  };
}
