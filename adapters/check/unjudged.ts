/** Kinds of file that `check` knows and does not judge, each with what to give it instead. */
import { isRecord } from '../../core/util/collections';
import { Unreadable, WrongKind } from '../files/limits';
import { asList, asText, at } from '../formats/values';

interface Unjudged {
  /** A quick test of the text, before it is parsed. */
  mark: RegExp;
  is(document: unknown): boolean;
  /** Whether it concerns nodes. Only then is it a gap in a folder. */
  concernsNodes: RegExp;
  message: string;
}

const NODE_RESOURCE = /LaunchTemplate|Node[gG]roup|AutoScalingGroup|autoscaling[/:]\w*:?Group|eks:(index:)?Cluster/;
const isOfGroup = (document: unknown, group: string): boolean =>
  asText(at(document, 'apiVersion'))?.startsWith(`${group}/`) ?? false;
const hasUrns = (items: unknown): boolean =>
  asList(items).some((item) => asText(at(item, 'urn'))?.startsWith('urn:pulumi:'));

export const AFTER_PULUMI = 'After `pulumi up`, `ltaudit scan` finds needless rolls and loops in the account.';

const UNJUDGED: Unjudged[] = [
  {
    mark: /\bResourceChange\b|\bChangeSet(Name|Id)\b/,
    is: (document) =>
      at(document, 'ChangeSetName') !== undefined ||
      asList(at(document, 'Changes') ?? document).some((change) => at(change, 'ResourceChange')),
    concernsNodes: NODE_RESOURCE,
    message:
      'it is a CloudFormation change set, which shows neither rolling updates nor node counts. Give the two templates instead: `ltaudit check NEW --base OLD`.',
  },
  {
    mark: /\bTemplateBody\b/,
    is: (document) => at(document, 'TemplateBody') !== undefined,
    concernsNodes: NODE_RESOURCE,
    message:
      'it is the output of `aws cloudformation get-template`, with the template inside it. Take the template out with `jq -r .TemplateBody`.',
  },
  {
    mark: /urn:pulumi:|^runtime: *yaml/m,
    is: (document) =>
      hasUrns(at(document, 'steps')) ||
      hasUrns(at(document, 'deployment', 'resources')) ||
      at(document, 'resourcePreEvent') !== undefined ||
      at(document, 'runtime') === 'yaml',
    concernsNodes: NODE_RESOURCE,
    message: `it is a Pulumi preview, program or state, and ltaudit does not judge those. ${AFTER_PULUMI}`,
  },
  {
    mark: /eksctl\.io\//,
    is: (document) => isOfGroup(document, 'eksctl.io'),
    concernsNodes: /\b(managedN|n)odeGroups\b/,
    message:
      "it is eksctl's config, which ltaudit does not judge. Give the CloudFormation template of the node group's stack instead: `aws cloudformation get-template --stack-name STACK | jq -r .TemplateBody`.",
  },
  {
    mark: /kops\.k8s\.io\//,
    is: (document) => isOfGroup(document, 'kops.k8s.io') && at(document, 'kind') === 'InstanceGroup',
    concernsNodes: /machineType: *["']?[a-z][\w-]*\.\w+/,
    message:
      'it is a kOps instance group, which ltaudit does not judge. Give a plan of what `kops update cluster --target terraform` writes instead.',
  },
];

export const mayBeUnjudged = (text: string): boolean =>
  UNJUDGED.some(({ mark, concernsNodes }) => mark.test(text) && concernsNodes.test(text));

/** Why a document of one of these kinds cannot be checked. */
export function whyUnjudged(document: unknown, text: string): Unreadable | undefined {
  const kind = UNJUDGED.find(({ is }) => is(document));
  return kind && new (kind.concernsNodes.test(text) ? Unreadable : WrongKind)(kind.message);
}

/** Many error messages happen to be valid YAML: `Error: no such file`, `404: Not Found`. */
export function isErrorMessage(document: unknown): boolean {
  if (!isRecord(document)) return false;
  if (document.kind === 'Status' && document.status === 'Failure') return true;
  const [first = '', ...others] = Object.keys(document);
  const opensWithError = /^(error|fatal|an error|aws$|bash$|curl$|[45]\d\d\b)/i.test(first);
  return (
    (opensWithError && typeof document[first] === 'string') ||
    others.some((key) => key === 'Error' && asText(document[key]))
  );
}
