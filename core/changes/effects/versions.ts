/** `noop-versions`, `version-loop` and `version-churn`: versions that are written for nothing. */
import { toolFix } from '../../advice/by-tool';
import { sentences } from '../../util/text';
import type { Remark, TemplateChange } from '../change';
import { type Compare, compareEdit, explainSameMachine, fieldNames, mayWriteNothing } from '../comparison';
import { pitfallAt } from '../field';
import { dotted, keysOnly, type Pitfall } from '../model';
import { everyRun, thisRun } from './wording';

export function* repeatedVersions(template: TemplateChange): Generator<Pitfall> {
  const severity = template.traits.isController ? 'high' : 'medium';
  const result = `${everyRun(template)} writes another version`;
  for (const { path, certainty } of template.emptyBlocks) {
    const name = keysOnly(path).at(-1);
    const title = `${name} is an empty block. AWS never stores it, so ${result}.`;
    const fix = `Remove the empty \`${name}\`.`;
    yield pitfallAt({ path }, { rule: 'version-loop', severity, title, fix }, certainty);
  }
  for (const path of template.impure) {
    const field = dotted(path);
    // The description is not launch data, so the versions that it brings are no-ops.
    const rule = field === 'description' ? 'version-loop' : 'version-churn';
    const title = `${field} comes from timestamp(), plantimestamp() or uuid(), so ${result}.`;
    yield pitfallAt({ path }, { rule, severity, title, fix: sentences(toolFix(template.tool, 'churn')) });
  }
}

export function* noopVersion(template: TemplateChange, compare: Compare): Generator<Remark> {
  const comparison = template.action === 'update' && template.writes === 'yes' && compareEdit(template, compare);
  if (!comparison || comparison.verdict === 'changed') return;
  const { verdict, changes, path } = comparison;
  const [loop] = repeatedVersions(template);
  yield {
    subject: template,
    rule: 'noop-versions',
    severity: 'low',
    path: path ?? loop?.path ?? template.edits[0]?.path ?? [],
    title: `${thisRun(template)} ${mayWriteNothing(template) ? 'may write' : 'writes'} a template version that launches the same machine as the latest one. ${explainSameMachine(template, comparison)}`,
    evidence: { noopCount: 1, verdict, fields: fieldNames(changes) },
    fix: loop?.fix ?? 'Leave that edit out, or make it together with the next real change.',
  };
}
