/** Finds the resources in a Kubernetes document: at its top, in a List, in a Composition, a kro graph or an Object. */
import { once } from 'es-toolkit';
import { Field } from '../../core/changes/field';
import { scalarText } from '../../core/changes/model';
import { isRecord } from '../../core/util/collections';
import { annotatedDirectives } from './directives';
import { KUBERNETES_KINDS } from './kinds';
import { withExpressions } from './kro';
import type { ManifestFile } from './manifest-file';
import { annotation, type Kind, type Manifest } from './manifests/manifest';
import { type IncomingPatch, manifestPatches, patchReader, withPatches } from './patches';
import { isForOtherCloud, mentionsKind, resemblesKind } from './spotting';
import { asBlock, asList, asMembers, asRegion, asTags, asText, at, type Members } from './values';

/** What a resource takes from those that enclose it. */
interface Inherited extends Pick<Manifest, 'published'> {
  /** An Object around it only observes, or is paused. */
  isHalted: boolean;
  patches: IncomingPatch[];
  directives: string[];
  /** In a Composition or a kro graph: the entry's name, and that of the whole. */
  entry?: { name: string; composition: string };
  /** In a kro graph: its schema, and the entry's `includeWhen` and `forEach`. */
  graph?: { schema: Members; conditions: Members };
}

const PACKAGE = /(?:^|\/)(provider-[\w-]+):v?(\d+\.\d+\.\d+)/;
/** It serves `*.aws.crossplane.io`, and its releases say nothing about provider-upjet-aws. */
const OLDER_PROVIDER = /\bcrossplane(-contrib)?\/provider-aws:/;

const groupOf = ({ apiVersion }: Members): string | undefined => scalarText(apiVersion).split('/')[0];

const knownKind = (object: Members): Kind | undefined =>
  KUBERNETES_KINDS.get(`${groupOf(object)}/${scalarText(object.kind)}`);

const manifestName = ({ kind, metadata }: Members): string =>
  asText(at(metadata, 'name') ?? at(metadata, 'generateName')) ?? `unnamed ${scalarText(kind)}`;

const annotationsOn = (object: Members): string[] => annotatedDirectives(at(object, 'metadata', 'annotations'));

/** What the resource's controller may do. A required patch may give any policy, so nothing is sure then. */
function permissions(root: Field, outer: Inherited): Pick<Manifest, 'creates' | 'updates'> {
  const isOn = (name: string) => scalarText(annotation({ root }, name).written) === 'true';
  const policies = root.get('spec', 'managementPolicies');
  const isHalted =
    outer.isHalted ||
    isOn('crossplane.io/paused') ||
    isOn('services.k8s.aws/read-only') ||
    annotation({ root }, 'cluster.x-k8s.io/paused').written !== undefined ||
    policies.replacements.some(({ required }) => required);
  const allows = (action: string) =>
    !isHalted && (!Array.isArray(policies.written) || policies.written.some((one) => one === '*' || one === action));
  return { creates: allows('Create'), updates: allows('Update') };
}

function applied(object: Members, settings: Field, { patches, graph }: Inherited): Members {
  const patched = withPatches(object, patches);
  // A patch may give all of the settings at once.
  const members = asBlock(at(patched, ...settings.path) ?? at(patched, 'spec'), settings.name);
  return graph ? asMembers(withExpressions({ ...members, ...graph.conditions }, graph.schema)) : members;
}

function readResource(object: Members, { tool, type, read }: Kind, outer: Inherited, file: ManifestFile): void {
  const root = new Field(object, outer.patches);
  const settings = tool === 'crossplane' ? root.get('spec', 'forProvider') : root.get('spec');
  const name = outer.entry?.name ?? manifestName(object);
  const scope = outer.entry?.composition ?? asText(at(object, 'metadata', 'namespace'));
  file.add(object, [...outer.directives, ...annotationsOn(object)], {
    resource: { type, id: scope ? `${scope}/${name}` : name, name },
    identity: JSON.stringify([groupOf(object), object.kind, scope, name]),
    tool,
    read,
    region: asRegion(settings.get('region').value ?? annotation({ root }, 'services.k8s.aws/region').value),
    tags: asTags(at(settings.written, 'tags') ?? at(settings.written, 'tag') ?? at(settings.written, 'additionalTags')),
    apiVersion: scalarText(object.apiVersion),
    kind: scalarText(object.kind),
    scope,
    root,
    settings,
    applied: once(() => applied(object, settings, outer)),
    sources: [object, outer.patches, ...Object.values(outer.graph ?? {})],
    published: outer.published,
    ...permissions(root, outer),
  });
}

function readEntries(holder: unknown, composition: string, outer: Inherited, file: ManifestFile): void {
  const patchesOf = patchReader(at(holder, 'patchSets'));
  for (const [index, entry] of asList(at(holder, 'resources')).entries()) {
    const base = at(entry, 'base');
    const name = asText(at(entry, 'name') ?? at(base, 'metadata', 'name')) ?? `${composition}[${index}]`;
    const directives = [...outer.directives, ...file.comments.inBlock(file.yaml.lines.firstLine(entry))];
    readObject(base, { isHalted: outer.isHalted, ...patchesOf(entry), directives, entry: { name, composition } }, file);
  }
}

