/** What a folder's `.tf` files and `terragrunt.hcl` declare and call, as far as their text shows. */
import { basename, dirname, resolve } from 'node:path';
import { parseJson } from '../files/json-text';
import { repositoryOf } from '../files/paths';
import { holdsKind, isForOtherCloud } from '../formats/spotting';
import { outline } from '../formats/terraform/hcl';
import { isTerraformSource } from '../formats/terraform/sources';
import { asMembers, asText, at } from '../formats/values';

export interface Module {
  /** The address of each launch template or group, or the source of a remote module that makes them. */
  declared: string[];
  /** The folders of the local modules that it calls. */
  calls: string[];
  /** It has state of its own, so it is a root module even if another calls it. */
  isRoot?: boolean;
  /** A Terragrunt unit whose module is not among the files, and so may make anything. */
  isOpaque?: boolean;
}

const NODE_RESOURCE = /^resource\.(aws_(?:launch_template|eks_node_group|autoscaling_group)\..*)/;
const MANIFEST_RESOURCE = /^resource\.(kubectl|kubernetes)_manifest\./;
const WORTH_PARSING =
  /\b(module|backend|cloud|aws_launch_template|aws_eks_node_group|aws_autoscaling_group|kube\w+_manifest)\b/;
/** An empty backend block is what a module has for Terragrunt to fill in. */
const OWN_STATE = /^[^\S\r\n]*(backend\s+"?\w+"?\s*\{(?!\s*\})|cloud\s*\{)/m;
const NODE_MODULE = /node.?group|\bautoscal(ing|e-group)\b|\basg\b|launch.?template|eks-workers/i;
const EKS_MODULE = /terraform-aws-modules\/(terraform-aws-)?eks(\/aws|\.git)?\/?(\?|$)/;
/** A cluster in Auto Mode or on Fargate needs no groups. */
const OTHER_COMPUTE = /\b(\w*compute_config|fargate_profiles)"?\s*[=:]/;
const NODE_INPUTS = /\b\w*(node|worker)_groups\w*"?\s*[=:]/;
/** Public modules are named after what they make. */
const PUBLIC_MODULE = /\b(terraform-aws-modules|cloudposse)\//;

export const isUnit = (path: string): boolean => /^terragrunt(\.stack)?\.hcl$/.test(basename(path));
export const isModuleFile = (path: string): boolean => isTerraformSource(path) || isUnit(path);

const isLocal = (source: string): boolean => /^(\.\.?([\\/]|$)|\/)/.test(source);

const makesNodes = (source: string, call: string): boolean =>
  !isForOtherCloud(source) &&
  (NODE_MODULE.test(source) || NODE_INPUTS.test(call) || (EKS_MODULE.test(source) && !OTHER_COMPUTE.test(call)));

function addCall(module: Module, folder: string, source: string | undefined, call: string): void {
  if (source && isLocal(source)) module.calls.push(resolve(folder, source));
  else if (source && makesNodes(source, call)) module.declared.push(source);
}

function readJsonSource(folder: string, text: string): Module {
  const module: Module = { declared: [], calls: [] };
  const document = parseJson(text);
  if (document === undefined && WORTH_PARSING.test(text)) module.declared.push('unreadable');
  const blocks = (value: unknown) => [value].flat().flatMap((one) => Object.entries(asMembers(one)));
  for (const [type, named] of blocks(at(document, 'resource')))
    for (const [name] of blocks(named))
      module.declared.push(...(`resource.${type}.${name}`.match(NODE_RESOURCE)?.slice(1) ?? []));
  for (const [, call] of blocks(at(document, 'module')))
    addCall(module, folder, asText(at([call].flat()[0], 'source')), JSON.stringify(call));
  return module;
}

function readSource(folder: string, text: string): Module {
  const module: Module = { declared: [], calls: [] };
  for (const [heading, block] of WORTH_PARSING.test(text) ? outline(text) : []) {
    module.declared.push(...(heading.match(NODE_RESOURCE)?.slice(1) ?? []));
    if (MANIFEST_RESOURCE.test(heading) && holdsKind(block.text()))
      module.declared.push(heading.replace('resource.', ''));
    if (heading.startsWith('module.')) addCall(module, folder, block.literal('source'), block.text());
    if (heading === 'terraform') module.isRoot ||= OWN_STATE.test(block.text());
  }
  return module;
}

/** Terragrunt's functions that only name a folder are filled in. */
function unitSource(folder: string, text: string): string | undefined {
  return new Map(outline(text))
    .get('terraform')
    ?.literal('source')
    ?.replace(/\$\{get_terragrunt_dir\(\)\}/, '.')
    .replace(/\$\{get_(repo_root|path_to_repo_root)\(\)\}/, (call) => repositoryOf(folder) ?? call);
}

/** The folder of the module that a Terragrunt unit plans, if that is a local one. */
export function moduleOfUnit(folder: string, text: string): string | undefined {
  const source = unitSource(folder, text);
  return source && isLocal(source) && !source.includes('${') ? resolve(folder, source) : undefined;
}

function readUnit(folder: string, text: string): Module {
  const [source, local] = [unitSource(folder, text), moduleOfUnit(folder, text)];
  if (local) return { declared: [], calls: [local], isRoot: true };
  // A file that only holds shared settings is no unit.
  if (!source && !/^(include|unit|stack)\b/m.test(text)) return { declared: [], calls: [] };
  if (makesNodes(source ?? '', text)) return { declared: [source ?? folder], calls: [], isRoot: true };
  const isOpaque = !PUBLIC_MODULE.test(source ?? '') && !isForOtherCloud(text);
  return { declared: [], calls: [], isRoot: true, isOpaque };
}

export function readModuleFile(path: string, text: string): Module {
  const read = isUnit(path) ? readUnit : path.endsWith('.json') ? readJsonSource : readSource;
  return read(resolve(dirname(path)), text);
}
