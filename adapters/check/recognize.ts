/** Tells by its content what a file is. */
import { isRecord } from '../../core/util/collections';
import { splitValues } from '../files/json-text';
import { MAX_TEXT_BYTES, TooLarge, Unreadable, WrongKind } from '../files/limits';
import { readCloudFormation } from '../formats/cloudformation';
import { readKubernetes } from '../formats/kubernetes';
import { ManifestFile } from '../formats/manifest-file';
import { holdsKind, mayHoldResources } from '../formats/spotting';
import { asMembers, at, type Members } from '../formats/values';
import { InvalidYaml, TemplateText } from '../formats/yaml';
import { isNamedLikePlan, MAKE_A_PLAN, plansIn, refuseTerraformText, terraformSource } from './plan-files';
import { isErrorMessage, mayBeUnjudged, whyUnjudged } from './unjudged';
import {
  howToRender,
  isCode,
  patchesNodes,
  RENDER_KUSTOMIZATION,
  TEMPLATE_MARK,
  YTT_MARK,
  yieldsNodes,
} from './unrendered';

export type Content =
  | { kind: 'plans'; documents: Members[] }
  /** Kubernetes manifests or a CloudFormation template. There is no `file` when none of it was worth parsing. */
  | { kind: 'manifests'; file?: ManifestFile }
  /** It would yield launch templates or groups. This is a gap, also in a file that was named. */
  | { kind: 'unrendered'; advice: string };

/** Well-formed YAML that is neither a manifest nor a template, such as a chart's values. */
export class OtherYaml extends WrongKind {}

const GIVE_INPUT = 'Give the JSON of a Terraform plan, Kubernetes manifests or a CloudFormation template.';
const NOT_INPUT = `it is not a plan, a manifest or a template. ${GIVE_INPUT}`;
/** `^\s*` would cross line breaks, and so scan a run of blank lines again from each of them. */
const LOOKS_LIKE_INPUT = /^[^\S\r\n]*(- )?"?apiVersion"?:|\bType"?: *["']?AWS::/m;

const isManifest = (document: unknown): boolean =>
  typeof at(document, 'kind') === 'string' && typeof at(document, 'apiVersion') === 'string';

function isTemplate(document: unknown): boolean {
  const { Resources, AWSTemplateFormatVersion } = asMembers(document);
  if (!isRecord(Resources)) return false;
  const hasResource = Object.entries(Resources).some(([name, one]) => at(one, 'Type') || name.startsWith('Fn::'));
  return hasResource || AWSTemplateFormatVersion !== undefined;
}

