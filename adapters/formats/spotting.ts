/** Spots the kinds that `check` judges in text that cannot be parsed, or that is not worth parsing. */
import { CLOUDFORMATION_TYPES, KUBERNETES_KINDS } from './kinds';

const KINDS = [...new Set([...KUBERNETES_KINDS.keys()].map((key) => key.split('/')[1]))].join('|');
const ANY_KIND = new RegExp(`\\b(${KINDS})\\b`);
const KIND_IN_ANY_CASE = new RegExp(ANY_KIND, 'i');
const CLOUDFORMATION_TYPE = new RegExp(`(${[...CLOUDFORMATION_TYPES.keys()].join('|')})\\b`);
const KIND_LINE = new RegExp(`\\bkind["']? ?[:=] *["']?(${KINDS})\\b`);
const NAMED_AFTER_KIND =
  /\b(include|template) +"[^"\n]{0,200}(machine.?pool|node.?group|launch.?template|auto.?scaling.?group)/i;

/** Providers spell a kind differently, and people mix them up. */
export const resemblesKind = (text: string): boolean => KIND_IN_ANY_CASE.test(text);

/** A quick test that spares parsing most files of a repository. */
export const mayHoldResources = (text: string): boolean =>
  resemblesKind(text) || CLOUDFORMATION_TYPE.test(text) || /pkg\.crossplane\.io|\.fn\.crossplane\.io/.test(text);

/** Code names a kind in many ways, such as `eks.NodeGroup {`. */
export const mentionsKind = (code: string): boolean => ANY_KIND.test(code);

/** Whether a `kind` line declares a resource: it is in no `…Ref`, and the API group beside it is not another provider's. */
function declaresKind(lines: string[], at: number, kind: string): boolean {
  const column = (line = '') => line.search(/[^\s-]/);
  const above = lines.slice(Math.max(at - 20, 0), at + 1);
  const parent = above.findLast(
    (line) => column(line) >= 0 && column(line) < column(lines[at]) && !line.includes('{{-'),
  );
  if (/Refs?["']?:/.test(parent ?? '') || /Ref: *\{[^}]{0,200}kind/.test(lines[at] ?? '')) return false;
  const [, group] = `${lines[at - 1]}\n${lines[at + 1]}`.match(/apiVersion: *["']?([\w.-]+)\//) ?? [];
  return group === undefined || KUBERNETES_KINDS.has(`${group}/${kind}`);
}

/** For text that is not, or not yet, valid YAML. */
export function holdsKind(text: string): boolean {
  if (CLOUDFORMATION_TYPE.test(text) || NAMED_AFTER_KIND.test(text)) return true;
  if (!KIND_LINE.test(text)) return false;
  const lines = text.split('\n').filter((line) => !/^\s*#/.test(line));
  return lines.some((line, at) => {
    const [, kind] = line.match(KIND_LINE) ?? [];
    return kind !== undefined && declaresKind(lines, at, kind);
  });
}
