/** Where no user agent names the tool, the marks that it leaves do: its role, and the tags and names of what it makes. */

import { memoize, uniq } from 'es-toolkit';
import { type Cause, type Resource, resourceKey, type Tool } from '../model/finding';
import type { Tags, Template } from '../model/inventory';
import { shortPrincipal } from '../model/principal';
import { isServiceRole } from '../model/resources';
import type { Context } from '../usage/context';
import { groupBy } from '../util/collections';

interface Marks {
  tool: Tool;
  /** Matches the name of the role that it runs as. */
  role?: RegExp;
  /** Matches the name of what it makes. */
  name?: RegExp;
  /** Matches one of its tags, written `key=value`. */
  tag?: RegExp;
  /** Matches the user agent of the SDK that it is built on. AWS's own services have none. */
  sdk?: RegExp;
  /** It takes over templates that someone else created, and tags them. */
  adopts?: true;
  /** It makes its groups' templates itself, so a mark on a group speaks for the template. */
  makesTemplates?: true;
}

const GO = /aws-sdk-go/;
const ANY_SDK = /aws-sdk-|Boto(3|core)\/|AWSPowerShell/;

/** The first match wins, so a tool comes before those that it works through. */
const MARKS: Marks[] = [
  { tool: 'image-builder', role: /AWSServiceRoleForImageBuilder/ },
  {
    tool: 'batch',
    role: /AWSServiceRoleForBatch|AWSBatchServiceRole/,
    name: /^(Batch-lt-|AWSBatch)/,
    tag: /^AWSBatchServiceTag=/,
  },
  {
    tool: 'beanstalk',
    role: /elasticbeanstalk/i,
    name: /^(AWSEBEC2LaunchTemplate_|awseb-)/,
    tag: /^elasticbeanstalk:environment-/,
    makesTemplates: true,
  },
  { tool: 'crossplane', role: /crossplane/i, tag: /^crossplane-(kind|name)=/, sdk: GO, adopts: true },
  {
    tool: 'ack',
    role: /\back-(ec2|eks)-controller/,
    tag: /^services\.k8s\.aws\/controller-version=/,
    sdk: GO,
    adopts: true,
  },
  { tool: 'kops', role: /\bkops\b/i, tag: /^kops\.k8s\.io\/instancegroup=/, sdk: GO, makesTemplates: true },
  { tool: 'rancher', role: /rancher/i, name: /^rancher-managed-lt-/, tag: /^rancher-managed-template=/, sdk: GO },
  {
    tool: 'cluster-api',
    role: /cluster-api-provider-aws|\bcapa-controller/,
    tag: /^sigs\.k8s\.io\/cluster-api-provider-aws\//,
    sdk: GO,
  },
  {
    tool: 'karpenter',
    role: /karpenter/i,
    name: /^karpenter\.k8s\.aws\//,
    tag: /^karpenter\.k8s\.aws\/(cluster|ec2nodeclass)=/,
    sdk: GO,
  },
  { tool: 'spinnaker', role: /spinnaker/i, tag: /^spinnaker:application=/, sdk: /aws-sdk-java/, makesTemplates: true },
  { tool: 'eksctl', name: /^eksctl-/, tag: /^alpha\.eksctl\.io\/nodegroup-name=/, sdk: GO },
  { tool: 'cloudformation', role: /cfn-exec-role/, tag: /^aws:cloudformation:stack-name=/ },
  { tool: 'pulumi', role: /pulumi/i, tag: /^managed[-_]?by=pulumi$/i, sdk: GO },
  {
    tool: 'terraform',
    role: /terraform|terragrunt|opentofu/i,
    // `name_prefix`, and a name left out, end in a time stamp of 18 digits and a counter of 8.
    name: /20\d{16}[\da-f]{8}$/,
    tag: /^(terraform-aws-modules=|(managed[-_]?by=terraform|terraform=true)$)/i,
    sdk: GO,
  },
];

/** CloudTrail shows these as CloudFormation, whose stacks they write through. */
const THROUGH_STACKS: Tool[] = ['eksctl', 'beanstalk'];

type Marked = { name: string; tags: Tags };

