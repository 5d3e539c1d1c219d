/** Tells a whole plan from the other things that Terraform writes, and from what is left of a plan after an accident. */
import { basename } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { isRecord } from '../../core/util/collections';
import { MAX_NESTING, parseJson, splitValues } from '../files/json-text';
import { Unreadable, WrongKind } from '../files/limits';
import { asMembers, type Members } from '../formats/values';

export const MAKE_A_PLAN =
  'Run `terraform plan -out plan.out`, then `terraform show -json plan.out | ltaudit check -`.';
const SAVE_IT_WHOLE = 'Save all that `terraform show -json PLANFILE` prints, and nothing else.';

/** A plan in a form that cannot be judged. In a folder it is a gap, unless the folder has a plan's JSON too. */
export class PlanInOtherForm extends WrongKind {}

const PLAN_NAME = /(^|[^a-z]|tf)plan(?![a-z])/i;
const NODE_TYPES = /aws_(launch_template|eks_node_group|autoscaling_group)|EC2NodeClass/;
const PLAN_TEXT =
  /^((Terraform|OpenTofu) (will perform|used the selected|planned the)|No changes\. |Plan: \d+ to |Changes to Outputs:|\S+: Refreshing state\.\.\.)/m;
const HCL_BLOCK = /^(resource|data|module|provider|variable|output|locals|terraform)( +"?[\w-]+"?){0,2} *\{/m;
const STATE_KEYS = ['format_version', 'terraform_version', 'values', 'checks'];
/** Keys that only a plan has, also with their quotes escaped. */
const PLAN_KEY = /"(planned_values|resource_changes)\\?"\s*:|"after_unknown\\?"\s*:/;

/** Such as `plan.json`, `tfplan` or `prod.tfplan.json`. */
export const isNamedLikePlan = (path: string): boolean =>
  PLAN_NAME.test(basename(path)) && /^[^.]*$|\.(json|out|bin|binary|cache|(tf)?plan)(\.gz)?$/i.test(basename(path));

const notAPlan = (what: string, Kind = WrongKind): WrongKind => new Kind(`it is ${what}. ${MAKE_A_PLAN}`);

export const terraformSource = (): WrongKind => notAPlan('Terraform source, which does not show what would change');

/** Terraform leaves `resource_changes` out only when no resource is planned. */
function isWholePlan(document: unknown): document is Members {
  if (!isRecord(document) || !('format_version' in document)) return false;
  if ('resource_changes' in document) return true;
  return (
    'planned_values' in document &&
    'configuration' in document &&
    !NODE_TYPES.test(JSON.stringify(document.planned_values))
  );
}

function whyNotWhole(document: unknown): string {
  if (typeof document === 'string') return 'it is a plan inside a JSON string. Take it out with `jq -r`.';
  if (document !== undefined)
    return `it is not one whole plan, but part of one or other JSON around one. ${SAVE_IT_WHOLE}`;
  return `it is not one whole plan in valid JSON. It may be cut off or edited, or a wrapper may have printed around it (set \`terraform_wrapper: false\` in GitHub Actions). ${SAVE_IT_WHOLE}`;
}

/** The plans in a text: one, or several printed in a row. None when it is another kind of file. */
export function plansIn(name: string, text: string): Members[] {
  if (text.startsWith('PK\x03\x04')) {
    const isSavedPlan = text.slice(0, 100).includes('tfplan');
    throw notAPlan('a saved plan or another zip file', isSavedPlan ? PlanInOtherForm : WrongKind);
  }
  if (/^\s*\{\s*"@level"/.test(text))
    throw notAPlan(
      'the log of `plan -json`, which holds no values',
      NODE_TYPES.test(text) ? PlanInOtherForm : WrongKind,
    );
  const hasPlanKeys = PLAN_KEY.test(text);
  if (!hasPlanKeys && !/"(format_version|terraform_version)"/.test(text)) return [];
  // YAML or code may quote a plan.
  if (!/^[^\S\r\n]*[[{"]/m.test(text)) return [];
  const documents = splitValues(text)?.map(parseJson);
  if (!documents) throw new Unreadable(`it nests deeper than ${MAX_NESTING} levels.`);
  if (documents.some((document) => asMembers(document).errored === true))
    throw new Unreadable('the plan errored, so it is partial. Fix the error and plan again.');
  if (documents.every(isWholePlan)) return documents;

  const odd = documents.find((document) => !isWholePlan(document));
  const keys = Object.keys(asMembers(odd));
  if (keys.includes('lineage') || (keys.includes('format_version') && keys.every((key) => STATE_KEYS.includes(key)))) {
    const mayBeMeantAsPlan = documents.length > 1 || isNamedLikePlan(name);
    throw notAPlan('state, which shows no changes', mayBeMeantAsPlan ? Unreadable : WrongKind);
  }
  // What is missing from a plan that was cut off may be anything.
  const isCutOff = odd === undefined && /^\s*\{\s*"format_version"/.test(text);
  if (isCutOff || (hasPlanKeys && NODE_TYPES.test(text) && !/^apiVersion:/m.test(text)))
    throw new Unreadable(whyNotWhole(odd));
  if (hasPlanKeys && (odd !== undefined || /^\{"format_version"/m.test(text))) throw new WrongKind(whyNotWhole(odd));
  return [];
}

/** For a file that holds neither a manifest nor a template. */
export function refuseTerraformText(text: string): void {
  if (PLAN_TEXT.test(stripVTControlCharacters(text)))
    throw notAPlan("a plan's text, which leaves values out", NODE_TYPES.test(text) ? PlanInOtherForm : WrongKind);
  if (HCL_BLOCK.test(text)) throw terraformSource();
}
