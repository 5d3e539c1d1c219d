/** Spots the kinds that `check` judges in text that cannot be parsed, or that is not worth parsing. */
import { CLOUDFORMATION_TYPES, KUBERNETES_KINDS } from './kinds';

const kindsWhere = (isJudged: boolean): string => {
  const kinds = [...KUBERNETES_KINDS].filter(([, { read }]) => Boolean(read) === isJudged);
  return [...new Set(kinds.map(([name]) => name.split('/')[1]))].join('|');
};

const KINDS = kindsWhere(true);
/** The kinds that only other resources' readers look at have common names, such as `Cluster`. */
const PART_LINE = new RegExp(`\\bkind"?: *["']?(${kindsWhere(false)})\\b`);
const TYPES = [...CLOUDFORMATION_TYPES.keys()].join('|');
const ANY_KIND = new RegExp(`\\b(${KINDS})\\b`);
const KIND_IN_ANY_CASE = new RegExp(ANY_KIND, 'i');
const ANY_TYPE = new RegExp(`(${TYPES})\\b`);
const TYPE_LINE = new RegExp(`Type\\\\?["']? ?[:=] *\\\\?["']?(${TYPES})\\b`);
const KIND_LINE = new RegExp(`\\bkind["']? ?[:=] *["']?(${KINDS})\\b`);
const API_VERSION = /\bapiVersion["']? ?[:=] *["']?(?:([\w.-]+)\/)?/;
/** KCL's `eks.NodeGroup {`, which takes its kind from a schema. */
const SCHEMA_INSTANCE = new RegExp(`(?:\\w\\.|= *)(${KINDS}) *\\{`);
/** A line of Helm text that is nothing but a call, and so yields whole documents or blocks. */
const INCLUDE_LINE = /^[ \t]*(?:- )?\{\{-? *(?:include|template) +"([^"\n]{0,200})"/gm;
const NAMED_AFTER_KIND =
  /(machine.?pool|node.?group|node.?class|launch.?template|auto.?scaling.?group)(?!.*(label|annotation|name))/i;

const AWS = /(?<![a-z])(aws|eks|ec2)(?![a-z])|AWS[A-Z]|EC2[A-Z]/i;
const OTHER_CLOUD = /azure|\baks|gcp|gke|google|openstack|vsphere|hetzner|alibaba|\bkind\//i;

/** Providers spell a kind differently, and people mix them up. */
export const resemblesKind = (text: string): boolean => KIND_IN_ANY_CASE.test(text);

/** A quick test that spares parsing most files of a repository. */
export const mayHoldResources = (text: string): boolean =>
  resemblesKind(text) ||
  ANY_TYPE.test(text) ||
  PART_LINE.test(text) ||
  /pkg\.crossplane\.io|\.fn\.crossplane\.io/.test(text);

/** Other clouds have node pools and machine pools too. */
export const isForOtherCloud = (text: string): boolean => OTHER_CLOUD.test(text) && !AWS.test(text);

/** Code names a kind in many ways, such as `eks.NodeGroup {`. */
export const mentionsKind = (code: string): boolean => ANY_KIND.test(code) && !isForOtherCloud(code);

const column = (line = ''): number => line.search(/[^\s-]/);

/** The lines of the same mapping that are near this one. */
function siblings(lines: string[], at: number, step: 1 | -1): string[] {
  const found: string[] = [];
  for (let next = at + step; Math.abs(next - at) <= 200 && lines[next] !== undefined; next += step) {
    const line = lines[next] ?? '';
    if (/^\s*(\{[{%]|<%|$)/.test(line)) continue;
    if (line.startsWith('---') || column(line) < column(lines[at])) break;
    if (column(line) === column(lines[at])) found.push(line);
  }
  return found;
}

/** Whether a `kind` line declares a resource. A reference, a selector or a CRD's names do not, nor does another provider's kind. */
function declaresKind(lines: string[], at: number, kind: string): boolean {
  const own = lines[at] ?? '';
  const parent = lines
    .slice(Math.max(at - 20, 0), at)
    .findLast((line) => column(line) >= 0 && column(line) < column(own) && !line.includes('{{-'));
  if (/(Refs?|References|names)["']? ?[:=]/.test(parent ?? '') || /Ref: *\{[^}]{0,200}kind/.test(own)) return false;
  const version = [own, ...siblings(lines, at, -1), ...siblings(lines, at, 1)].join('\n').match(API_VERSION);
  if (!version) return column(own) === 0;
  return version[1] === undefined || KUBERNETES_KINDS.has(`${version[1]}/${kind}`);
}

/** For text that is not, or not yet, valid YAML. The file's name may show which cloud the text is for. */
export function holdsKind(text: string, fileName = ''): boolean {
  if (TYPE_LINE.test(text)) return true;
  const includes = text.includes('{{') ? Array.from(text.matchAll(INCLUDE_LINE), ([, name = '']) => name) : [];
  const namesKind = includes.some((name) => NAMED_AFTER_KIND.test(name));
  if (!namesKind && !ANY_KIND.test(text)) return false;
  // Only the nearest folders count: a repository may have a folder for each cloud, or be named after one.
  if (isForOtherCloud(`${fileName.split('/').slice(-3).join('/')}\n${text}`)) return false;
  if (namesKind || (SCHEMA_INSTANCE.test(text) && AWS.test(text))) return true;
  const lines = text.split('\n').filter((line) => !/^\s*#/.test(line));
  return lines.some((line, at) => {
    const [, kind] = line.match(KIND_LINE) ?? [];
    return kind !== undefined && declaresKind(lines, at, kind);
  });
}