/** JSON values in a row, as `jq '.items[]'` prints them, become YAML documents. They keep their lines where they can. */
function asDocuments(text: string): string {
  const values = /^\s*\{\s*"/.test(text) && /\}\s*\{/.test(text) ? (splitValues(text) ?? []) : [];
  if (values.length < 2 || !values.every((value) => /^\s*\{/.test(value))) return text;
  return values.map((value, index) => (index ? value.replace(/^(\s*)\n|^/, '$1\n--- ') : value)).join('');
}

const isOtherKind = (document: string): boolean =>
  /^kind: /m.test(document) && !mayHoldResources(document) && !TEMPLATE_MARK.test(document) && !mayBeUnjudged(document);

/** Blanks the documents of other kinds. Their lines and separators stay, so the rest keep their line numbers and comments. */
const withoutOtherKinds = (text: string): string =>
  text
    .split(/^(?=---\s)/m)
    .map((document) => (isOtherKind(document) ? document.replace(/^(?!---\s).+/gm, '') : document))
    .join('');

function unrendered(name: string, text: string): Content {
  const advice = howToRender(name, text);
  if (yieldsNodes(name, text)) return { kind: 'unrendered', advice };
  throw new WrongKind(advice);
}

/** Why a file that parses, and holds no manifest or template, cannot be checked. */
function refuseOtherContent(name: string, text: string, documents: unknown[]): never {
  refuseTerraformText(text);
  const resourceTypes = documents.flatMap((document) => Object.keys(asMembers(at(document, 'resource'))));
  if (resourceTypes.some((type) => type.startsWith('aws_'))) throw terraformSource();
  const isYaml =
    /\.ya?ml$/i.test(name) && !/^\s*([[{]|null\b)/.test(text) && documents.every((one) => typeof one === 'object');
  throw new (isYaml ? OtherYaml : WrongKind)(NOT_INPUT);
}

function readManifests(name: string, text: string, isNamed: boolean): Content {
  const file = new ManifestFile(name, asDocuments(isNamed ? text : withoutOtherKinds(text)));
  const { documents } = file.yaml;
  if (documents.some(isErrorMessage))
    throw new (holdsKind(text) ? Unreadable : WrongKind)(
      `it holds an error message, so the command that wrote it failed. ${GIVE_INPUT}`,
    );
  for (const document of documents) {
    readCloudFormation(document, file);
    readKubernetes(document, file);
  }
  const holdsResources = file.manifests.length > 0;
  for (const document of documents) {
    const refusal = whyUnjudged(document, text);
    if (refusal && !(holdsResources && refusal instanceof WrongKind)) throw refusal;
    if (patchesNodes(document)) {
      if (!holdsResources) return { kind: 'unrendered', advice: RENDER_KUSTOMIZATION };
      file.unread.push({ line: file.yaml.lines.firstLine(document), message: RENDER_KUSTOMIZATION });
    }
  }
  const isInput = isNamed
    ? documents.flat().some((one) => isManifest(one) || isTemplate(one))
    : LOOKS_LIKE_INPUT.test(text);
  if (holdsResources || isInput) return { kind: 'manifests', file };
  // Code may parse as one long text, and so may a template that was saved as a JSON string.
  if (documents.some((one) => typeof one === 'string' && holdsKind(one)))
    throw new Unreadable(
      'it is one long text with manifests or a template inside. If it is a JSON string, take them out with `jq -r`.',
    );
  return refuseOtherContent(name, text, documents);
}

function recognizeText(name: string, text: string, isNamed: boolean): Content {
  if (isCode(name) || YTT_MARK.test(text)) return unrendered(name, text);
  try {
    return readManifests(name, text, isNamed);
  } catch (error) {
    if (error instanceof TemplateText) return unrendered(name, text);
    if (!(error instanceof InvalidYaml)) throw error;
    if (!/^\s*[[{]\s*["{]\s*"?\w+"/.test(text) && TEMPLATE_MARK.test(text)) return unrendered(name, text);
    refuseTerraformText(text);
    const concernsNodes = holdsKind(text, name) || mayBeUnjudged(text);
    throw new (concernsNodes ? Unreadable : WrongKind)(
      LOOKS_LIKE_INPUT.test(text) ? error.message : `${error.message} ${GIVE_INPUT}`,
    );
  }
}

function recognizeContent(name: string, text: string, isNamed: boolean): Content {
  const documents = plansIn(name, text);
  if (documents.length > 0) return { kind: 'plans', documents };
  if (text.includes('\0')) throw new WrongKind('it is not text. If it is an archive, unpack it first.');
  if (text.trim() === '') throw new WrongKind('it is empty. The command that wrote it may have failed.');
  // Parsing is most of the work. So of a file that was only found, only what may be of interest is parsed.
  if (!isNamed && !mayHoldResources(text) && !holdsKind(text, name) && !mayBeUnjudged(text) && !isNamedLikePlan(name)) {
    if (LOOKS_LIKE_INPUT.test(text) && !TEMPLATE_MARK.test(text)) return { kind: 'manifests' };
    throw new WrongKind(NOT_INPUT);
  }
  if (text.length > MAX_TEXT_BYTES) throw new TooLarge(MAX_TEXT_BYTES);
  return recognizeText(name, text.replace(/\r\n?/g, '\n'), isNamed);
}

/** What a failed command leaves behind: nothing, a line of text, or an API's short error. A script or a zip file is neither. */
function isFailedOutput(text: string): boolean {
  if (text.length >= 4096 || /^(#!|PK)/.test(text)) return false;
  const isJson = /^\s*[[{]/.test(text);
  return isJson ? /^\s*\{\s*(\}|"(errors?|message)")/i.test(text) : /^\s*$|error|failed|denied|not found/i.test(text);
}

/**
 * Throws `WrongKind` for a file that has nothing to do with nodes, which a walk skips, and `Unreadable` for one that
 * may have, which is a gap.
 */
export function recognize(name: string, text: string, isNamed: boolean): Content {
  try {
    return recognizeContent(name, text, isNamed);
  } catch (error) {
    if (error instanceof WrongKind && !isNamed && isNamedLikePlan(name) && isFailedOutput(text))
      throw new Unreadable(`it is named like a plan, but is empty or holds an error message. ${MAKE_A_PLAN}`);
    throw error;
  }
}