/** A step that is no list of bases runs code, and only its output could be judged. */
function readStep(step: unknown, composition: string, outer: Inherited, file: ManifestFile): void {
  const input = at(step, 'input');
  const label = `Step ${asText(at(step, 'step')) ?? '(no name)'} of Composition ${composition}`;
  const message = `${label} makes templates or groups in code. Check what \`crossplane render\` prints.`;
  if (asList(at(input, 'resources')).some((entry) => at(entry, 'base'))) readEntries(input, composition, outer, file);
  else if (codeIn(input).some(mentionsKind)) file.unread.push({ line: file.yaml.lines.firstLine(step), message });
}

/** Texts that are more than one word, as a selector's `kind` is. */
function codeIn(value: unknown): string[] {
  if (typeof value === 'string') return /\s/.test(value) ? [value] : [];
  return typeof value === 'object' && value ? Object.values(value).flatMap(codeIn) : [];
}

/** A directive above a Composition or a graph, or among its annotations, applies to all its entries. */
function directivesFor(object: Members, file: ManifestFile): string[] {
  const line = file.yaml.lines.firstLine(object) ?? 1;
  return [...file.comments.between(line, line), ...annotationsOn(object)];
}

function readComposition(object: Members, { isHalted }: Inherited, file: ManifestFile): void {
  const inner = { isHalted, patches: [], directives: directivesFor(object, file) };
  readEntries(object.spec, manifestName(object), inner, file);
  for (const step of asList(at(object, 'spec', 'pipeline'))) readStep(step, manifestName(object), inner, file);
}

/** An entry with an `externalRef` has no template, since kro only reads that resource. */
function readGraph(object: Members, { isHalted }: Inherited, file: ManifestFile): void {
  const composition = manifestName(object);
  const schema = asMembers(at(object, 'spec', 'schema'));
  for (const [index, entry] of asList(at(object, 'spec', 'resources')).entries()) {
    const { id, template, includeWhen, forEach } = asMembers(entry);
    const inner = {
      isHalted,
      patches: [],
      directives: [...directivesFor(object, file), ...file.comments.inBlock(file.yaml.lines.firstLine(entry))],
      entry: { name: asText(id) ?? `${composition}[${index}]`, composition },
      graph: { schema, conditions: { includeWhen, forEach } },
    };
    readObject(template, inner, file);
  }
}

/** A reference names a kind too, but has no `spec`. */
function holdsResource(value: unknown): boolean {
  if (isRecord(value) && value.spec && knownKind(value)?.read) return true;
  return typeof value === 'object' && !!value && Object.values(value).some(holdsResource);
}

/** provider-kubernetes. Once its Object has made the resource, the resource's own policies count. */
function readWrapped(object: Members, outer: Inherited, file: ManifestFile): void {
  const { creates, updates } = permissions(new Field(object, outer.patches), outer);
  const inner = {
    isHalted: !creates && !updates,
    patches: manifestPatches(object, outer.patches),
    directives: [...outer.directives, ...annotationsOn(object)],
    entry: outer.entry,
    graph: outer.graph,
  };
  readObject(at(object, 'spec', 'forProvider', 'manifest'), inner, file);
}

function readObject(object: unknown, outer: Inherited, file: ManifestFile): void {
  if (!isRecord(object)) return;
  const [known, group, kind] = [knownKind(object), groupOf(object), scalarText(object.kind)];
  if (known) readResource(object, known, outer, file);
  else if (kind.endsWith('List')) {
    for (const item of asList(object.items))
      readObject(item, { ...outer, directives: file.comments.inBlock(file.yaml.lines.firstLine(item)) }, file);
  } else if (group === 'apiextensions.crossplane.io' && /^Composition(Revision)?$/.test(kind)) {
    readComposition(object, outer, file);
  } else if (group === 'kro.run' && /^ResourceG(roup|raphDefinition)$/.test(kind)) {
    readGraph(object, outer, file);
  } else if (kind === 'Object' && /^kubernetes(\.m)?\.crossplane\.io$/.test(group ?? '')) {
    readWrapped(object, outer, file);
  } else if (group === 'pkg.crossplane.io' && kind === 'Provider') {
    const image = scalarText(at(object, 'spec', 'package'));
    const [, name, release] = image.match(PACKAGE) ?? [];
    if (name && !OLDER_PROVIDER.test(image)) file.providers.push({ name, release: `v${release}` });
  } else if ((resemblesKind(kind) && !isForOtherCloud(group ?? '')) || (kind && holdsResource(object))) {
    file.foreign.add(`${kind} of ${scalarText(object.apiVersion) || 'no apiVersion'}`);
  }
}

export function readKubernetes(document: unknown, file: ManifestFile): void {
  const directives = file.comments.inDocument(file.yaml.lines.firstLine(document));
  for (const object of [document].flat()) readObject(object, { isHalted: false, patches: [], directives }, file);
}
