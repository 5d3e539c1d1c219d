/** The Kubernetes manifests that a plan applies, through `kubectl_manifest`, `kubernetes_manifest` or `helm_release`. */
import { uniq } from 'es-toolkit';
import type { ChangeSet } from '../../../core/changes/change';
import { dotted, type Path, scalarText } from '../../../core/changes/model';
import { placeholder } from '../../../core/changes/placeholders';
import { Unreadable } from '../../files/limits';
import { readKubernetes } from '../kubernetes';
import { ManifestFile } from '../manifest-file';
import { compareSides } from '../manifests/compare';
import type { Manifest } from '../manifests/manifest';
import { pairManifests } from '../manifests/pairs';
import { holdsKind, isForOtherCloud, mayHoldResources } from '../spotting';
import { asList, asMembers, asText, at, type Members } from '../values';
import { TemplateText } from '../yaml';
import type { PlanContext } from './context';
import { type PlanEntry, replaceUnknowns, UNKNOWN } from './entries';

/** The attribute that holds the manifests. A Helm release has it only with the provider's `manifest` experiment. */
export const MANIFEST_ATTRIBUTES = new Map<unknown, string>([
  ['kubectl_manifest', 'yaml_body'],
  ['kubernetes_manifest', 'manifest'],
  ['helm_release', 'manifest'],
]);

const attributeOf = ({ type }: PlanEntry): string => MANIFEST_ATTRIBUTES.get(type) ?? '';

/** No two unknown values are taken to be the same. */
const unknownValue = (path: Path): string => placeholder('not known until the apply', path);

function parse(entry: PlanEntry, side: Members): Manifest[] {
  const value = side[attributeOf(entry)];
  const text = value === UNKNOWN ? '' : (asText(value) ?? JSON.stringify(replaceUnknowns(value, unknownValue)) ?? '');
  if (!mayHoldResources(text)) return [];
  // Resources refer to each other within one module and one key of `for_each` first, as if that were their file.
  const file = new ManifestFile(`${entry.module}/${entry.address.match(/\[[^\]]*\]$/) ?? ''}`, text);
  for (const document of file.yaml.documents)
    readKubernetes(entry.type === 'helm_release' ? Object.values(asMembers(document)) : document, file);
  return file.manifests;
}

/** The provider marks all of `yaml_body` as sensitive, and shows it again without `sensitive_fields` in `yaml_body_parsed`. */
function isSensitive(entry: PlanEntry, path: Path): boolean {
  const { type, before, after } = entry;
  if (type === 'kubernetes_manifest') return entry.isSensitive('manifest', ...path);
  const isShown =
    type === 'kubectl_manifest' && asText(after.yaml_body_parsed) && !entry.isSensitive('yaml_body_parsed');
  const masked = [before, after]
    .flatMap((side) => asList(side.sensitive_fields))
    .map((field) => `${scalarText(field)}.`);
  const own = `${dotted(path)}.`;
  return (
    (!isShown && entry.isSensitive(attributeOf(entry))) ||
    masked.some((field) => field.startsWith(own) || own.startsWith(field))
  );
}

function manifestsOf(entry: PlanEntry, context: PlanContext): { before: Manifest[]; after: Manifest[] } {
  const attribute = attributeOf(entry);
  const before = parse(entry, entry.before);
  // When the whole text is unknown, it is the old one with an unknown edit.
  const edited = (old: Manifest): Manifest => ({
    ...old,
    sources: [...old.sources, { attribute }],
    applied: () => ({ ...old.applied(), [attribute]: unknownValue([]) }),
  });
  const after = entry.after[attribute] === UNKNOWN ? before.map(edited) : parse(entry, entry.after);
  const { locate, directives } = context.resourceChange(entry);
  function inPlan(manifest: Manifest, side: 'old' | 'new'): Manifest {
    const name = entry.type === 'helm_release' ? `${entry.address}/${manifest.resource.name}` : entry.address;
    return {
      ...manifest,
      resource: { ...manifest.resource, id: name, name },
      identity: `${entry.address} ${entry.action === 'replace' ? side : ''} ${manifest.identity}`,
      locate: () => locate([attribute]),
      directives: () => [...directives(), ...manifest.directives()],
      isSensitive: (path) => isSensitive(entry, path),
    };
  }
  return { before: before.map((one) => inPlan(one, 'old')), after: after.map((one) => inPlan(one, 'new')) };
}

/** An edited release that is not rendered in the plan, and whose chart or values are about nodes. */
function isUnrendered({ type, action, before, after }: PlanEntry): boolean {
  if (type !== 'helm_release' || action === 'keep' || action === 'create' || asText(before.manifest)) return false;
  const text = [before, after]
    .flatMap((side) => [side.chart, ...asList(side.values), ...asList(side.set).map((one) => at(one, 'name'))])
    .map(scalarText)
    .join('\n');
  return holdsKind(text) || (/node.?class/i.test(text) && !isForOtherCloud(text));
}

const askForRendered = ({ address }: PlanEntry): string =>
  `The plan does not hold the manifests of ${address}. Check what \`helm template\` prints before and after the change, with --base.`;

/** `unread` has a sentence for each resource whose manifests could not be judged. */
export function readManifests(
  entries: PlanEntry[],
  context: PlanContext,
): Pick<ChangeSet, 'changes' | 'base'> & { unread: string[] } {
  const unread = entries.filter(isUnrendered).map(askForRendered);
  const sides = entries.flatMap((entry) => {
    try {
      return manifestsOf(entry, context);
    } catch (error) {
      if (!(error instanceof Unreadable || error instanceof TemplateText)) throw error;
      unread.push(`The manifest of ${entry.address} cannot be read: ${error.message || 'it is template text.'}`);
      return [];
    }
  });
  const [before, after] = [sides.flatMap((side) => side.before), sides.flatMap((side) => side.after)];
  const { pairs, gaps } = pairManifests(before, after);
  return {
    ...compareSides(pairs, { manifests: before, providers: [] }, { manifests: after, providers: [] }),
    unread: [...unread, ...uniq(gaps.map(({ message }) => message))],
  };
}