const isOn = (marks: Marks, { name, tags }: Marked): boolean =>
  marks.name?.test(name) || Object.entries(tags).some(([key, value]) => marks.tag?.test(`${key}=${value}`));

/** Saved versions come without their template's tags, but tools put the same ones on the instances. */
function withInstanceTags({ name, tags, versions }: Template): Marked {
  type Tagged = { TagSpecifications?: { Tags?: { Key?: string; Value?: string }[] }[] };
  const { TagSpecifications: specifications }: Tagged = versions.at(-1)?.launch.data ?? {};
  const onInstances = (specifications ?? []).flatMap(({ Tags }) => Tags ?? []);
  return { name, tags: { ...Object.fromEntries(onInstances.map(({ Key, Value }) => [Key, Value ?? ''])), ...tags } };
}

const callKey = (resourceId: string, principal = '') => `${resourceId} ${shortPrincipal(principal)}`;

/** The user agents that name an SDK, by the resource that was called on and the caller. */
function sdkAgents(context: Context): Map<string, string[]> {
  const calls = context.inventory.events.filter(({ userAgent }) => ANY_SDK.test(userAgent ?? ''));
  const filed = groupBy(calls, (call) => callKey(context.subjectOf(call).id, call.principal));
  return new Map([...filed].map(([key, made]) => [key, uniq(made.map(({ userAgent }) => userAgent ?? ''))]));
}

/** What is known of who made a resource, apart from any one write. */
interface Origin {
  marks: Marks[];
  /** Of its own template, or those that it names: who created each, and who wrote more than half of its versions. */
  templates: { creator?: string; mainWriter?: string }[];
}

function findOrigin(resource: Resource, context: Context): Origin {
  const templates = context.templatesOf(resource);
  const own = [{ name: resource.name, tags: context.tags(resource) }, ...templates.map(withInstanceTags)];
  const users = templates.flatMap((template) => context.usesOf(template)).map(({ id, tags }) => ({ name: id, tags }));
  return {
    marks: MARKS.filter((marks) => [...own, ...(marks.makesTemplates ? users : [])].some((one) => isOn(marks, one))),
    templates: templates.map(({ createdBy, versions }) => ({
      creator: createdBy ?? versions[0]?.by,
      mainWriter: [...groupBy(versions, ({ by }) => by)].find(([, some]) => some.length > versions.length / 2)?.[0],
    })),
  };
}

/** A template's history asks once for each of its thousands of edits. */
const originFinder = (context: Context) =>
  memoize((resource: Resource) => findOrigin(resource, context), { getCacheKey: resourceKey });

/**
 * The cause, with the tool filled in from its marks when no user agent shows it. A tag or a name shows who made the
 * resource, not who made this write, so it counts only for a principal that can be that tool's.
 */
export function withMarks(cause: Cause, resource: Resource, context: Context): Cause {
  if (cause.tool !== 'unknown' && cause.tool !== 'cloudformation') return cause;
  const origin = context.shared(originFinder)(resource);
  if (cause.tool === 'cloudformation')
    return { ...cause, tool: origin.marks.find(({ tool }) => THROUGH_STACKS.includes(tool))?.tool ?? cause.tool };

  const writer = cause.principal && shortPrincipal(cause.principal);
  const isWriter = (principal: string | undefined) => principal !== undefined && shortPrincipal(principal) === writer;
  const agents = context.shared(sdkAgents).get(callKey(resource.id, cause.principal)) ?? [];
  const fitsAgent = ({ sdk }: Marks) => agents.length === 0 || agents.some((agent) => sdk?.test(agent));
  function fitsWriter({ adopts }: Marks): boolean {
    if (isServiceRole(cause.principal)) return false;
    if (!writer || origin.templates.length === 0) return true;
    const mayHaveTakenOver = adopts || agents.length > 0;
    return origin.templates.some(
      ({ creator, mainWriter }) => isWriter(creator) || (mayHaveTakenOver && isWriter(mainWriter)),
    );
  }
  const found =
    MARKS.find((marks) => writer && marks.role?.test(writer) && fitsAgent(marks)) ??
    origin.marks.find((marks) => fitsAgent(marks) && fitsWriter(marks));
  return found ? { ...cause, tool: found.tool } : cause;
}
