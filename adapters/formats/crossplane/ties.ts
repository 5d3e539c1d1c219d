/** Which declared template a group names, and which of its versions. */
import type { Choice } from '../../../core/changes/change';
import type { Field } from '../../../core/changes/field';
import { isAlias } from '../../../core/changes/model';
import { copiedFrom } from '../kro';
import { finder, keyOf } from '../manifests/finder';
import type { DeclaredLink, Manifest, Side } from '../manifests/manifest';
import { asMembers, asNumber, asText, at } from '../values';
import { externalName } from './settings';

/** The same placeholder or patch gives the same name, but only within one file or Composition. */
function handle(kind: string, field: Field, { file, scope }: Manifest): string[] {
  if (field.replacements.length > 0) return keyOf(kind, field.replacements.at(-1)?.source, scope);
  return keyOf(kind, field.written, field.value === undefined ? file : 'anywhere');
}

const templateName = ({ settings }: Manifest): Field =>
  settings.get('launchTemplateName').isSet ? settings.get('launchTemplateName') : settings.get('name');

/** The ways in which a group could name this template. */
function handlesOffered(template: Manifest): string[] {
  const { resource, tool, root, scope, published = new Map() } = template;
  if (resource.type !== 'launch-template' || tool === 'cloudformation') return [];
  const labels = root.get('metadata', 'labels').children();
  return [
    ...handle('name', templateName(template), template),
    ...[externalName(template), root.get('status', 'atProvider', 'id')].flatMap((id) => handle('id', id, template)),
    ...handle('object', root.get('metadata', 'name'), template),
    ...keyOf('entry', scope, resource.name),
    ...[...published.keys()].flatMap((target) => keyOf('published', scope, target)),
    ...keyOf('sibling', scope),
    ...labels.flatMap(({ name, written }) => keyOf('label', name, written)),
  ];
}

const templates = finder(handlesOffered);

/** A Composition's patches, or a kro expression, may copy a field of the template into this one. */
const handlesCopied = (field: Field, { scope }: Manifest): string[] => [
  ...keyOf('entry', scope, copiedFrom(field.written)?.id),
  ...field.replacements.flatMap(({ source }) => keyOf('published', scope, source)),
];

function findTemplate(group: Manifest, [id, name, version]: [Field, Field, Field], block: Field, side: Side) {
  const pointers = (suffix: string) => [id, name].map((field) => block.get(`${field.name}${suffix}`));
  const selector = pointers('Selector').find(({ isSet }) => isSet)?.written;
  const labels = Object.entries(asMembers(at(selector, 'matchLabels')));
  const wanted = [
    ...[id, name, version].flatMap((field) => handlesCopied(field, group)),
    ...handle('id', id, group),
    ...handle('name', name, group),
    ...pointers('Ref').flatMap((ref) =>
      [ref.get('name'), ref.get('from', 'name')].flatMap((one) => handle('object', one, group)),
    ),
    ...(at(selector, 'matchControllerRef') === true
      ? keyOf('sibling', group.scope)
      : keyOf('label', ...(labels[0] ?? [false]))),
  ];
  const fits = ({ region, root }: Manifest) =>
    (!region || !group.region || region === group.region) &&
    labels.every(([label, value]) => root.get('metadata', 'labels', label).written === value);
  return templates(side)(group, wanted, fits);
}

function readVersion(version: Field, template: Manifest | undefined): Choice['version'] {
  if (isAlias(version.written) && version.holds(isAlias)) return version.written;
  const copied = [
    copiedFrom(version.written)?.field,
    ...version.replacements.map(({ source = '' }) => template?.published?.get(source)),
  ];
  if (copied.some((field) => field?.endsWith('.latestVersion'))) return 'latest';
  if (copied.some((field) => field?.endsWith('.defaultVersion'))) return 'default';
  return version.mayBeSet ? asNumber(version.value) : '$Default';
}

/** `block` names a template. `values` is the same block with placeholders, which shows an edit of a patch. */
export function readLink(group: Manifest, block: Field, values: () => unknown, side: Side): DeclaredLink {
  // In a mixed policy the names have a prefix, and in the classic provider's Auto Scaling group they always do.
  const prefix =
    block.name.endsWith('Specification') || ['Id', 'Name'].some((end) => block.get(`launchTemplate${end}`).isSet);
  const [id, name] = prefix
    ? [block.get('launchTemplateId'), block.get('launchTemplateName')]
    : [block.get('id'), block.get('name')];
  const version = block.get('version');
  const template = findTemplate(group, [id, name, version], block, side);
  const isReferenced = ['versionRef', 'versionSelector'].some((one) => block.get(one).isSet);
  const chosen = isReferenced && !version.isSet ? undefined : readVersion(version, template);
  return {
    path: version.path,
    template,
    inAccount: { id: asText(id.value), name: asText(name.value) },
    version: chosen,
    written: () => ({
      template: [at(values(), id.name), at(values(), name.name)],
      version: chosen ?? at(values(), 'version'),
    }),
  };
}
