/** Tells by its content what a file is. */
import { stripVTControlCharacters } from 'node:util';
import { isRecord } from '../../core/util/collections';
import { MAX_NESTING, nestsTooDeep } from '../files/json-text';
import { MAX_TEXT_BYTES, TooLarge, Unreadable, WrongKind } from '../files/limits';
import { readCloudFormation } from '../formats/cloudformation';
import { readKubernetes } from '../formats/kubernetes';
import { ManifestFile } from '../formats/manifest-file';
import { holdsKind, mayHoldResources } from '../formats/spotting';
import { asMembers, type Members } from '../formats/values';
import { TemplateText } from '../formats/yaml';

type Recognized =
  | { kind: 'plan'; document: Members }
  | { kind: 'manifests'; file: ManifestFile }
  /** Helm or other template text that would yield templates or groups. */
  | { kind: 'template' }
  | { kind: 'other' };

export const MAKE_A_PLAN =
  'Run `terraform plan -out plan.out`, then `terraform show -json plan.out | ltaudit check -`.';

const wrongKind = (what: string) => new WrongKind(`it is ${what}. ${MAKE_A_PLAN}`);

const PLAN_TEXT =
  /^((Terraform|OpenTofu) (will perform|used the selected|planned the)|No changes\. |Plan: \d+ to |Changes to Outputs:|\S+: Refreshing state\.\.\.)/m;
const HCL_BLOCK = /^(resource|data|module|provider|variable|output|locals|terraform)( +"?[\w-]+"?){0,2} *\{/m;
/** Go, Jinja, ERB or Terraform template marks before any quote or comment on their line. */
const TEMPLATE_MARK = /^[^#'"\n]*(\{[{%]|<%|%\{)/m;
const YTT_MARK = /(^|[:-] +)#@ /m;

function parseJson(text: string): unknown {
  if (nestsTooDeep(text)) throw new Unreadable(`it nests deeper than ${MAX_NESTING} levels.`);
  try {
    return JSON.parse(text);
  } catch {
    // The parser's message is dropped because it quotes the file.
    return undefined;
  }
}

const STATE_KEYS = ['format_version', 'terraform_version', 'values', 'checks'];
/** What is left of a plan that was cut off, edited or wrapped in other text. */
const PLAN_REMAINS = /^\s*\{\s*"format_version"|"planned_values"\s*:/;

/** One of Terraform's own JSON documents, of which only a whole plan can be checked. */
function terraformDocument(text: string): Members | undefined {
  if (/^\s*\{\s*"@level"/.test(text)) throw wrongKind('the log of `plan -json`, which holds no values');
  if (!/"(format_version|terraform_version|planned_values)"/.test(text)) return undefined;
  const document = /^\s*\{/.test(text) ? parseJson(text) : undefined;
  const keys = Object.keys(asMembers(document));
  if (isRecord(document) && keys.includes('format_version')) {
    if (document.errored === true)
      throw new Unreadable('the plan errored, so it is partial. Mend the error and plan again.');
    if (keys.includes('planned_values') || keys.includes('resource_changes')) return document;
    if (keys.every((key) => STATE_KEYS.includes(key))) throw wrongKind('state, which shows no changes');
    return undefined;
  }
  if (keys.includes('lineage')) throw wrongKind('state, which shows no changes');
  if (!PLAN_REMAINS.test(text)) return undefined;
  throw new Unreadable(
    'it is not one whole plan in valid JSON. It may be cut off or edited, or a wrapper may have printed around it (set `terraform_wrapper: false` in GitHub Actions). Save what `terraform show -json PLANFILE` prints, and nothing else.',
  );
}

function refuseOtherText(name: string, text: string): void {
  if (text.trim() === '' && !/\.ya?ml$/i.test(name))
    throw new WrongKind('it is empty. The command that made it may have failed.');
  if (PLAN_TEXT.test(stripVTControlCharacters(text))) throw wrongKind("a plan's text, which leaves values out");
  if (HCL_BLOCK.test(text)) throw wrongKind('Terraform source, which does not show what would change');
}

function readManifests(name: string, text: string): Recognized {
  const template = (): Recognized => ({ kind: holdsKind(text) ? 'template' : 'other' });
  if (YTT_MARK.test(text)) return template();
  let file: ManifestFile;
  try {
    file = new ManifestFile(name, text);
  } catch (error) {
    if (error instanceof TemplateText || TEMPLATE_MARK.test(text)) return template();
    throw error;
  }
  for (const document of file.yaml.documents) {
    if (Object.keys(asMembers(asMembers(document).resource)).some((type) => type.startsWith('aws_')))
      throw wrongKind('Terraform source, which does not show what would change');
    readCloudFormation(document, file);
    readKubernetes(document, file);
  }
  // Code such as KCL or CUE may parse as one long text.
  const isCode = file.yaml.documents.some((document) => typeof document === 'string' && holdsKind(document));
  return isCode ? { kind: 'template' } : { kind: 'manifests', file };
}

const isOtherKind = (document: string): boolean =>
  /^kind: /m.test(document) && !mayHoldResources(document) && !TEMPLATE_MARK.test(document);

/** Their lines stay, empty, so that the others keep their numbers. */
const withoutOtherKinds = (text: string): string =>
  text
    .split(/^(?=---\s)/m)
    .map((document) => (isOtherKind(document) ? document.replace(/.+/g, '') : document))
    .join('');

/** Parsing is most of the work. So of a file that was found, and not named, only what may be of interest is parsed. */
export function recognize(name: string, text: string, isNamed: boolean): Recognized {
  if (text.startsWith('PK\x03\x04')) throw wrongKind('a saved plan or another zip file');
  if (text.includes('\0')) throw new WrongKind('it is not text. If it is compressed, unpack it first.');
  const plan = terraformDocument(text);
  if (plan) return { kind: 'plan', document: plan };
  if (!isNamed && !mayHoldResources(text) && !holdsKind(text)) return { kind: 'other' };
  if (text.length > MAX_TEXT_BYTES) throw new TooLarge(MAX_TEXT_BYTES);
  if (isNamed) refuseOtherText(name, text);
  try {
    const lines = text.replace(/\r\n?/g, '\n');
    return readManifests(name, isNamed ? lines : withoutOtherKinds(lines));
  } catch (error) {
    if (error instanceof Unreadable && !isNamed && !holdsKind(text)) return { kind: 'other' };
    throw error;
  }
}
